"""The gold standards of a study: their labels, their counts and their files."""

from core.annotation.standards import (
    JudgedSentence,
    by_sentence,
    gold_labels,
    standard_to_score_against,
)
from core.records.judgments import Standard
from core.records.labels import Coarse, Label, Level
from core.study.file import Study
from core.study.judgments import current_judgments
from core.study.rulings import current_rulings


def judged_sentences(study: Study) -> list[JudgedSentence]:
    """Practice rounds and dropped sentences apart."""
    return by_sentence(current_judgments(study), current_rulings(study))


def standard_labels(study: Study, standard: Standard, level: Level) -> dict[int, Label | Coarse]:
    return gold_labels(judged_sentences(study), standard, level)


def default_standard(study: Study) -> Standard:
    return standard_to_score_against(judged_sentences(study))
