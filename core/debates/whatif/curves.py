"""Accuracy against one parameter, with all else fixed. Every breakpoint is exact."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import accumulate

import numpy as np

from core.debates.debate import Side
from core.debates.graph import LinkKind, Scenario
from core.debates.stance.cut import solve
from core.debates.stance.flow import RESOLUTION
from core.debates.stance.network import Network, NetworkBuilder
from core.debates.whatif.parameters import Parameter
from core.statistics.bootstrap import Mask

Stretch = tuple[float, Mask]
"""Where a labelling starts to be the cheapest, and who supports in it."""


@dataclass(frozen=True, slots=True)
class Curve:
    """A step function: `right[i]` speakers are right from `starts[i]` up to the next start."""

    starts: tuple[float, ...]
    right: tuple[int, ...]
    out_of: int

    def at(self, value: float) -> int:
        return self.right[max(bisect_left(self.starts, value) - 1, 0)]


def curve(
    builder: NetworkBuilder, scenario: Scenario, parameter: Parameter, votes: Mapping[str, Side]
) -> Curve:
    """The curve over the unpinned speakers who voted, as if the parameter's links were on."""
    counts = np.array([who in votes and who not in scenario.pins for who in builder.speakers], bool)
    voted_for = np.array([votes.get(who) is Side.SUPPORT for who in builder.speakers], bool)
    starts, labellings = zip(*stretches(builder, scenario, parameter), strict=True)
    right = (int((counts & (supports == voted_for)).sum()) for supports in labellings)
    return Curve(starts, tuple(right), int(counts.sum()))


def summed(curves: Collection[Curve]) -> Curve:
    changes = Counter({0.0: 0})
    for each in curves:
        for start, right, before in zip(each.starts, each.right, (0, *each.right), strict=False):
            changes[start] += right - before
    starts = tuple(sorted(changes))
    right_so_far = accumulate(changes[start] for start in starts)
    return Curve(starts, tuple(right_so_far), sum(each.out_of for each in curves))


def stretches(builder: NetworkBuilder, scenario: Scenario, parameter: Parameter) -> list[Stretch]:
    """Every labelling that the parameter can bring about, in order from 0 to its reach."""
    scenario = replace(scenario, off=scenario.off - {parameter.kind})
    trace = _along_theta if parameter is Parameter.THETA else _along_alpha
    found: list[Stretch] = []
    for start, supports in trace(builder, scenario, parameter):
        if not found or (supports != found[-1][1]).any():
            found.append((start, supports))
    return found


@dataclass(frozen=True, eq=False)
class _Line:
    """The cost of one labelling, which is linear in α."""

    supports: Mask
    base: float
    slope: float

    def at(self, alpha: float) -> float:
        return self.base + alpha * self.slope


def _along_alpha(
    builder: NetworkBuilder, scenario: Scenario, parameter: Parameter
) -> Iterator[Stretch]:
    """Eisner and Severance's method. The cheapest cost is concave and piecewise linear in α, so
    where two of its lines cross there is either a breakpoint or a cheaper line between them.
    """
    at_zero, at_one = parameter.turned(scenario, 0), parameter.turned(scenario, 1)
    fixed = builder.network(at_zero)
    kind, nothing = parameter.kind, np.zeros(len(builder.speakers))
    links = builder.strengths(kind, at_one) - builder.strengths(kind, at_zero)
    pulls = builder.pull_weights(kind)
    per_unit = Network(builder.speakers, nothing, nothing, links).pulled(pulls)

    def cheapest(alpha: float) -> _Line:
        supports = solve(
            replace(fixed, links=fixed.links + alpha * links).pulled(alpha * pulls)
        ).supports
        return _Line(supports, fixed.cost(supports), per_unit.cost(supports))

    reach = parameter.reach(builder.graph)
    start, line, ahead = 0.0, cheapest(0), [cheapest(reach)]
    while ahead:
        if line.slope - ahead[-1].slope <= RESOLUTION:
            ahead.pop()
            continue
        crossing = min(max((ahead[-1].base - line.base) / (line.slope - ahead[-1].slope), 0), reach)
        between = cheapest(crossing)
        is_new = ahead[-1].slope < between.slope < line.slope
        if is_new and between.at(crossing) < line.at(crossing) - RESOLUTION:
            ahead.append(between)
            continue
        if crossing > start + RESOLUTION:  # else the line only touches, in a tie
            yield start, line.supports
            start = crossing
        line = ahead.pop()
    if start < reach:
        yield start, line.supports


def _along_theta(
    builder: NetworkBuilder, scenario: Scenario, parameter: Parameter
) -> Iterator[Stretch]:
    """The links change only as θ passes a reference's score, and one cut can clear many such."""
    graph, reach = builder.graph, parameter.reach(builder.graph)
    scores = {each.score / graph.mu for each in graph.references} if graph.mu > 0 else set()
    starts = [0.0, *sorted(score for score in scores if 0 < score < reach)]
    middles = [(low + high) / 2 for low, high in zip(starts, [*starts[1:], reach], strict=True)]
    others = builder.network(replace(scenario, off=scenario.off | {LinkKind.REFERENCE}))

    def trace(first: int, last: int) -> Iterator[Stretch]:
        most, fewest = (
            builder.strengths(LinkKind.REFERENCE, parameter.turned(scenario, middles[step]))
            for step in (first, last)
        )
        supports = solve(replace(others, links=others.links + most)).supports
        # The worst case for this labelling: it keeps paying for every link that it
        # severs, and loses every link that holds it together. If it survives that, it holds.
        worst = np.where(supports[:, None] != supports, most, fewest)
        if first == last or np.array_equal(
            solve(replace(others, links=others.links + worst)).supports, supports
        ):
            yield starts[first], supports
        else:
            halfway = (first + last) // 2
            yield from trace(first, halfway)
            yield from trace(halfway + 1, last)

    return trace(0, len(starts) - 1)
