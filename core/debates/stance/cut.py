"""The cheapest labelling of a debate's speakers, and tuning the links' strengths on a grid."""

import itertools
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace

import numpy as np

from core.debates.debate import Side
from core.debates.graph import DebateGraph, LinkKind, Scenario, Teacher
from core.debates.stance.flow import SINK, SOURCE, source_sides
from core.debates.stance.network import AS_TRAINED, STRONGEST, Network, NetworkBuilder
from core.statistics.bootstrap import Floats, Mask

_PIN = STRONGEST * 1e50
"""The pull of a pin, which is more than all the links together."""

Point = tuple[int, ...]

ALL_KINDS = tuple(LinkKind)

_RESAMPLES = 200

_CELLS_AT_ONCE = 50_000
"""Larger stacks of graphs fall out of the processor's cache, and gain nothing."""


@dataclass(frozen=True, eq=False)
class Cut:
    speakers: tuple[str, ...]
    supports: Mask
    cost: float

    @property
    def labels(self) -> dict[str, Side]:
        sides = (Side.SUPPORT if supports else Side.OPPOSE for supports in self.supports)
        return dict(zip(self.speakers, sides, strict=True))


def solve(network: Network) -> Cut:
    """The minimum cut. Pins always hold, and a tie goes to the labelling with fewest supporters."""
    supports = solve_each(network, network.links[np.newaxis])[0]
    return Cut(network.speakers, supports, network.cost(supports))


def solve_each(network: Network, links: Floats, pulls: Floats | float = 0.0) -> Mask:
    """Who supports, with each of a stack of matrices in place of the network's own links.

    `pulls` are added to the speakers' preferences for support, and may have a row for each matrix.
    """
    size = len(network.speakers)
    pull = np.zeros((len(links), size)) + (network.for_support - network.for_opposition + pulls)
    for place, side in network.pins.items():
        pull[:, place] = _PIN if side is Side.SUPPORT else -_PIN

    capacities = np.zeros((len(links), size + 2, size + 2))
    capacities[:, :size, :size] = links
    capacities[:, SOURCE, :size] = np.maximum(pull, 0)
    capacities[:, :size, SINK] = np.maximum(-pull, 0)
    without_links = np.hstack([pull > 0, np.tile([True, False], (len(links), 1))])
    return source_sides(capacities, without_links)[:, :size]


def cut_graph(graph: DebateGraph, scenario: Scenario = AS_TRAINED) -> Cut:
    return solve(NetworkBuilder(graph).network(scenario))


def undecided(graph: DebateGraph, network: Network) -> frozenset[str]:
    """The speakers whom no label, pin or text reaches by any chain of links.

    The cut has to put them somewhere, but that is no prediction.
    """
    if graph.teacher is Teacher.VOTES:
        return frozenset()
    reached = network.for_support != network.for_opposition
    reached[list(network.pins)] = True
    while (further := (network.links @ reached > 0) & ~reached).any():
        reached |= further
    return frozenset(itertools.compress(network.speakers, ~reached))


def decided_sides(graph: DebateGraph, scenario: Scenario = AS_TRAINED) -> dict[str, Side]:
    network = NetworkBuilder(graph).network(scenario)
    without = undecided(graph, network)
    return {who: side for who, side in solve(network).labels.items() if who not in without}


@dataclass(frozen=True, eq=False)
class StrengthGrid:
    alphas: Mapping[LinkKind, tuple[float, ...]]
    """The values to try for each kind of link, rising from 0."""
    usual: Mapping[LinkKind, float]
    """The values to take when there is nothing to tune on."""
    per_speech: bool = True
    """Whether accuracy counts speeches. Otherwise each speaker counts once."""
    is_bagged: bool = False
    """Whether to take the mean of the best points over resamples of the debates.

    Accuracy is nearly flat around its peak, so the one best point leaps about between folds.
    """

    @property
    def shape(self) -> Point:
        return tuple(len(values) for values in self.alphas.values())

    def scaled(self, factor: float) -> "StrengthGrid":
        return replace(
            self,
            alphas={kind: tuple(factor * it for it in each) for kind, each in self.alphas.items()},
            usual={kind: factor * alpha for kind, alpha in self.usual.items()},
        )

    def hits(
        self, graph: DebateGraph, truth: Mapping[str, bool], checkpoint: Callable[[], None]
    ) -> Floats:
        """How many speeches or speakers each point gets right. `truth` is who should support."""
        is_scored = np.array([node.speaker in truth for node in graph.nodes], dtype=float)
        worth = is_scored * [node.speeches if self.per_speech else 1 for node in graph.nodes]
        supports = np.array([truth.get(node.speaker, False) for node in graph.nodes])
        return np.asarray((self.labellings(graph, checkpoint) == supports) @ worth)

    def best(
        self, hits: Collection[Floats], kinds: Collection[LinkKind] = ALL_KINDS
    ) -> dict[LinkKind, float]:
        """The best values over several debates, with only the given kinds of link on."""
        if not hits:
            return {kind: self.usual[kind] if kind in kinds else 0.0 for kind in self.alphas}
        searched = (slice(None if kind in kinds else 1) for kind in self.alphas)
        by_debate = np.array(list(hits))[:, *searched]
        point = _bagged_peak(by_debate) if self.is_bagged else _peak(by_debate.sum(axis=0))
        axes = zip(self.alphas.items(), point, strict=True)
        return {kind: values[step] for (kind, values), step in axes}

    def labellings(self, graph: DebateGraph, checkpoint: Callable[[], None]) -> Mask:
        """The cut at every point, with the speakers along the last axis."""
        builder = NetworkBuilder(graph)
        network = builder.network(Scenario(off=frozenset(LinkKind)))
        weights = np.array([builder.weights(kind, builder.theta()) for kind in self.alphas])
        pulls = np.array([builder.pull_weights(kind) for kind in self.alphas])
        # A kind that the debate lacks changes nothing, so one of its values stands for them all.
        is_present = [links.any() or pull.any() for links, pull in zip(weights, pulls, strict=True)]
        axes = [
            it if has else it[:1] for it, has in zip(self.alphas.values(), is_present, strict=True)
        ]
        points = np.array(list(itertools.product(*axes)))
        at_once = 1 + _CELLS_AT_ONCE // (1 + network.links.size)
        cuts = []
        for some in np.split(points, range(at_once, len(points), at_once)):
            checkpoint()
            cuts.append(solve_each(network, np.tensordot(some, weights, axes=1), some @ pulls))
        solved = np.concatenate(cuts).reshape(*map(len, axes), len(graph.nodes))
        return np.broadcast_to(solved, (*self.shape, len(graph.nodes)))


def _peak(hits: Floats) -> Point:
    """The point with most hits. Ties go to the smaller values."""
    return tuple(min(np.argwhere(hits == hits.max()).tolist(), key=sum))


def _bagged_peak(by_debate: Floats) -> Point:
    debates, *shape = by_debate.shape
    times_drawn = np.random.default_rng(0).multinomial(debates, [1 / debates] * debates, _RESAMPLES)
    hits = times_drawn @ by_debate.reshape(debates, -1)
    is_best = hits == hits.max(axis=1, keepdims=True)
    wins = (is_best / is_best.sum(axis=1, keepdims=True)).mean(axis=0)
    return tuple(round(steps.ravel() @ wins) for steps in np.indices(shape))
