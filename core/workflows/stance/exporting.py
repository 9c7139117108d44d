"""Speeches and speakers as tables, and debates' graphs as GraphML."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from core.exchange.graphml import SolvedDebate, write_graphml
from core.records.debates import RecordedDebate
from core.records.scenarios import DebateWork
from core.records.wording import SAMPLE_NOTICE
from core.stance.examples import classified
from core.stance.whatif.outcome import DebateInputs, Outcome
from core.study.debates import debate_keys, load_debate
from core.study.file import Study
from core.study.graphs import load_graph
from core.study.scenarios import load_work
from core.workflows.outputs import check_target
from core.workflows.stance.finding import find_debate, find_model, find_scenario, no_predictions
from core.workflows.stance.overview import speaker_predictions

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

_SPEAKER_COLUMNS = (
    *("debate", "speaker", "name", "party", "predicted_party"),
    *("vote", "predicted", "rebel", "text_pull", "validated"),
)

_CUT_SHORT = " [… too long for a cell; a .csv export has the rest]"


def speech_rows(
    study: Study,
    scenario: str | None = None,
    longest_text: int | None = None,
    model: str | None = None,
) -> tuple[list[str], Iterator[list[object]]]:
    """The columns, and a row for each speech that the models classify."""
    columns = [name for name in _COLUMNS if name != "scenario" or scenario is not None]
    speeches = (
        speech
        for recorded, outcome in _outcomes(
            study, debate_keys(study), scenario, find_model(study, model)
        )
        for speech in _speeches(recorded, outcome, longest_text)
    )
    return columns, ([speech.get(name) for name in columns] for speech in speeches)


def speaker_rows(
    study: Study, scenario: str | None = None, model: str | None = None
) -> tuple[list[str], list[list[object]]]:
    """The columns, and a row for each classified speaker in each debate."""
    speakers = speaker_predictions(study, model)
    rows: list[list[object]] = [
        [
            *(it.debate, it.speaker, it.name, it.party, it.predicted_party),
            *(it.vote, it.predicted, it.is_rebel, it.text_pull, it.is_validated),
        ]
        for it in speakers
    ]
    if scenario is None:
        return list(_SPEAKER_COLUMNS), rows
    outcomes = _outcomes(study, debate_keys(study), scenario, find_model(study, model))
    labels = {recorded.debate.key: it.labels if it else {} for recorded, it in outcomes}
    for row, it in zip(rows, speakers, strict=True):
        row.append(labels[it.debate].get(it.speaker))
    return [*_SPEAKER_COLUMNS, "scenario"], rows


def export_graph(
    study: Study,
    path: Path,
    debate: str | None = None,
    scenario: str | None = None,
    model: str | None = None,
) -> None:
    """Write GraphML for one debate, or for all that have been predicted."""
    keys = debate_keys(study) if debate is None else [find_debate(study, debate)]
    outcomes = _outcomes(study, keys, scenario, find_model(study, model))
    solved = [SolvedDebate(recorded, outcome) for recorded, outcome in outcomes if outcome]
    if not solved:
        raise no_predictions(study, None if debate is None else keys[0], model)
    check_target(study, path)
    write_graphml(path, solved, scenario, SAMPLE_NOTICE if study.is_sample else None)


def _outcomes(
    study: Study, debates: Iterable[str], scenario: str | None, model: str | None
) -> Iterator[tuple[RecordedDebate, Outcome | None]]:
    """Solve each debate. Corrections apply only if a scenario is named."""
    work = DebateWork() if scenario is None else load_work(study)
    saved = find_scenario(study, work, scenario)
    for debate in debates:
        recorded, graph = load_debate(study, debate), load_graph(study, debate, model)
        if graph is None:
            yield recorded, None
        else:
            inputs = DebateInputs(graph, work.corrections_of(debate), recorded.answers.votes)
            yield recorded, Outcome(inputs, saved.part(debate, graph.model))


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
            **_labels(outcome, speech.speaker),
            "text": text,
        }


def _labels(outcome: Outcome | None, speaker: str) -> dict[str, object]:
    if outcome is None or speaker not in outcome.labels:
        return {"validation": "not predicted"}
    return {
        "predicted": outcome.inputs.as_trained[speaker],
        "scenario": outcome.labels[speaker],
        "validation": outcome.inputs.trained.validation,
        "model": outcome.inputs.trained.model,
    }
