"""What the sentence models have said so far."""

from dataclasses import dataclass

from core.records.opinions import Verdict
from core.study.corrections import count_corrections
from core.study.documents import last_sentence_id
from core.study.file import Study
from core.study.predictions import verdicts_of
from core.study.runs import RunKind, current_run
from core.study.sentence_list import has_gold


@dataclass(frozen=True)
class Standing:
    has_text: bool
    has_gold: bool
    corrections: int
    model: str | None
    """Of the predictions, if there are any."""
    is_stale: bool


def standing(study: Study) -> Standing:
    run = current_run(study, RunKind.OPINION)
    return Standing(
        has_text=last_sentence_id(study) > 0,
        has_gold=has_gold(study),
        corrections=count_corrections(study),
        model=run.model if run else None,
        is_stale=bool(run and run.is_stale),
    )


def verdicts(study: Study, sentence_id: int) -> dict[str, Verdict]:
    return verdicts_of(study, sentence_id)
