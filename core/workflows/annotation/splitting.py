"""Giving each sentence of a study its part in training, development or test."""

from core.annotation.splits import Splits
from core.study.documents import sentences_by_id
from core.study.file import Study
from core.study.judgments import sentences_by_arrival
from core.study.traits import story_keys


def sentence_splits(study: Study, splits: Splits) -> dict[int, str]:
    """The split of every sentence that was drawn or merged, by its id.

    It doesn't depend on the judgments, so a sentence has the same split in every standard, and
    keeps it when more are judged, someone is excluded or another round is drawn.
    """
    batches = sentences_by_arrival(study)
    ids = [id for batch in batches for id in batch]
    sentences, stories = sentences_by_id(study, ids), story_keys(study)

    def story_and_text(id: int) -> tuple[str, str]:
        sentence = sentences[id]
        return stories.get(sentence.document_id, sentence.document_key), sentence.text

    dealt = splits.deal(*([story_and_text(id) for id in batch] for batch in batches))
    return dict(zip(ids, dealt, strict=True))
