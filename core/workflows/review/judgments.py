"""What the evaluators said of a sentence that is under review."""

from core.annotation.standards import JudgedSentence, by_sentence
from core.study.codebook import load_codebook
from core.study.file import Study
from core.study.judgments import awaited_sentences, current_judgments
from core.study.rulings import current_rulings


def judged_sentence(study: Study, sentence_id: int) -> JudgedSentence | None:
    given = current_judgments(study, sentence_id=sentence_id)
    return by_sentence(given, current_rulings(study), load_codebook(study))[0] if given else None


def judgments_of(study: Study, sentence_id: int) -> list[tuple[str, str]]:
    """Labels with their notes, in an order that says nothing of who gave them."""
    if sentence_id in awaited_sentences(study):
        return []
    given = current_judgments(study, sentence_id=sentence_id)
    return sorted((each.label, each.note) for each in given)
