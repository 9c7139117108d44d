import random
from dataclasses import replace

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from core.debates.debate import Debate, Mention, Speech, Stage
from core.debates.stance import examples
from core.debates.stance.examples import supports
from core.debates.stance.learner import Learner
from core.debates.stance.linear import ClassifierConfig, Features, LinearClassifier, is_telling
from core.debates.stance.ngrams import count_ngrams
from core.debates.stance.paper import SPEECH_SVM
from core.debates.stance.similarity import similar_speeches
from tests.core.debates.stance.made_up import corpus


def random_texts(count, words="abcdefgh"):
    rng = random.Random(3)
    return [rng.choices(words, k=rng.randint(0, 12)) for _ in range(count)]


def speech(speaker, text, *mentions, stage=Stage.CLASSIFIED):
    return Speech(f"{speaker} {text}", speaker, text, tuple(text.split()), mentions, stage)


def test_counts_agree_with_scikit_learn():
    texts = random_texts(40)
    oracle = CountVectorizer(ngram_range=(1, 3), min_df=2, token_pattern=r"\w")
    expected = oracle.fit_transform(map(" ".join, texts)).toarray()

    counts = count_ngrams([[text] for text in texts], longest=3, min_df=2)

    names = [counts.name(column) for column in range(counts.matrix.shape[1])]
    assert sorted(names) == list(oracle.get_feature_names_out())
    assert (counts.matrix.toarray()[:, np.argsort(names)] == expected).all()


def test_no_ngram_runs_from_one_speech_into_the_next():
    counts = count_ngrams([[["a", "b"], ["c"]], [["d"]]], longest=2)
    assert [counts.name(n) for n in range(counts.matrix.shape[1])] == ["a", "b", "c", "d", "a b"]


def test_scores_are_those_of_a_pipeline_that_saw_only_the_training_rows():
    texts = random_texts(60) + random_texts(20, "abcxyz")
    joined, yes = list(map(" ".join, texts)), np.array(["a" in text for text in texts[:60]])
    tfidf = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True, token_pattern=r"\w")
    oracle = LogisticRegression(C=3, solver="liblinear", tol=1e-8)
    oracle.fit(tfidf.fit_transform(joined[:60]), yes)

    config = ClassifierConfig((Features(examples.speeches, longest=2, min_df=2),), c=3)
    counts = count_ngrams([[text] for text in texts], longest=2, min_df=2)
    classifier = LinearClassifier(config, [counts], np.arange(60), yes)

    expected = oracle.decision_function(tfidf.transform(joined))
    assert classifier.scores == pytest.approx(expected, abs=0.03)


def test_a_debate_cannot_be_scored_from_its_own_answers():
    learner = Learner(corpus(2), ["bill"], lambda: None)
    with pytest.raises(ValueError, match="its own answers"):
        learner.scores(SPEECH_SVM, supports, "Council 0", frozenset(learner.debates))


def test_a_reference_is_read_from_30_tokens_before_it_and_20_after():
    text = " ".join(map(str, range(100)))
    ann = speech("Ann", text, Mention("Bob", 0, 0, 50), Mention("Cy", 0, 0, 5))
    others = speech("Bob", "aye"), speech("Cy", "an amendment", stage=Stage.TRANSCRIPT)

    to_bob, to_cy = examples.references(Debate("d", "c", (ann, *others)))

    assert to_bob.text == [tuple(map(str, range(20, 70)))]
    assert to_cy.text == [tuple(map(str, range(25)))]
    assert (to_bob.stage, to_cy.stage) == (Stage.CLASSIFIED, Stage.TRANSCRIPT)


def test_the_words_that_the_corpus_filters_out_are_not_classified():
    spoken = replace(speech("Ann", "aye . i yield"), classified_length=2)
    assert examples.speeches(Debate("d", "c", (spoken,)))[0].text == [("aye", ".")]


@pytest.mark.parametrize(
    ("bill_words", "is_linked"),
    [(["bill", "h.r."], False), (["Draft Law"], True), (["draft motion"], False)],
)
def test_similarity_is_taken_around_the_words_for_the_bill(bill_words, is_linked):
    far_away = " ".join(["and"] * 15)
    speeches = [speech(f"P{n}", f"draft law a{n} b{n} c{n} d{n} e{n}") for n in range(12)]
    speeches += [
        speech("Ann", f"draft law wrecks farms {far_away} unseen"),
        speech("Bob", f"draft law wrecks farms {far_away} unseen"),
        speech("Cy", f"wrecks farms {far_away}"),
    ]

    links = similar_speeches(Debate("d", "c", tuple(speeches)), bill_words).links

    assert [link.speakers for link in links] == [("Ann", "Bob")] * is_linked
    for link in links:
        assert link.weight == pytest.approx(1)
        assert "wrecks" in link.terms
        assert "unseen" not in link.terms


def test_a_phrase_of_function_words_is_not_shown_as_a_reason_unless_it_denies():
    phrases = ["i", "here .", "it 's", "the 2", "i rise", "against this", "not"]

    assert list(filter(is_telling, phrases)) == ["i rise", "against this", "not"]
