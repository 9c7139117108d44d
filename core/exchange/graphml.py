"""Debates' graphs as GraphML, for Gephi, igraph and NetworkX."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import networkx as nx
import numpy as np

from core.records.debates import RecordedDebate
from core.records.errors import Refusal
from core.records.graph import LinkKind
from core.stance.whatif.outcome import Outcome
from core.system.files import exporting

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@dataclass(frozen=True)
class SolvedDebate:
    recorded: RecordedDebate
    outcome: Outcome


def write_graphml(
    path: Path, debates: Sequence[SolvedDebate], scenario: str | None, notice: str | None
) -> None:
    """One edge joins two speakers: `weight` is its whole strength, which is given by kind too."""
    if path.suffix.lower() != ".graphml":
        raise Refusal(f"A graph is written as GraphML. End {path} with .graphml.")
    about = {"model": debates[0].outcome.inputs.graph.model, "scenario": scenario, "notice": notice}
    output = nx.Graph(**_attributes(about))
    if len(debates) == 1:
        output.graph.update(_attributes(_settings(debates[0])))
    for debate in debates:
        _add(output, debate, has_scenario=scenario is not None)
    with exporting(path) as draft, draft.open("wb") as file:
        nx.write_graphml_xml(output, file)


def _settings(debate: SolvedDebate) -> dict[str, object]:
    builder, scenario = debate.outcome.inputs.builder, debate.outcome.scenario
    return {
        "title": debate.recorded.debate.shown_title,
        "cost": debate.outcome.cut.cost,
        "theta": builder.theta(scenario),
        **{f"alpha_{kind}": builder.alpha(kind, scenario) for kind in LinkKind},
    }


def _add(output: nx.Graph, solved: SolvedDebate, has_scenario: bool) -> None:
    debate, outcome = solved.recorded.debate, solved.outcome
    ids = [_text(f"{debate.key}/{speaker}") for speaker in outcome.network.speakers]
    mover_pulls = outcome.inputs.builder.pulls(LinkKind.MOVER, outcome.scenario).tolist()
    for id, result, mover_pull in zip(ids, outcome.results.values(), mover_pulls, strict=True):
        node = result.node
        speaker = {
            "label": debate.names.get(node.speaker, node.speaker),
            "debate": debate.key,
            "speaker": node.speaker,
            "speeches": node.speeches,
            "for_support": node.for_support,
            "for_opposition": node.for_opposition,
            "mover_pull": mover_pull if outcome.inputs.graph.mover else None,
            "predicted": result.as_trained,
            "validation": outcome.inputs.trained.validation,
            "scenario": result.label if has_scenario else None,
            "pinned": result.is_pinned if has_scenario else None,
            "vote": result.vote,
            "party": solved.recorded.answers.parties.get(node.speaker),
            "predicted_party": outcome.inputs.predicted_parties.get(node.speaker),
            "linked_party": node.party,
        }
        output.add_node(id, **_attributes(speaker))

    strengths = {kind.value: links for kind, links in outcome.strengths.items()}
    strengths["weight"] = outcome.network.links
    for one, other in np.argwhere(np.triu(outcome.network.links)):
        parts = {name: float(links[one, other]) for name, links in strengths.items()}
        output.add_edge(ids[one], ids[other], **parts)


def _attributes(values: Mapping[str, object]) -> dict[str, object]:
    """GraphML has no way to say "missing" but to leave the attribute out."""
    given = {name: value for name, value in values.items() if value is not None}
    return {name: _text(it) if isinstance(it, str) else it for name, it in given.items()}


def _text(text: str) -> str:
    return _NOT_XML.sub("\ufffd", str(text))
