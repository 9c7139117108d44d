"""A graph as it would be, had the classifiers read references and parties as the reviewer does."""

import math
from collections.abc import Iterator
from dataclasses import replace

from core.records.graph import DebateGraph, Reference
from core.records.scenarios import Corrections, Reading
from core.stance.links import in_party


def corrected(graph: DebateGraph, corrections: Corrections) -> DebateGraph:
    nodes = tuple(
        in_party(graph, node, corrections.parties[node.speaker])
        if node.speaker in corrections.parties
        else node
        for node in graph.nodes
    )
    mover = graph.mover
    if mover and mover.speaker in corrections.parties:
        mover = replace(mover, given_party=corrections.parties[mover.speaker])
    return replace(
        graph, nodes=nodes, references=tuple(_references(graph, corrections)), mover=mover
    )


def _references(graph: DebateGraph, corrections: Corrections) -> Iterator[Reference]:
    """The corrected references. One that agrees passes any θ, and is as strong as the strongest.

    A cut has no link that repels, so a reference that disagrees makes no link.
    """
    predicted = {(each.speech, each.mention): each for each in graph.references}
    strongest = max((each.weight for each in graph.references), default=0.0) or 1.0
    yield from (each for key, each in predicted.items() if key not in corrections.references)
    for key, fix in corrections.references.items():
        if fix.reading is Reading.AGREES:
            yield Reference(*key, fix.source, fix.target, math.inf, strongest)
        elif fix.reading is None and key in predicted:
            yield replace(predicted[key], target=fix.target)
