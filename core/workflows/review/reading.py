"""A sentence among its neighbours."""

from core.records.review import MarkedSentence
from core.study import sentence_rows
from core.study.file import Study


def marked_sentences(study: Study, document_id: int) -> list[MarkedSentence]:
    """A document's sentences in order, with their predicted and corrected labels."""
    return sentence_rows.marked_sentences(study, document_id)


def context(study: Study, sentence_id: int, reach: int) -> list[MarkedSentence]:
    return sentence_rows.marked_neighbours(study, sentence_id, reach)


def origin(study: Study, document_id: int) -> str:
    return sentence_rows.document_origins(study, [document_id])[document_id]
