"""Speeches as a table, and a debate's graph as GraphML."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from core.records.debates import Side, Stage
from core.records.errors import Refusal
from core.records.graph import DebateGraph, Scenario
from core.study.debates import debate_keys, load_debate
from core.study.file import Study
from core.study.graphs import load_graph, predicted_sides

Sides = Mapping[str, Mapping[str, Side]]
"""By debate and speaker."""

SPEECH_COLUMNS = (
    "id",
    "corpus",
    "debate",
    "speaker",
    "party",
    "vote",
    "predicted",
    "validation",
    "model",
    "text",
)
_SCENARIO_PLACE = SPEECH_COLUMNS.index("predicted") + 1


def speech_rows(
    study: Study, scenario_labels: Sides | None = None
) -> tuple[list[str], Iterator[list[object]]]:
    """The columns, and a row for each speech that the models classify."""
    columns = list(SPEECH_COLUMNS)
    if scenario_labels is not None:
        columns.insert(_SCENARIO_PLACE, "scenario")
    rows = _speeches(study, scenario_labels or {})
    return columns, ([row[column] for column in columns] for row in rows)


def _speeches(study: Study, scenario_labels: Sides) -> Iterator[dict[str, object]]:
    predicted = predicted_sides(study)
    for key in debate_keys(study):
        recorded, graph = load_debate(study, key), load_graph(study, key)
        for speech in recorded.debate.speeches:
            if speech.stage is Stage.CLASSIFIED:
                yield {
                    "id": speech.key,
                    "corpus": recorded.debate.corpus,
                    "debate": key,
                    "speaker": speech.speaker,
                    "party": recorded.answers.parties.get(speech.speaker),
                    "vote": recorded.answers.votes.get(speech.speaker),
                    "predicted": predicted.get(key, {}).get(speech.speaker),
                    "scenario": scenario_labels.get(key, {}).get(speech.speaker),
                    "validation": graph.validation if graph else None,
                    "model": graph.model if graph else None,
                    "text": speech.text,
                }


def export_graph(
    study: Study,
    debate: str,
    path: Path,
    what_if: tuple[DebateGraph, Scenario] | None = None,
) -> None:
    """With `what_if`, the links are that graph's under that scenario, and its labels are added."""
    from core.exchange.graphml import write_graphml

    recorded, graph = load_debate(study, debate), load_graph(study, debate)
    if graph is None:
        raise Refusal(f"Debate “{debate}” has no graph yet. Run `aisle predict` first.")
    write_graphml(path, recorded, graph, what_if)
