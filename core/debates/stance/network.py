"""A debate's graph under a scenario as the arrays that the cut reads, with each kind of link."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from core.base.errors import Refusal
from core.debates.debate import Side
from core.debates.graph import (
    DebateGraph,
    LinkKind,
    Pair,
    Reference,
    Scenario,
    SpeakerNode,
    Teacher,
    Units,
)
from core.statistics.bootstrap import Floats, Mask

Places = Mapping[str, int]
"""Each speaker's row in a matrix."""

Links = Callable[[DebateGraph, Places, float], Floats]
"""A function of a graph, its places and θ. It gives a symmetric matrix with a zero diagonal."""

AS_TRAINED = Scenario()

STRONGEST = 1e200
"""Anything stronger counts as this, so that no sum of strengths is infinite."""

_TO_A_LABEL = 0.75
"""Where only labels teach, a speaker's party link to a labelled one is this at α = 1, however long
the debate. Otherwise a party's many weak texts would outweigh its few labels."""

_IF_SPLIT = 0.3
"""What is left of the links in a party whose labelled members disagree."""


def is_kept(reference: Reference, graph: DebateGraph, theta: float) -> bool:
    return reference.score >= theta * graph.mu


def in_party(
    graph: DebateGraph, node: SpeakerNode, party: str | None, sureness: float = 1.0
) -> SpeakerNode:
    weight = 0.0 if party is None else sureness * _full_party_weight(graph, node)
    return replace(node, party=party, party_weight=weight)


def _full_party_weight(graph: DebateGraph, node: SpeakerNode) -> float:
    """The paper links every two speeches of a party. The tuned model links every two speakers,
    and divides by their number, so that a party pulls no harder in a long debate.
    """
    return node.speeches if graph.units is Units.SPEECHES else 1 / math.sqrt(len(graph.nodes))


def mover_party(graph: DebateGraph) -> tuple[str | None, float]:
    """The mover's party as the model has it, and how sure that is, from 0 to 1."""
    if graph.mover and graph.mover.given_party:
        return graph.mover.given_party, 1.0
    for node in graph.nodes:
        if graph.mover and node.speaker == graph.mover.speaker:
            return node.party, node.party_weight / _full_party_weight(graph, node)
    return None, 0.0


def _mover_pulls(graph: DebateGraph) -> Floats:
    """The mover's pull on each speaker, weakened by any doubt about either one's party."""
    pulls = np.zeros(len(graph.nodes))
    if graph.mover is None:
        return pulls
    party, sureness = mover_party(graph)
    for place, node in enumerate(graph.nodes):
        if node.speaker == graph.mover.speaker:
            pulls[place] = graph.mover.odds.mover
        elif party and node.party:
            both = sureness * node.party_weight / _full_party_weight(graph, node)
            pulls[place] = both * graph.mover.odds.of(node.party, party)
    return pulls


def _reference_links(graph: DebateGraph, places: Places, theta: float) -> Floats:
    kept = (each for each in graph.references if is_kept(each, graph, theta))
    return _summed((((each.source, each.target), each.weight) for each in kept), places)


def _party_links(graph: DebateGraph, places: Places, theta: float) -> Floats:
    parties = sorted({node.party for node in graph.nodes if node.party is not None})
    members = np.zeros((len(places), len(parties)))
    for node in graph.nodes:
        if node.party is not None:
            members[places[node.speaker], parties.index(node.party)] = node.party_weight
    links = members @ members.T
    if graph.teacher is Teacher.LABELS:
        is_labelled = np.array([who in graph.labels for who in places], dtype=bool)
        links[(links > 0) & (is_labelled[:, np.newaxis] | is_labelled)] = _TO_A_LABEL
        taken = {(node.party, graph.labels.get(node.speaker)) for node in graph.nodes}
        for node in graph.nodes:
            if all((node.party, side) in taken for side in Side):
                links[places[node.speaker]] *= _IF_SPLIT
    np.fill_diagonal(links, 0)
    return links


def _similarity_links(graph: DebateGraph, places: Places, theta: float) -> Floats:
    return _summed(((each.speakers, each.weight) for each in graph.similarities), places)


LINKS: Mapping[LinkKind, Links] = {
    LinkKind.REFERENCE: _reference_links,
    LinkKind.PARTY: _party_links,
    LinkKind.SIMILARITY: _similarity_links,
}

PULLS: Mapping[LinkKind, Callable[[DebateGraph], Floats]] = {LinkKind.MOVER: _mover_pulls}
"""The kinds that pull each speaker towards a side: positive for support, in the nodes' order."""


def _summed(weights: Iterable[tuple[Pair, float]], places: Places) -> Floats:
    """The matrix of these links. Repeats add up, and links to oneself or a non-node are dropped."""
    links = np.zeros((len(places), len(places)))
    for (one, other), weight in sorted(weights):  # so that rounding never depends on the order
        if one != other and one in places and other in places:
            links[places[one], places[other]] += weight
    return links + links.T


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
        pins = self.fixed(scenario)
        network = Network(self.speakers, self._for_support, self._for_opposition, links, pins)
        for kind in PULLS:
            network = network.pulled(self.pulls(kind, scenario))
        return network

    def fixed(self, scenario: Scenario) -> dict[int, Side]:
        """By place, the sides that labels and pins hold. A pin asks what if, and so wins."""
        sides = {**self.graph.labels, **scenario.pins}
        return {self.places[who]: side for who, side in sides.items() if who in self.places}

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
