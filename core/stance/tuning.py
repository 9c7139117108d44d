"""Choosing the strengths of the links on a grid."""

import itertools
from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from core.records.graph import DebateGraph, LinkKind
from core.stance.cut import solve_each
from core.stance.flow import Floats, Mask
from core.stance.network import Wiring

Point = tuple[int, ...]

_CELLS_AT_ONCE = 50_000
"""Larger stacks of graphs fall out of the processor's cache, and gain nothing."""


@dataclass(frozen=True, eq=False)
class Grid:
    alphas: Mapping[LinkKind, tuple[float, ...]]
    """Rising from 0."""
    usual: Mapping[LinkKind, float]
    """The values to take when there is nothing to tune on."""
    ties_to_usual: bool = False
    """Otherwise ties go to the smaller values."""

    @property
    def shape(self) -> Point:
        return tuple(len(values) for values in self.alphas.values())

    def hits(self, graph: DebateGraph, truth: Mapping[str, bool], per_speech: bool) -> Floats:
        """How many speeches or speakers each point gets right. `truth` is who should support."""
        is_scored = np.array([node.speaker in truth for node in graph.nodes], dtype=float)
        worth = is_scored * [node.speeches if per_speech else 1 for node in graph.nodes]
        supports = np.array([truth.get(node.speaker, False) for node in graph.nodes])
        return np.asarray((self.labellings(graph) == supports) @ worth)

    def best(
        self, hits: Collection[Floats], kinds: Collection[LinkKind] = LinkKind
    ) -> dict[LinkKind, float]:
        """The best values over several debates, with only the given kinds of link on."""
        if not hits:
            return {kind: self.usual[kind] if kind in kinds else 0.0 for kind in self.alphas}
        total = np.sum(list(hits), axis=0)
        steps = [range(len(values) if kind in kinds else 1) for kind, values in self.alphas.items()]
        best = min(itertools.product(*steps), key=lambda at: (-total[at], self._distance(at)))
        return self._values(best)

    def labellings(self, graph: DebateGraph) -> Mask:
        """The cut at every point, with the speakers along the last axis."""
        wiring = Wiring(graph)
        network = wiring.network()
        weights = np.array([wiring.weights(kind, wiring.theta()) for kind in self.alphas])
        points = list(itertools.product(*self.alphas.values()))
        at_once = 1 + _CELLS_AT_ONCE // (1 + network.links.size)
        cuts = [
            solve_each(network, np.tensordot(points[start : start + at_once], weights, axes=1))
            for start in range(0, len(points), at_once)
        ]
        return np.concatenate(cuts).reshape(*self.shape, len(graph.nodes))

    def _values(self, point: Point) -> dict[LinkKind, float]:
        axes = zip(self.alphas.items(), point, strict=True)
        return {kind: values[step] for (kind, values), step in axes}

    def _distance(self, point: Point) -> int:
        """Steps from the point that wins ties."""
        return sum(
            abs(step - (values.index(self.usual[kind]) if self.ties_to_usual else 0))
            for (kind, values), step in zip(self.alphas.items(), point, strict=True)
        )
