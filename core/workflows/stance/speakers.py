"""A debate's speakers as a table, for a file or a script."""

from collections.abc import Collection, Mapping
from pathlib import Path

from core.records.debates import Answers
from core.stance.answers import rebellion
from core.stance.whatif.margins import Margin, margins
from core.stance.whatif.outcome import Outcome
from core.study import transcripts
from core.study.debates import load_answers
from core.study.file import Study
from core.workflows.outputs import export_rows
from core.workflows.stance.analysis import AnalysisRequest, outcome_of


def speaker_records(
    outcome: Outcome, found: Mapping[str, Margin], names: Mapping[str, str], answers: Answers
) -> list[dict[str, object]]:
    """A record for each speaker. `predicted` is the trained label, and `label` the edited one."""
    graph, is_rebel = outcome.inputs.graph, rebellion(answers)
    return [
        {
            "id": speaker,
            "name": names[speaker],
            "debate": graph.debate,
            "label": result.label.value,
            "margin": found[speaker].cost if speaker in found else None,
            "would_flip_too": list(found[speaker].followers) if speaker in found else [],
            "pinned": result.is_pinned,
            "predicted": result.as_trained.value,
            "vote": result.vote and result.vote.value,
            "text_pull": result.node.pull,
            "party": answers.parties.get(speaker),
            "predicted_party": outcome.inputs.predicted_parties.get(speaker),
            "model_party": result.node.party,
            "rebel": is_rebel.get(speaker),
            "speeches": result.node.speeches,
            "validated": graph.validated,
        }
        for speaker, result in outcome.results.items()
    ]


def export_speakers(
    study: Study, request: AnalysisRequest, speakers: Collection[str], path: Path, scenario: str
) -> int:
    """Write these speakers in this order, and return how many they are."""
    outcome = outcome_of(study, request)
    found, names = margins(outcome.network), transcripts.names(study, request.debate)
    answers = load_answers(study, request.debate)
    records = {each["id"]: each for each in speaker_records(outcome, found, names, answers)}
    columns = [*next(iter(records.values())), "scenario"]
    return export_rows(
        study, path, columns, ([*records[each].values(), scenario] for each in speakers)
    )
