"""The kinds of link. Each gives its strengths at α = 1: between speakers, or towards a side."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

import numpy as np

from core.records.graph import DebateGraph, LinkKind, Pair, Reference, SpeakerNode, Units
from core.statistics.arrays import Floats

Places = Mapping[str, int]
"""Each speaker's row in a matrix."""

Links = Callable[[DebateGraph, Places, float], Floats]
"""A function of a graph, its places and θ. It gives a symmetric matrix with a zero diagonal."""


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
