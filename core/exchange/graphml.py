"""A debate's graph as GraphML, for Gephi, igraph and NetworkX."""

import re
from collections.abc import Mapping
from pathlib import Path

import networkx as nx
import numpy as np

from core.records.debates import RecordedDebate
from core.records.errors import Refusal
from core.records.files import exporting
from core.records.graph import DebateGraph, LinkKind, Scenario
from core.stance.cut import cut_graph
from core.stance.network import AS_TRAINED, Wiring

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_graphml(
    path: Path,
    recorded: RecordedDebate,
    trained: DebateGraph,
    what_if: tuple[DebateGraph, Scenario] | None = None,
) -> None:
    """One edge joins two speakers: `weight` is its whole strength, given by kind as well."""
    if path.suffix.lower() != ".graphml":
        raise Refusal(f"A graph is written as GraphML. End {path} with .graphml.")
    graph, scenario = what_if or (trained, AS_TRAINED)
    wiring = Wiring(graph)
    about = {
        "debate": graph.debate,
        "title": recorded.debate.title,
        "model": graph.model,
        "validation": graph.validation,
        "theta": wiring.theta(scenario),
        **{f"alpha_{kind}": wiring.alpha(kind, scenario) for kind in LinkKind},
    }
    output = nx.Graph(**_attributes(about))

    predicted = cut_graph(trained).labels
    in_scenario = cut_graph(graph, scenario).labels if what_if else {}
    for node in graph.nodes:
        speaker = {
            "label": recorded.debate.names.get(node.speaker, node.speaker),
            "speeches": node.speeches,
            "for_support": node.for_support,
            "for_opposition": node.for_opposition,
            "predicted": predicted.get(node.speaker),
            "scenario": in_scenario.get(node.speaker),
            "pin": scenario.pins.get(node.speaker),
            "vote": recorded.answers.votes.get(node.speaker),
            "party": recorded.answers.parties.get(node.speaker),
            "model_party": node.party,
        }
        output.add_node(_text(node.speaker), **_attributes(speaker))

    strengths = {kind.value: wiring.strengths(kind, scenario) for kind in LinkKind}
    strengths["weight"] = wiring.network(scenario).links
    for one, other in np.argwhere(np.triu(strengths["weight"])):
        parts = {name: float(links[one, other]) for name, links in strengths.items()}
        output.add_edge(_text(wiring.speakers[one]), _text(wiring.speakers[other]), **parts)

    with exporting(path) as draft, draft.open("wb") as file:
        nx.write_graphml_xml(output, file)


def _attributes(values: Mapping[str, object]) -> dict[str, object]:
    """GraphML has no way to say "missing" but to leave the attribute out."""
    given = {name: value for name, value in values.items() if value is not None}
    return {name: _text(it) if isinstance(it, str) else it for name, it in given.items()}


def _text(text: str) -> str:
    return _NOT_XML.sub("\ufffd", str(text))
