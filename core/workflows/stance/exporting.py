"""Speeches as a table, and debates' graphs as GraphML."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from core.exchange.graphml import SolvedDebate, write_graphml
from core.records.debates import RecordedDebate
from core.records.scenarios import DebateWork
from core.records.wording import SAMPLE_NOTICE
from core.stance.examples import classified
from core.stance.whatif.outcome import Case, Outcome
from core.study.debates import debate_keys, load_debate
from core.study.file import Study
from core.study.graphs import load_graph
from core.study.scenarios import load_work
from core.workflows.debates.finding import find_debate, find_scenario, no_predictions

_COLUMNS = (
    "id",
    "corpus",
    "debate",
    "speaker",
    "party",
    "vote",
    "predicted",
    "scenario",
    "validation",
    "model",
    "text",
)

_CUT_SHORT = " [… too long for a cell; a .csv export has the rest]"


def speech_rows(
    study: Study, scenario: str | None = None, longest_text: int | None = None
) -> tuple[list[str], Iterator[list[object]]]:
    """The columns, and a row for each speech that the models classify."""
    columns = [name for name in _COLUMNS if name != "scenario" or scenario is not None]
    speeches = (
        speech
        for recorded, outcome in _outcomes(study, debate_keys(study), scenario)
        for speech in _speeches(recorded, outcome, longest_text)
    )
    return columns, ([speech.get(name) for name in columns] for speech in speeches)


def export_graph(
    study: Study, path: Path, debate: str | None = None, scenario: str | None = None
) -> None:
    """One debate, or all that have been predicted."""
    keys = debate_keys(study) if debate is None else [find_debate(study, debate)]
    outcomes = _outcomes(study, keys, scenario)
    solved = [SolvedDebate(recorded, outcome) for recorded, outcome in outcomes if outcome]
    if not solved:
        raise no_predictions(study, None if debate is None else keys[0])
    write_graphml(path, solved, scenario, SAMPLE_NOTICE if study.is_sample else None)


def _outcomes(
    study: Study, debates: Iterable[str], scenario: str | None
) -> Iterator[tuple[RecordedDebate, Outcome | None]]:
    """Corrections come in with a scenario, as in `aisle cut`. Else all is the model's own."""
    work = DebateWork() if scenario is None else load_work(study)
    saved = find_scenario(study, work, scenario)
    for debate in debates:
        recorded, graph = load_debate(study, debate), load_graph(study, debate)
        if graph is None:
            yield recorded, None
        else:
            case = Case(graph, work.corrections_of(debate), recorded.answers.votes)
            yield recorded, Outcome(case, saved.part(debate, graph.model))


def _speeches(
    recorded: RecordedDebate, outcome: Outcome | None, longest_text: int | None
) -> Iterator[dict[str, object]]:
    for speech in classified(recorded.debate):
        text = speech.text
        if longest_text is not None and len(text) > longest_text:
            text = text[: longest_text - len(_CUT_SHORT)] + _CUT_SHORT
        yield {
            "id": speech.key,
            "corpus": recorded.debate.corpus,
            "debate": recorded.debate.key,
            "speaker": speech.speaker,
            "party": recorded.answers.parties.get(speech.speaker),
            "vote": recorded.answers.votes.get(speech.speaker),
            **(_labels(outcome, speech.speaker) if outcome else {"validation": "not predicted"}),
            "text": text,
        }


def _labels(outcome: Outcome, speaker: str) -> dict[str, object]:
    return {
        "predicted": outcome.case.as_trained[speaker],
        "scenario": outcome.labels[speaker],
        "validation": outcome.case.trained.validation,
        "model": outcome.case.trained.model,
    }
