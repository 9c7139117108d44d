"""A debate's speakers as a table, for a file or a script."""

from collections.abc import Collection, Mapping
from pathlib import Path

from core.exchange.tables import write_table
from core.stance.whatif.margins import Margin, margins
from core.stance.whatif.outcome import Outcome
from core.study import transcripts
from core.study.file import Study
from core.workflows.debates.analysis import Question, outcome_of


def speaker_records(
    outcome: Outcome, found: Mapping[str, Margin], names: Mapping[str, str]
) -> list[dict[str, object]]:
    """`predicted` is the trained model's own label, and `label` the one under the edits."""
    graph = outcome.case.graph
    return [
        {
            "id": speaker,
            "name": names[speaker],
            "debate": graph.debate,
            "label": standing.label.value,
            "margin": found[speaker].cost if speaker in found else None,
            "would_flip_too": list(found[speaker].followers) if speaker in found else [],
            "pinned": standing.is_pinned,
            "predicted": standing.as_trained.value,
            "vote": standing.vote and standing.vote.value,
            "text_pull": standing.node.pull,
            "model_party": standing.node.party,
            "speeches": standing.node.speeches,
            "validated": graph.validated,
        }
        for speaker, standing in outcome.standings.items()
    ]


def export_speakers(
    study: Study, question: Question, speakers: Collection[str], path: Path, scenario: str
) -> int:
    """Write these speakers in this order, and return how many they are."""
    outcome = outcome_of(study, question)
    found, names = margins(outcome.network), transcripts.names(study, question.debate)
    records = {each["id"]: each for each in speaker_records(outcome, found, names)}
    columns = [*next(iter(records.values())), "scenario"]
    return write_table(path, columns, ([*records[each].values(), scenario] for each in speakers))
