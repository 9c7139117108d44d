import random
from collections import Counter
from itertools import combinations, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.base.errors import Refusal
from core.coding.rounds.protocol import Draw, Protocol
from core.coding.rounds.ring import Ring, deal_blocks, interleave


@st.composite
def rings(draw):
    evaluators = draw(st.integers(2, 14))
    sentences = draw(st.integers(evaluators, 200))
    return Ring(sentences, evaluators, draw(st.none() | st.integers(0, 12) | st.integers(0, 250)))


def draws(count, topics=4, per_document=4):
    return [Draw(n, n // per_document, f"topic {n // per_document % topics}") for n in range(count)]


def test_the_papers_ring_is_ten_blocks_of_fifty_with_a_hundred_shared():
    ring = Ring(400, 10, 10)
    blocks = [set(block) for block in ring.blocks]

    assert [len(block) for block in blocks] == [50] * 10
    assert Counter(ring.judges) == {1: 300, 2: 100}
    assert Counter(len(a & b) for a, b in combinations(blocks, 2)) == {10: 10, 0: 35}


def test_two_evaluators_share_at_both_ends():
    assert Ring(100, 2, 10).shared == 20


@given(rings(), st.integers())
def test_every_sentence_is_judged_and_by_nobody_twice(ring, seed):
    sentences = draws(ring.sentences)
    blocks = deal_blocks(sentences, ring, Protocol(seed=seed))

    assert len(blocks) == ring.evaluators
    assert set().union(*blocks) == set(sentences)
    assert all(len(set(block)) == len(block) for block in blocks)


@given(rings())
def test_the_work_is_even(ring):
    sizes = [len(block) for block in ring.blocks]

    assert max(sizes) - min(sizes) <= 1


@given(rings(), st.integers())
def test_the_preview_is_what_gets_dealt(ring, seed):
    blocks = deal_blocks(draws(ring.sentences), ring, Protocol(seed=seed))
    judges = Counter(draw for block in blocks for draw in block)

    assert [len(block) for block in blocks] == [arc.size for arc in ring.arcs]
    assert sorted(judges.values()) == sorted(ring.judges)
    assert sum(count > 1 for count in judges.values()) == ring.shared


@given(st.integers(3, 12), st.integers(0, 10), st.integers(0, 50))
def test_each_block_shares_the_overlap_with_the_next(evaluators, overlap, spare):
    ring = Ring(evaluators * max(overlap, 1) + spare, evaluators, overlap)
    blocks = [set(block) for block in ring.blocks]

    assert {len(a & b) for a, b in pairwise([*blocks, blocks[0]])} == {overlap}
    assert ring.shared == evaluators * overlap


@pytest.mark.parametrize("overlap", [None, 31, 1000])
def test_with_the_largest_overlap_everyone_judges_everything(overlap):
    assert Ring(31, 4, overlap).judges == [4] * 31


@pytest.mark.parametrize(
    ("shape", "cause"),
    [
        ((400, 0, 10), "1 to 500 evaluators"),
        ((3, 4, 0), "3 sentences can't make 4 blocks"),
        ((400, 10, -1), "less than 0"),
        ((10**9, 10, 10), "at most 50,000"),
    ],
)
def test_an_impossible_ring_is_refused(shape, cause):
    with pytest.raises(Refusal, match=cause):
        Ring(*shape)


@given(st.integers())
def test_neighbours_in_the_papers_blocks_differ_in_topic_and_document(seed):
    for block in deal_blocks(draws(400), Ring(400, 10, 10), Protocol(seed=seed)):
        assert all(a.topic != b.topic for a, b in pairwise(block))
        assert set(Counter(draw.topic for draw in block).values()) <= {11, 12, 13, 14}


@given(st.integers(2, 20), st.integers(1, 5), st.integers())
def test_without_topics_neighbours_still_differ_in_document(documents, each, seed):
    order = interleave(draws(documents * each, 1, each), random.Random(seed))

    assert all(a.document_id != b.document_id for a, b in pairwise(order))


def test_a_single_document_is_still_dealt_whole():
    assert sorted(d.sentence_id for d in interleave(draws(4), random.Random(0))) == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("ring", "topics"), [(Ring(400, 10, 10), 4), (Ring(100, 2, 10), 1), (Ring(120, 3, 15), 2)]
)
def test_a_sentences_place_in_its_block_does_not_say_whether_it_is_shared(ring, topics):
    shared_by_fifth = Counter()
    for seed in range(80):
        blocks = deal_blocks(draws(ring.sentences, topics), ring, Protocol(seed=seed))
        judges = Counter(draw for block in blocks for draw in block)
        for block in blocks:
            shared_by_fifth.update(
                5 * place // len(block) for place, draw in enumerate(block) if judges[draw] > 1
            )

    shares = [count / shared_by_fifth.total() for count in shared_by_fifth.values()]
    assert shares == pytest.approx([0.2] * 5, abs=0.025)


def test_one_evaluator_judges_each_sentence_once():
    assert Ring(3, 1, 10).blocks == [[0, 1, 2]]


def test_a_team_may_outnumber_the_sentences_that_all_of_them_judge():
    assert [sorted(block) for block in Ring(2, 5, None).blocks] == [[0, 1]] * 5
