"""The chances that a frame records, against how often the sampler really hits each sentence."""

from collections import Counter

import pytest

from core.coding.rounds.protocol import Frame
from core.coding.rounds.sampler import Pool, Sampler
from core.corpus.documents import Sentence

LENGTHS = (0, 1, 2, 9)
POOL = Pool(set(range(1, 25)))
DRAWS = 400


def usable_in(document):
    """The first sentence of every third document is one slogan."""
    ids = range(100 * document, 100 * document + LENGTHS[document % 4])
    texts = ("Stop it" if id % 300 == 0 else f"w{id}" for id in ids)
    return [Sentence(id, document, "", 1, 0, 0, text) for id, text in zip(ids, texts, strict=True)]


@pytest.mark.parametrize("wanted", [12, 40], ids=["part of a pass", "several passes"])
def test_each_kind_of_sentence_is_hit_as_often_as_its_frame_says(wanted):
    asked = {it.id: it.text for document in (1, 2, 7) for it in usable_in(document)}

    def kind(sentence):
        return sentence.document_id % 4, sentence.id in asked, sentence.text == "Stop it"

    hit, expected = Counter(), Counter()
    for seed in range(DRAWS):
        start = Frame("", POOL.documents, "", per_document=2)
        frame, draws = Sampler(usable_in, asked).fill(start, POOL, wanted, str(seed))
        assert len({it.sentence_id for it in draws} - asked.keys()) == wanted
        for usable in map(usable_in, POOL.documents):
            for it in usable:
                visit = frame.visits.get(it.document_id)
                hit[kind(it)] += bool(visit and it.id in visit.hits)
                expected[kind(it)] += frame.chance(len(usable))

    assert hit == pytest.approx(expected, rel=0.12)


def test_a_copy_takes_the_answer_of_what_is_asked_but_not_of_what_is_spent():
    start = Frame("", POOL.documents, "", per_document=9)

    def slogans(asked, spent):
        frame, _ = Sampler(usable_in, asked, spent).fill(start, POOL, 999, "")
        return {by for it in frame.visits.values() for id, by in it.hits.items() if id % 300 == 0}

    assert slogans({300: "stop  it"}, {300}) == {300}
    assert len(slogans({}, {300}) - {300}) == 1
