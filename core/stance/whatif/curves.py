"""Accuracy against one dial, with all else fixed. Every breakpoint is found, and none sampled."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import accumulate

import numpy as np

from core.records.arrays import Mask
from core.records.debates import Side
from core.records.graph import LinkKind, Scenario
from core.stance.cut import solve
from core.stance.flow import RESOLUTION
from core.stance.network import Wiring, severed
from core.stance.whatif.dials import Dial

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


def curve(wiring: Wiring, scenario: Scenario, dial: Dial, votes: Mapping[str, Side]) -> Curve:
    """Over the speakers who have a vote and no pin, as if the dial's kind of link were on."""
    counts = np.array([who in votes and who not in scenario.pins for who in wiring.speakers], bool)
    voted_for = np.array([votes.get(who) is Side.SUPPORT for who in wiring.speakers], bool)
    starts, labellings = zip(*stretches(wiring, scenario, dial), strict=True)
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


def stretches(wiring: Wiring, scenario: Scenario, dial: Dial) -> list[Stretch]:
    """Every labelling that the dial can bring about, in order from 0 to its reach."""
    scenario = replace(scenario, off=scenario.off - {dial.kind})
    trace = _along_theta if dial is Dial.THETA else _along_alpha
    found: list[Stretch] = []
    for start, supports in trace(wiring, scenario, dial):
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


def _along_alpha(wiring: Wiring, scenario: Scenario, dial: Dial) -> Iterator[Stretch]:
    """Eisner and Severance's method. The cheapest cost is concave and piecewise linear in α, so
    where two of its lines cross there is either a breakpoint or a cheaper line between them.
    """
    at_zero, at_one = dial.turned(scenario, 0), dial.turned(scenario, 1)
    fixed = wiring.network(at_zero)
    per_unit = wiring.strengths(dial.kind, at_one) - wiring.strengths(dial.kind, at_zero)

    def cheapest(alpha: float) -> _Line:
        supports = solve(replace(fixed, links=fixed.links + alpha * per_unit)).supports
        return _Line(supports, fixed.cost(supports), severed(per_unit, supports))

    reach = dial.reach(wiring.graph.model)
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
    yield start, line.supports


def _along_theta(wiring: Wiring, scenario: Scenario, dial: Dial) -> Iterator[Stretch]:
    """The links change only as θ passes a reference's score, and one cut can clear many such."""
    graph, reach = wiring.graph, dial.reach(wiring.graph.model)
    scores = {each.score / graph.mu for each in graph.references} if graph.mu > 0 else set()
    starts = [0.0, *sorted(score for score in scores if 0 < score < reach)]
    middles = [(low + high) / 2 for low, high in zip(starts, [*starts[1:], reach], strict=True)]
    others = wiring.network(replace(scenario, off=scenario.off | {LinkKind.REFERENCE}))

    def trace(first: int, last: int) -> Iterator[Stretch]:
        most, fewest = (
            wiring.strengths(LinkKind.REFERENCE, dial.turned(scenario, middles[step]))
            for step in (first, last)
        )
        supports = solve(replace(others, links=others.links + most)).supports
        # The worst that can befall this labelling: it keeps paying for every link that it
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
