"""Which sentences Teach offers: a varied start, and then those that the model doubts most.

The first labels go to the sentences nearest to 30 k-means centres, since a model that has hardly
learned can't tell what it doubts. The rest follow by the margin between their two likeliest labels.
"""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from heapq import nlargest
from itertools import chain, islice
from zlib import crc32

from core.base.imports import on_first_use
from core.coding.codebook.labels import Level
from core.coding.standards.settling import judged_sentences
from core.coding.store.codebook import load_question
from core.corpus.documents import Sentence
from core.corpus.store.documents import last_sentence_id, sentences_by_id, worth_drawing
from core.models.registry import find_spec
from core.models.review.view import Order, View
from core.models.runs import Run
from core.models.scoring.scorer import ruled_out
from core.models.store.corrections import labelled_texts, taught_labels
from core.models.store.learned import load_vectors
from core.models.store.sentence_list import sentence_ids
from core.models.store.tallies import stored_probabilities
from core.study.file import Study
from core.text.copies import fingerprint, wording

with on_first_use():
    from core.statistics import clusters

BATCH = 200
"""More than anyone labels between two retrains, each of which changes the order."""
CENTRES = 30
MOST_CLUSTERED = 3_000
MOST_CONSIDERED = 30_000
_MOST_PROBABILITIES = 600_000
"""With many labels, fewer sentences are considered."""
_OPENING = 1_000
"""An article is clustered by so many of its characters."""


def sentences_to_teach(
    study: Study, view: View, run: Run | None, topic_is_phrase: bool = False
) -> list[int]:
    """As many centres as bring the question to 30 labels, and then the rest by margin.

    None has been judged or labelled, or awaits a judgment, and none is a copy of such a sentence
    or of another in the list. Fragments come last, and what has no prediction yet just before.
    """

    def matching(order: Order, among: Sequence[int] | None = None) -> list[int]:
        ordered = replace(view, order=order)
        return sentence_ids(study, ordered, run, among, MOST_CONSIDERED, topic_is_phrase)

    if view.order is not Order.NATURAL:
        return [it.id for it in islice(_unlabelled(study, matching(view.order)), BATCH)]

    doubted = matching(Order.LEAST_SURE) if run else []
    lacking = max(CENTRES - len(judged_sentences(study)) - len(taught_labels(study)), 0)
    is_predicted = run is not None and not run.is_partial
    spread: list[int] = []
    if lacking or not is_predicted:
        order = Order.LEAST_SURE if is_predicted else Order.NATURAL
        spread = doubted if is_predicted else matching(order)
        if len(spread) == MOST_CONSIDERED and not view.slice.query:  # or all are of one end
            every = range(1, last_sentence_id(study) + 1)
            spread = matching(order, random.Random(0).sample(every, MOST_CONSIDERED))
        spread = sorted(spread, key=_shuffled)[:MOST_CLUSTERED]

    central = _unlabelled(study, _centres(study, run, spread)) if lacking else ()
    centres = [sentence.id for sentence in islice(central, lacking)]
    by_margin = _by_margin(study, run, doubted, view.level) if run else []
    whole: list[int] = []
    fragments: list[int] = []
    for sentence in _unlabelled(study, chain(centres, by_margin, spread)):
        (whole if worth_drawing(study, [sentence]) else fragments).append(sentence.id)
        if len(whole) == BATCH:
            break
    return [*whole, *fragments][:BATCH]


def _shuffled(id: int) -> int:
    """A sentence's place is fixed, so that the list stays as it is until the next retrain."""
    return crc32(str(id).encode())


def _centres(study: Study, run: Run | None, ids: Sequence[int]) -> Sequence[int]:
    """By the model's own vectors if it has read all these sentences, or else by their words.

    Labelled sentences take part, so that a label doesn't move the other centres.
    """
    sentences = sentences_by_id(study, ids).values()
    texts = {it.id: it.text[:_OPENING] for it in sentences if worth_drawing(study, [it])}
    if len(texts) <= CENTRES:
        return []
    ids = sorted(texts)
    spec = run and not run.model.is_imported and find_spec(run.model.task, run.model.name)
    embedder = spec.load().embedder() if spec and spec.is_taught else None
    vectors = load_vectors(study, embedder.edition, ids) if embedder else {}
    points = vectors if len(vectors) == len(ids) else texts
    return [ids[row] for row in _central_rows(tuple(points[id] for id in ids))]


@lru_cache(maxsize=4)
def _central_rows(items: tuple[str | bytes, ...]) -> list[int]:
    texts = [wording(it) for it in items if isinstance(it, str)]
    vectors = [it for it in items if isinstance(it, bytes)]
    points = clusters.points_of_words(texts) if texts else clusters.points_of_vectors(vectors)
    return clusters.nearest_to_centres(points, CENTRES)


def _by_margin(study: Study, run: Run, least_sure: list[int], level: Level) -> list[int]:
    """The smallest margin first, between groups of labels where the model chooses a group first.

    With two classes, with sets, or with nothing but a confidence, that is the least sure first.
    """
    question = load_question(study)
    labels = [question.current(each) for each in run.classes]
    classes = [question.class_of(each, level) or each for each in labels]
    classes = classes if len(set(classes)) > 1 else labels
    if question.is_multiple or len(set(classes)) < 3:
        return least_sure
    considered = least_sure[: _MOST_PROBABILITIES // len(classes)]
    margins = {}
    for id, row in stored_probabilities(study, run, considered).items():
        sums: Counter[str] = Counter()
        for name, chance in zip(classes, row, strict=True):
            sums[name] += chance
        first, second = nlargest(2, sums.values())
        margins[id] = first - second, _shuffled(id)
    return [*sorted(margins, key=margins.__getitem__), *(i for i in least_sure if i not in margins)]


def _unlabelled(study: Study, ids: Iterable[int]) -> Iterator[Sentence]:
    taken, rest = set(map(fingerprint, labelled_texts(study, ruled_out(study)))), iter(ids)
    while stretch := list(islice(rest, BATCH)):
        for sentence in map(sentences_by_id(study, stretch).__getitem__, stretch):
            if (mark := fingerprint(sentence.text)) not in taken:
                taken.add(mark)
                yield sentence
