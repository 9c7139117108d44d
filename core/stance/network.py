"""A debate's graph under a scenario, as the arrays that the cut reads."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from core.records.debates import Side
from core.records.errors import Refusal
from core.records.graph import DebateGraph, LinkKind, Scenario
from core.stance.links import LINKS, PULLS
from core.statistics.arrays import Floats, Mask

AS_TRAINED = Scenario()

STRONGEST = 1e200
"""Anything stronger counts as this, so that no sum of strengths is infinite."""


@dataclass(frozen=True, eq=False)
class Network:
    speakers: tuple[str, ...]
    for_support: Floats
    for_opposition: Floats
    links: Floats
    """The total strength between every two speakers: symmetric, with an empty diagonal."""
    pins: Mapping[int, Side] = field(default_factory=dict)

    def pinned(self, place: int, side: Side) -> "Network":
        return replace(self, pins={**self.pins, place: side})

    def pulled(self, pulls: Floats) -> "Network":
        """A copy with these pulls added to the speakers' preferences, positive for support."""
        return replace(
            self,
            for_support=self.for_support + np.maximum(pulls, 0),
            for_opposition=self.for_opposition + np.maximum(-pulls, 0),
        )

    def cost(self, supports: Mask) -> float:
        """What each speaker preferred and did not get, plus the links that are cut."""
        text = np.where(supports, self.for_opposition, self.for_support).sum()
        return float(text) + float(self.links[supports][:, ~supports].sum())


class NetworkBuilder:
    """Makes one graph's networks. It keeps what they share, so keep it while a slider moves."""

    def __init__(self, graph: DebateGraph) -> None:
        self.graph = graph
        self.speakers = tuple(node.speaker for node in graph.nodes)
        self.places = {speaker: place for place, speaker in enumerate(self.speakers)}
        self._for_support = np.array([node.for_support for node in graph.nodes], dtype=float)
        self._for_opposition = np.array([node.for_opposition for node in graph.nodes], dtype=float)
        self._pulls = {kind: pulls(graph) for kind, pulls in PULLS.items()}
        self._latest: dict[LinkKind, tuple[float, Floats]] = {}

    def network(self, scenario: Scenario = AS_TRAINED) -> Network:
        """The network under a scenario.

        Pins and links of speakers outside the graph are ignored.
        """
        links = np.zeros((len(self.speakers), len(self.speakers)))
        for kind in LINKS:
            links += self.strengths(kind, scenario)
        pins = {self.places[who]: side for who, side in scenario.pins.items() if who in self.places}
        network = Network(self.speakers, self._for_support, self._for_opposition, links, pins)
        for kind in PULLS:
            network = network.pulled(self.pulls(kind, scenario))
        return network

    def alpha(self, kind: LinkKind, scenario: Scenario = AS_TRAINED) -> float:
        return scenario.alphas.get(kind, self.graph.strengths.alphas.get(kind, 0.0))

    def theta(self, scenario: Scenario = AS_TRAINED) -> float:
        return self.graph.strengths.theta if scenario.theta is None else scenario.theta

    def strengths(self, kind: LinkKind, scenario: Scenario = AS_TRAINED) -> Floats:
        """The links of one kind as the cut sees them. A kind that is off has none at all."""
        if kind in scenario.off:
            return np.zeros((len(self.speakers), len(self.speakers)))
        links = _checked(self.alpha(kind, scenario)) * self.weights(kind, self.theta(scenario))
        for (its_kind, (one, other)), strength in scenario.links.items():
            if its_kind is kind and one != other and one in self.places and other in self.places:
                ends = self.places[one], self.places[other]
                links[ends] = links[ends[::-1]] = _checked(strength)
        return links

    def pulls(self, kind: LinkKind, scenario: Scenario = AS_TRAINED) -> Floats:
        """How hard one kind pulls each speaker towards support, as the cut sees it."""
        alpha = 0.0 if kind in scenario.off else _checked(self.alpha(kind, scenario))
        return alpha * self.pull_weights(kind)

    def pull_weights(self, kind: LinkKind) -> Floats:
        """One kind's pulls at α = 1. They are zero for a kind that links speakers together."""
        return self._pulls.get(kind, np.zeros(len(self.speakers)))

    def weights(self, kind: LinkKind, theta: float) -> Floats:
        """The model's links of one kind at α = 1. The array is shared, and so read-only."""
        if kind not in self._latest or self._latest[kind][0] != theta:
            size = len(self.speakers)
            weights = (
                LINKS[kind](self.graph, self.places, theta)
                if kind in LINKS
                else np.zeros((size, size))
            )
            weights.setflags(write=False)
            self._latest[kind] = theta, weights
        return self._latest[kind][1]


def _checked(strength: float) -> float:
    if not strength >= 0:
        raise Refusal(f"A link's strength must be 0 or more, and {strength} is not.")
    return min(strength, STRONGEST)
