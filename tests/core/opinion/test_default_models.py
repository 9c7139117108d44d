import random
from collections import defaultdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

from core.opinion.cues import CUES, measure
from core.opinion.explanation import explain_by_cues
from core.opinion.folds import folds_by_document
from core.opinion.regression import Question, fit
from core.opinion.starter import wording
from core.opinion.survey import packed, unpacked
from core.opinion.tuned import CueModel
from core.records.labels import Coarse, Label
from core.text.tagging import tag
from tests.core.opinion.made_up import MadeUpMaterials, case, examples, fact

STARTER = CueModel([], {})


def tuned(pairs):
    materials = MadeUpMaterials([], examples(pairs))
    return CueModel(materials.examples, materials.folds)


def cues(text):
    return dict(zip(CUES, measure([tag(text)], wording())[0].tolist(), strict=True))


def test_the_regression_equals_scikit_learns():
    generator = np.random.default_rng(0)
    values = generator.normal(size=(200, 3))
    is_opinion = values @ [1, -2, 0] + generator.normal(size=200) > 0
    question = Question("", (Coarse.FACT, Coarse.OPINION), CUES[:3], is_balanced=False)
    terms = np.column_stack([values, np.zeros(200)])

    weights = fit(question, terms, np.eye(2)[is_opinion.astype(int)], penalty=10)

    oracle = LogisticRegression(C=0.1, fit_intercept=False, tol=1e-8).fit(values, is_opinion)
    assert (weights[:3] @ [-1, 1]) == pytest.approx(oracle.coef_[0], abs=1e-3)


def test_tuned_learns_a_teams_own_convention():
    chooser = random.Random(0)
    quotations = [f"“Plan {n} is a disgrace,” a trader said." for n in range(100)]
    labels = [(text, Label.NEGATIVE) for text in quotations]
    labels += [(fact(chooser), Label.FACT) for _ in range(100)]
    new = [case("“The levy is a scandal,” one driver said."), case(fact(chooser))]

    assert (STARTER.opinion(new) > 0.5).tolist() == [False, False]
    assert (tuned(labels).opinion(new) > 0.5).tolist() == [True, False]


def test_a_few_wrong_labels_do_little_harm():
    probe = [case("We must surely reject this cruel and foolish levy.")]
    wrong = tuned([(f"We should never accept bad law {n}.", Label.FACT) for n in range(3)])

    assert 0.5 < wrong.opinion(probe)[0] < STARTER.opinion(probe)[0]


def test_uncertain_labels_teach_nothing():
    probe = [case("The levy is too high.")]

    assert tuned([("The levy is low.", Label.UNCERTAIN)]).opinion(probe) == STARTER.opinion(probe)


@given(st.lists(st.tuples(st.integers(0, 15), st.integers(0, 25), st.booleans()), max_size=40))
def test_a_document_and_the_copies_of_a_sentence_each_stay_in_one_fold(rows):
    sentences = [(doc, f"SENTENCE {n}!" if loud else f"Sentence {n}.") for doc, n, loud in rows]
    folds = defaultdict(set)
    for (document, number, _), fold in zip(rows, folds_by_document(sentences, 0), strict=True):
        folds["document", document].add(fold)
        folds["text", number].add(fold)

    assert all(len(each) == 1 for each in folds.values())


def test_new_labels_leave_the_old_ones_in_their_folds():
    sentences = [(number, f"Sentence {number}") for number in range(200)]

    assert folds_by_document(sentences, 0)[100:] == folds_by_document(sentences[100:], 0)
    assert len(set(folds_by_document(sentences, 0))) == 10


def test_a_negation_turns_a_word_round():
    assert cues("It is good.")["positive balance"] > 0 > cues("It isn’t good.")["positive balance"]


def test_quoted_words_are_not_the_writers_own():
    found = cues('He called it "a terrible idea".')

    assert found["charged words"] > found["charged words outside quotation marks"] == 0


def test_stored_cues_give_the_same_answers_as_the_text():
    cases = [case("We must act."), case("It rained on Monday."), case("")]
    stored = unpacked(packed(measure([each.tagged for each in cases], wording())))

    chances, polarities = STARTER.from_measures(stored)

    assert chances == pytest.approx(STARTER.opinion(cases))
    assert polarities == STARTER.polarity(cases)


def test_an_explanation_names_the_cues_each_way_and_locates_the_oriented_words():
    text = "🎉 We must reject this cruel levy, she said on Monday."

    why = explain_by_cues("starter", tag(text), STARTER.weights, Label.NEGATIVE)

    assert ("obligation", ("must",)) in [(cue.name, cue.words) for cue in why.for_opinion]
    assert ("reporting verbs", ("said",)) in [(cue.name, cue.words) for cue in why.for_fact]
    assert any("cruel" in cue.words for cue in why.for_polarity)
    assert [text[w.start : w.end] for w in why.oriented if w.score < 0] == ["reject", "cruel"]
