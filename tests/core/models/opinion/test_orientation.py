from collections import Counter
from math import log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.coding.codebook.labels import Meaning
from core.models.opinion.orientation import (
    MeetingTotals,
    bundled_adjectives,
    count_meetings,
    draw_seeds,
)
from core.models.opinion.paper import OrientationPolarity, cut_offs
from core.models.predictions import WordList
from core.models.settings import WordClasses
from core.text.tagging import WORD_CLASSES, tag
from core.text.tokens import WordClass
from tests.core.models.opinion.made_up import MadeUpData, examples, learn_lexicon

SEEDS = WordList(frozenset({"good", "nice"}), frozenset({"bad"}))
WORDS = ["good", "nice", "bad", "green", "tax", "bridge", "slowly", "builds", "the"]


def by_the_formula(sentences):
    met = Counter()
    for sentence in sentences:
        for word, word_tag in zip(sentence.words, sentence.tags, strict=True):
            for seed in sentence.words:
                if word_tag in WORD_CLASSES and seed in SEEDS.words and seed != word:
                    for whose in (word, None):
                        met[whose, WORD_CLASSES[word_tag], seed in SEEDS.positive] += 1
    return {
        (word, kind): log(
            ((met[word, kind, True] + 0.5) / met[None, kind, True])
            / ((met[word, kind, False] + 0.5) / met[None, kind, False])
        )
        for word, kind, _ in list(met)
        if word and met[None, kind, True] and met[None, kind, False]
    }


@given(st.lists(st.lists(st.sampled_from(WORDS), max_size=6), max_size=12), st.integers(1, 5))
def test_orientation_is_the_papers_formula_however_the_corpus_is_batched(texts, size):
    sentences = [tag(" ".join(words)) for words in texts]
    totals = MeetingTotals([SEEDS])
    for start in range(0, len(sentences), size):
        totals.add(count_meetings(sentences[start : start + size], [SEEDS], skip_negated=False))

    found = {(e.word, e.word_class): e.orientation for e in totals.lexicon().entries}

    assert found == pytest.approx(by_the_formula(sentences))


def test_sentences_with_a_negation_can_be_skipped():
    sentences = list(map(tag, ["a good bridge", "a bad tax", "the tax isn't good or nice"]))

    def of_tax(skip_negated):
        entries = learn_lexicon(sentences, SEEDS, skip_negated).entries
        return next(entry.with_positive for entry in entries if entry.word == "tax")

    assert (of_tax(False), of_tax(True)) == (2, 0)


def test_the_outer_quartiles_are_the_oriented_words():
    nouns = ["tax", "bridge", "road", "school", "harbor", "library", "ferry", "tunnel"]
    texts = [f"good {noun}" for rank, noun in enumerate(nouns) for _ in range(rank + 1)]
    lexicon = learn_lexicon(map(tag, [*texts, *(f"bad {noun}" for noun in nouns)]), SEEDS)

    assert {e.word: e.polarity for e in lexicon.entries if e.polarity} == {
        **dict.fromkeys(nouns[:2], Meaning.NEGATIVE),
        **dict.fromkeys(nouns[-2:], Meaning.POSITIVE),
    }
    assert {entry.word_class for entry in lexicon.entries} == {WordClass.NOUN}


def test_seeds_come_in_nested_pairs_that_follow_the_random_seed():
    pool = bundled_adjectives()
    few, many = draw_seeds(pool, 20, seed=3), draw_seeds(pool, 600, seed=3)

    assert (len(many.positive), len(many.negative), len(many.words)) == (600, 600, 1200)
    assert few.words < many.words
    assert few == draw_seeds(pool, 20, seed=3) != draw_seeds(pool, 20, seed=4)


def test_cut_offs_cut_the_labelled_shares_from_the_scores():
    scores = np.append(np.arange(101.0), np.nan)

    assert cut_offs(scores, labelled=np.array([1, 6, 3])) == pytest.approx((60, 90))
    assert cut_offs(scores, labelled=np.zeros(3)) == pytest.approx((100 / 3, 200 / 3))


def test_a_sentences_own_label_never_moves_its_cut_offs():
    def predicted(label):
        [example] = examples([("A good and great ferry.", label)])
        data = MadeUpData(labelled=[example])
        return OrientationPolarity(data, WordClasses.ALL).predict([example.sentence]).tolist()

    assert predicted(Meaning.POSITIVE) == predicted(Meaning.NEGATIVE) == predicted(Meaning.NEUTRAL)


def test_a_seed_draws_the_same_words_in_every_release():
    assert draw_seeds(bundled_adjectives(), 1, 0).words == {"impeccable", "repressive"}
