"""Which sentences to label next, so that a model learns most from each."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from zlib import crc32

from core.annotation.junk import worth_judging
from core.records.documents import Sentence
from core.records.models import Run
from core.review.filters import Order, SentenceFilter
from core.study import sentence_list
from core.study.corrections import labelled_texts
from core.study.documents import sentences_by_id
from core.study.file import Study
from core.text.fingerprints import fingerprint

BATCH = 200
"""More than anyone labels between two retrains, each of which changes the order."""
MOST_CONSIDERED = 30_000
_BANDS = 3


def sentences_to_teach(
    study: Study, view: SentenceFilter, run: Run | None, topic_is_phrase: bool = False
) -> list[int]:
    """The least sure third in a shuffled order, spread over documents, with fragments last.

    None has been judged or labelled, or awaits a judgment, and none is a copy of such a sentence
    or of another in the list. The very least sure alone would be too much alike to learn from.
    """
    is_chosen = view.order is Order.NATURAL
    if run and is_chosen:
        view = replace(view, order=Order.LEAST_SURE)
    ids = sentence_list.sentence_ids(study, view, run, None, MOST_CONSIDERED, topic_is_phrase)
    if is_chosen:
        bands = _BANDS if run else 1
        ranks = {id: (bands * at // len(ids), _shuffled(id)) for at, id in enumerate(ids)}
        ids.sort(key=ranks.__getitem__)

    of_document: Counter[int] = Counter()
    turns = {}
    for sentence in islice(_unlabelled(study, ids), BATCH):
        is_junk = not worth_judging([sentence])
        turns[sentence.id] = is_junk, of_document[sentence.document_id]
        of_document[sentence.document_id] += not is_junk
    return sorted(turns, key=turns.__getitem__) if is_chosen else list(turns)


def _shuffled(id: int) -> int:
    """A sentence's place is fixed, so that the list stays as it is until the next retrain."""
    return crc32(str(id).encode())


def _unlabelled(study: Study, ids: Sequence[int]) -> Iterator[Sentence]:
    taken = set(map(fingerprint, labelled_texts(study)))
    for start in range(0, len(ids), BATCH):
        stretch = ids[start : start + BATCH]
        for sentence in map(sentences_by_id(study, stretch).__getitem__, stretch):
            if (mark := fingerprint(sentence.text)) not in taken:
                taken.add(mark)
                yield sentence
