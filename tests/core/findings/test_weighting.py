"""The weights against the real sampler: over many draws, each sentence must count for 1/m."""

from collections import Counter

import pytest

from core.coding.rounds.protocol import Protocol
from core.coding.rounds.sampler import InUse, Pool, Sampler
from core.corpus.documents import Sentence
from core.findings.weights import Design, DrawnRound

DOCUMENTS = range(1, 41)
DRAWS = 250


def sentences_of(document):
    """From none to nine. The first of each matches the search."""
    ids = range(100 * document, 100 * document + (0, 1, 2, 9)[document % 4])
    return [Sentence(id, document, "", 1, 0, 0, f"w{id} x{id} y{id}") for id in ids]


MATCHING = {100 * document for document in DOCUMENTS}
EVERYTHING = {"": Pool(set(DOCUMENTS))}
OVERLAPPING = {"large": Pool(set(range(1, 37))), "small": Pool(set(range(25, 41)))}
ONLY_MATCHING = {"": Pool(set(DOCUMENTS), "word", MATCHING)}


@pytest.mark.parametrize(
    ("pools_of_rounds", "sought"),
    [
        ([OVERLAPPING], ""),
        ([OVERLAPPING, EVERYTHING], ""),
        ([ONLY_MATCHING, EVERYTHING], ""),
        ([OVERLAPPING, ONLY_MATCHING], "word"),
    ],
)
def test_every_kind_of_document_gets_its_due_weight(pools_of_rounds, sought):
    totals = Counter()
    for seed in range(DRAWS):
        rounds, texts = [], []
        for number, pools in enumerate(pools_of_rounds):
            sampler = Sampler(sentences_of, InUse(texts))
            protocol = Protocol(documents=5, sentences=2, seed=10 * seed + number)
            draws, frames = sampler.draw(pools, protocol)
            rounds.append(DrawnRound(number, frames, draws))
            texts += [f"w{it.sentence_id} x{it.sentence_id} y{it.sentence_id}" for it in draws]
        # Half of the first round is never answered.
        answered = [it for each in rounds for it in each.draws[:: 1 if each.number else 2]]
        ids = {it.sentence_id for it in answered} if len(rounds) > 1 else all_drawn(rounds)
        for draw in Design(rounds, ids, sought, {"word": MATCHING}, {}).weighted_draws():
            totals["length", draw.document % 4] += draw.weight / DRAWS / 10
            totals["topics", topics_of(draw.document)] += draw.weight / DRAWS

    assert [totals["length", length] for length in range(4)] == pytest.approx([1] * 4, rel=0.15)
    in_topics = [totals["topics", each] for each in ("large", "both", "small")]
    assert in_topics == pytest.approx([24, 12, 4], rel=0.15)


def all_drawn(rounds):
    return {it.sentence_id for each in rounds for it in each.draws}


def topics_of(document):
    return "large" if document < 25 else "both" if document < 37 else "small"
