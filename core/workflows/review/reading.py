"""A sentence among its neighbours."""

from core.review.filters import MAIN_MODEL, ModelChoice
from core.review.sentences import MarkedSentence
from core.study import sentence_rows
from core.study.file import Study
from core.study.predictions import chosen_run


def marked_sentences(
    study: Study, document_id: int, model: ModelChoice = MAIN_MODEL
) -> list[MarkedSentence]:
    """A document's sentences in order, with their predicted and corrected labels."""
    return sentence_rows.marked_sentences(study, document_id, chosen_run(study, model))


def context(
    study: Study, sentence_id: int, reach: int, model: ModelChoice = MAIN_MODEL
) -> list[MarkedSentence]:
    run = chosen_run(study, MAIN_MODEL if model.of_articles else model)
    return sentence_rows.marked_neighbours(study, sentence_id, reach, run)


def origin(study: Study, document_id: int) -> str:
    return sentence_rows.document_origins(study, [document_id])[document_id]
