import random
from collections import defaultdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from core.coding.codebook.labels import Coarse, Meaning
from core.models.opinion import words
from core.models.opinion.cues import CUES, measure
from core.models.opinion.explanation import explain_by_cues
from core.models.opinion.regression import CueTask, fit
from core.models.opinion.starter import wording
from core.models.opinion.tuned import CueModel
from core.models.scanning import packed, unpacked
from core.models.training_data import folds_by_document
from core.text.tagging import tag
from tests.core.models.opinion.made_up import MadeUpData, examples, fact, to_classify

STARTER = CueModel([], {})


def tuned(pairs):
    data = MadeUpData([], examples(pairs))
    return CueModel(data.examples, data.folds)


def cues(text):
    return dict(zip(CUES, measure([tag(text)], wording())[0].tolist(), strict=True))


def test_the_regression_equals_scikit_learns():
    generator = np.random.default_rng(0)
    values = generator.normal(size=(200, 3))
    is_opinion = values @ [1, -2, 0] + generator.normal(size=200) > 0
    task = CueTask("", (Coarse.FACT, Coarse.OPINION), CUES[:3], is_balanced=False)
    terms = np.column_stack([values, np.zeros(200)])

    weights = fit(task, terms, np.eye(2)[is_opinion.astype(int)], penalty=10)

    oracle = LogisticRegression(C=0.1, fit_intercept=False, tol=1e-8).fit(values, is_opinion)
    assert (weights[:3] @ [-1, 1]) == pytest.approx(oracle.coef_[0], abs=1e-3)


def test_tuned_learns_a_teams_own_convention():
    chooser = random.Random(0)
    quotations = [f"“Plan {n} is a disgrace,” a trader said." for n in range(100)]
    labels = [(text, Meaning.NEGATIVE) for text in quotations]
    labels += [(fact(chooser), Meaning.FACT) for _ in range(100)]
    new = [to_classify("“The levy is a scandal,” one driver said."), to_classify(fact(chooser))]

    assert (STARTER.opinion(new) > 0.5).tolist() == [False, False]
    assert (tuned(labels).opinion(new) > 0.5).tolist() == [True, False]


def test_a_few_wrong_labels_do_little_harm():
    probe = [to_classify("We must surely reject this cruel and foolish levy.")]
    wrong = tuned([(f"We should never accept bad law {n}.", Meaning.FACT) for n in range(3)])

    assert 0.5 < wrong.opinion(probe)[0] < STARTER.opinion(probe)[0]


def test_uncertain_labels_teach_nothing():
    probe = [to_classify("The levy is too high.")]

    assert tuned([("The levy is low.", Meaning.UNCERTAIN)]).opinion(probe) == STARTER.opinion(probe)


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
    cases = [to_classify("We must act."), to_classify("It rained on Monday."), to_classify("")]
    stored = unpacked(packed(measure([each.tagged for each in cases], wording())))

    chances, polarities = STARTER.from_measures(stored)

    assert chances == pytest.approx(STARTER.opinion(cases))
    assert polarities == pytest.approx(STARTER.polarities(cases))


def test_an_explanation_names_the_cues_each_way_and_locates_the_oriented_words():
    text = "🎉 We must reject this cruel levy, she said on Monday."

    why = explain_by_cues(tag(text), STARTER.weights, Meaning.NEGATIVE)

    assert ("obligation", ("must",)) in [(cue.name, cue.words) for cue in why.cues["opinion"]]
    assert ("reporting verbs", ("said",)) in [(cue.name, cue.words) for cue in why.cues["fact"]]
    assert any("cruel" in cue.words for cue in why.cues["negative"])
    assert [text[w.start : w.end] for w in why.oriented if w.score < 0] == ["reject", "cruel"]


@pytest.mark.parametrize(
    "text",
    [
        "It was wrong, and it is hard on the rich.",
        "But it was the worst of it, and the minister said so on Monday.",
        "The criticism focused on a strong rise in 2019.",
    ],
)
def test_reasons_can_be_believed_and_add_up_to_the_prediction(text):
    why = explain_by_cues(tag(text), STARTER.weights, Meaning.FACT)

    fact, opinion = ({it for cue in why.cues[side] for it in cue.words} for side in why.cues)
    assert not fact & {"wrong", "worst", "rich", "hard", *opinion}
    assert not opinion & {"was", "and", "it", "It", "the", "of", "said"}
    [chance] = STARTER.from_measures(measure([tag(text)], wording()))[0]
    against, towards = (sum(cue.weight for cue in cues) for cues in why.cues.values())
    assert towards - against == pytest.approx(np.log(chance / (1 - chance)), abs=0.02)


def test_a_negated_word_is_a_reason_together_with_its_negation():
    why = explain_by_cues(tag("This plan is not good."), STARTER.weights, Meaning.NEGATIVE)

    assert why.cues["negative"][0].words == ("not good",)


@pytest.mark.parametrize(
    ("sentence", "groups"),
    [
        ("The levy falls on {} in the north.", "women men whites blacks immigrants feminists"),
        ("Two {} families moved here.", "black white gay straight young Muslim Christian"),
    ],
)
def test_the_group_that_a_sentence_names_does_not_move_its_prediction(sentence, groups):
    cases = [to_classify(sentence.format(group)) for group in groups.split()]

    assert np.ptp(STARTER.opinion(cases)) == np.ptp(STARTER.polarities(cases), axis=0).max() == 0


def test_a_publishers_notices_have_no_weight():
    assert not {"cnnopinion", "newsletters", "inbox", "subscribe", "columnist"} & wording().keys()


def test_words_keeps_the_terms_and_idf_that_scikit_learn_does(monkeypatch):
    monkeypatch.setattr(words, "MOST_FEATURES", 12)
    texts = [f"Pier {n % 5} took {n % 3} boats on day {n}." for n in range(20)]
    data = MadeUpData([], examples(zip(texts, ["fact", "negative"] * 10, strict=True)))
    theirs = TfidfVectorizer(analyzer=words._terms, max_features=12).fit(texts)

    learned = words.WordClassifier(data).learned()

    idf = {term: row[0] for term, row in learned.items() if term[0] != "(" or "intercept" in term}
    expected = zip(theirs.get_feature_names_out(), theirs.idf_, strict=True)
    assert idf == pytest.approx(dict(expected), abs=0.001)
