"""What the evaluators said of a sentence that is under review."""

from core.records.labels import Label
from core.study.file import Study
from core.study.judgments import awaited_sentences, current_judgments


def judgments_of(study: Study, sentence_id: int) -> list[tuple[Label, str]]:
    """Labels with their notes, in an order that says nothing of who gave them."""
    if sentence_id in awaited_sentences(study):
        return []
    given = [each for each in current_judgments(study) if each.sentence_id == sentence_id]
    return sorted((each.label, each.note) for each in given)
