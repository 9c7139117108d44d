"""The gold standards of a study."""

from core.annotation.standards import (
    JudgedSentence,
    Standards,
    by_sentence,
    count_standards,
    gold_labels,
    standard_to_score_against,
)
from core.records.judgments import Standard
from core.records.labels import Level
from core.study.codebook import load_codebook
from core.study.file import Study
from core.study.judgments import current_judgments
from core.study.rounds import all_rounds
from core.study.rulings import current_rulings


def judged_sentences(study: Study, round: int | None = None) -> list[JudgedSentence]:
    """The judged sentences of one round, or else of all but the practice rounds."""
    return by_sentence(
        current_judgments(study, round), current_rulings(study), load_codebook(study)
    )


def standard_labels(study: Study, standard: Standard, level: Level) -> dict[int, str]:
    return gold_labels(judged_sentences(study), standard, level)


def default_standard(study: Study) -> Standard:
    return standard_to_score_against(judged_sentences(study))


def study_standards(study: Study) -> Standards:
    return count_standards(judged_sentences(study), load_codebook(study))


def judgments_to_come(study: Study) -> int:
    """How many judgments that would count in a standard are still awaited in open rounds."""
    return sum(
        round.remaining
        for round in all_rounds(study)
        if not (round.is_closed or round.protocol.is_practice)
    )
