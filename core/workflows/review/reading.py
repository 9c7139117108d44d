"""A sentence among its neighbours."""

from core.records.review import MarkedSentence
from core.study import corrections
from core.study.file import Study


def marked_sentences(study: Study, document_id: int) -> list[MarkedSentence]:
    """A document's sentences in order, with their predicted and corrected labels."""
    return corrections.marked_sentences(study, document_id)
