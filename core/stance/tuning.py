"""Choosing the strengths of the links on a grid."""

import itertools
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

import numpy as np

from core.records.arrays import Floats, Mask
from core.records.graph import DebateGraph, LinkKind
from core.stance.cut import solve_each
from core.stance.network import Wiring

Point = tuple[int, ...]

ALL_KINDS = tuple(LinkKind)

_RESAMPLES = 200

_CELLS_AT_ONCE = 50_000
"""Larger stacks of graphs fall out of the processor's cache, and gain nothing."""


@dataclass(frozen=True, eq=False)
class Grid:
    alphas: Mapping[LinkKind, tuple[float, ...]]
    """Rising from 0."""
    usual: Mapping[LinkKind, float]
    """The values to take when there is nothing to tune on."""
    per_speech: bool = True
    """Otherwise each speaker counts once."""
    is_bagged: bool = False
    """Whether to take the mean of the best points over resamples of the debates.

    Accuracy is nearly flat around its peak, so the one best point leaps about between folds.
    """

    @property
    def shape(self) -> Point:
        return tuple(len(values) for values in self.alphas.values())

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
        wiring = Wiring(graph)
        network = wiring.network()
        weights = np.array([wiring.weights(kind, wiring.theta()) for kind in self.alphas])
        points = list(itertools.product(*self.alphas.values()))
        at_once = 1 + _CELLS_AT_ONCE // (1 + network.links.size)
        cuts = []
        for start in range(0, len(points), at_once):
            checkpoint()
            links = np.tensordot(points[start : start + at_once], weights, axes=1)
            cuts.append(solve_each(network, links))
        return np.concatenate(cuts).reshape(*self.shape, len(graph.nodes))


def _peak(hits: Floats) -> Point:
    """Ties go to the smaller values."""
    return tuple(min(np.argwhere(hits == hits.max()).tolist(), key=sum))


def _bagged_peak(by_debate: Floats) -> Point:
    debates, *shape = by_debate.shape
    times_drawn = np.random.default_rng(0).multinomial(debates, [1 / debates] * debates, _RESAMPLES)
    hits = times_drawn @ by_debate.reshape(debates, -1)
    is_best = hits == hits.max(axis=1, keepdims=True)
    wins = (is_best / is_best.sum(axis=1, keepdims=True)).mean(axis=0)
    return tuple(round(steps.ravel() @ wins) for steps in np.indices(shape))
