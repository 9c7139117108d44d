"""What the sentence models have said so far."""

from dataclasses import dataclass

from core.records.opinions import Verdict
from core.study.file import Study
from core.study.inventory import inventory
from core.study.predictions import verdicts_of
from core.study.runs import RunKind, current_run


@dataclass(frozen=True)
class Standing:
    sentences: int
    judgments: int
    corrections: int
    model: str | None
    """Of the predictions, if there are any."""
    is_stale: bool


def standing(study: Study) -> Standing:
    contents, run = inventory(study), current_run(study, RunKind.OPINION)
    return Standing(
        contents.sentences,
        contents.judgments,
        contents.corrections,
        model=run.model if run else None,
        is_stale=bool(run and run.is_stale),
    )


def verdicts(study: Study, sentence_id: int) -> dict[str, Verdict]:
    return verdicts_of(study, sentence_id)
