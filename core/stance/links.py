"""The kinds of link. Each gives the strength between every two speakers at α = 1."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

import numpy as np

from core.records.arrays import Floats
from core.records.graph import DebateGraph, LinkKind, Pair, Reference, SpeakerNode, StanceModel

Places = Mapping[str, int]
"""Each speaker's row in a matrix."""

Links = Callable[[DebateGraph, Places, float], Floats]
"""Takes θ last, and returns a symmetric matrix with an empty diagonal."""


def is_kept(reference: Reference, graph: DebateGraph, theta: float) -> bool:
    return reference.score >= theta * graph.mu


def in_party(
    graph: DebateGraph, node: SpeakerNode, party: str | None, sureness: float = 1.0
) -> SpeakerNode:
    """The paper links every two speeches of a party. The tuned model links every two speakers,
    and divides by their number, so that a party pulls no harder in a long debate.
    """
    full = node.speeches if graph.model is StanceModel.PAPER else 1 / math.sqrt(len(graph.nodes))
    return replace(node, party=party, party_weight=0.0 if party is None else sureness * full)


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


def _summed(weights: Iterable[tuple[Pair, float]], places: Places) -> Floats:
    """Repeated links add up. One to oneself, or to someone who is no node, is dropped."""
    links = np.zeros((len(places), len(places)))
    for (one, other), weight in sorted(weights):  # so that rounding never depends on the order
        if one != other and one in places and other in places:
            links[places[one], places[other]] += weight
    return links + links.T
