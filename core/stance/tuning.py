"""Choosing the strengths of the links on a grid."""

import itertools
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

import numpy as np

from core.records.graph import DebateGraph, LinkKind
from core.stance.cut import solve
from core.stance.flow import Floats, Mask
from core.stance.network import Wiring

Point = tuple[int, ...]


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
        """The cut at every point, with the speakers along the last axis.

        The strengths under which a labelling is the cheapest form a convex set. So where the
        corners of a box agree, its inside need not be solved.
        """
        wiring = Wiring(graph)
        weights = {kind: wiring.weights(kind, wiring.theta()) for kind in self.alphas}
        network = wiring.network()
        supports = np.zeros((*self.shape, len(graph.nodes)), dtype=bool)
        is_solved = np.zeros(self.shape, dtype=bool)

        def at(point: Point) -> bytes:
            if not is_solved[point]:
                parts = [alpha * weights[kind] for kind, alpha in self._values(point).items()]
                supports[point] = solve(replace(network, links=sum(parts[1:], parts[0]))).supports
                is_solved[point] = True
            return bytes(supports[point])

        boxes = [[(0, size - 1) for size in self.shape]]
        while boxes:
            box = boxes.pop()
            inside = tuple(slice(low, high + 1) for low, high in box)
            if len({at(corner) for corner in itertools.product(*box)}) == 1:
                supports[inside] = supports[tuple(low for low, _ in box)]
                is_solved[inside] = True
            elif not is_solved[inside].all():
                boxes += _halves(box)
        return supports

    def _values(self, point: Point) -> dict[LinkKind, float]:
        axes = zip(self.alphas.items(), point, strict=True)
        return {kind: values[step] for (kind, values), step in axes}

    def _distance(self, point: Point) -> int:
        """Steps from the point that wins ties."""
        return sum(
            abs(step - (values.index(self.usual[kind]) if self.ties_to_usual else 0))
            for (kind, values), step in zip(self.alphas.items(), point, strict=True)
        )


def _halves(box: list[tuple[int, int]]) -> list[list[tuple[int, int]]]:
    longest = max(range(len(box)), key=lambda axis: box[axis][1] - box[axis][0])
    low, high = box[longest]
    middle = (low + high) // 2
    return [[*box[:longest], half, *box[longest + 1 :]] for half in [(low, middle), (middle, high)]]
