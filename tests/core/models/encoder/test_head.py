import pytest
from sklearn.linear_model import LogisticRegression

from core.coding.codebook.labels import Coarse, Label, Meaning
from core.coding.codebook.questions import DEFAULT_QUESTION, FACT_OR_OPINION, Question
from core.models.encoder import classifier
from core.models.encoder.classifier import classes_for, fit_head
from core.models.encoder.shipped import shipped_meanings, standard_scores
from tests.core.models.encoder.stand_in import bags_of_words

TOPICS = Question(tuple(Label(it, it, it[0]) for it in ("ferry", "tram", "school")))
NEW = bags_of_words([f"new {number}" for number in range(20)])


def fitted(question, pairs=()):
    labels = [(label,) for _, label in pairs]
    classes = classes_for(question, {label for _, label in pairs})
    return classes, fit_head(question, classes, bags_of_words([t for t, _ in pairs]), labels)


def said(classes, fit, *texts):
    return [classes[at] for at in fit.probabilities(bags_of_words(texts)).argmax(axis=1)]


def test_without_labels_it_says_what_the_shipped_heads_say():
    shipped = shipped_meanings(NEW)

    assert fitted(DEFAULT_QUESTION)[1].probabilities(NEW) == pytest.approx(shipped, abs=1e-9)
    assert fitted(FACT_OR_OPINION)[1].probabilities(NEW)[:, 0] == pytest.approx(shipped[:, 0])


@pytest.mark.parametrize("label", ["opinion", "undetermined", "mixed"])
def test_an_opinion_without_a_polarity_moves_no_polarity(label):
    classes, fit = fitted(DEFAULT_QUESTION, [(f"new {number}", label) for number in range(25)])

    before, after = shipped_meanings(NEW)[:, 1:], fit.probabilities(NEW)[:, 1:]

    assert classes == ("fact", "positive", "negative", "neutral")
    assert (after.sum(axis=1) > before.sum(axis=1)).all()
    assert after.T / after.sum(axis=1) == pytest.approx(before.T / before.sum(axis=1), abs=1e-6)


def test_it_learns_labels_without_meanings_and_never_gives_one_that_it_was_not_taught():
    pairs = [(f"{topic} {number}", topic) for topic in ("ferry", "tram") for number in range(5)]
    classes, fit = fitted(TOPICS, pairs)

    assert said(classes, fit, "a ferry", "a tram") == ["ferry", "tram"]
    assert fit.probabilities(NEW)[:, classes.index("school")].max() < 1e-6


def test_without_meanings_it_equals_scikit_learns_regression(monkeypatch):
    monkeypatch.setattr(classifier, "INTERCEPT_PENALTY", 0)
    pairs = [(f"{topic} {number}", topic) for topic in ("ferry", "tram") for number in range(20)]
    terms = standard_scores(bags_of_words([text for text, _ in pairs]))

    oracle = LogisticRegression(C=0.003, tol=1e-8).fit(terms, [label for _, label in pairs])

    found = fitted(Question(TOPICS.labels[:2]), pairs)[1].probabilities(NEW)
    assert found == pytest.approx(oracle.predict_proba(standard_scores(NEW)), abs=0.002)


def test_a_group_stands_for_its_labels_until_the_study_tells_them_apart():
    kinds = [Label(it, it, it[0], group="view", means=Coarse.OPINION) for it in ("plea", "jibe")]
    question = Question((Label("report", "Report", "r", means=Meaning.FACT), *kinds))
    pairs = [(f"{kind} {number}", kind) for kind in ("plea", "jibe") for number in range(10)]

    assert fitted(question)[0] == ("report", "view")
    assert said(*fitted(question, pairs), "plea", "jibe") == ["plea", "jibe"]


def test_without_shipped_heads_a_group_is_no_likelier_for_having_more_labels():
    labels = [("fact",), ("opinion",)]
    classes = classes_for(DEFAULT_QUESTION, {"fact", "opinion"})

    fit = fit_head(DEFAULT_QUESTION, classes, NEW[[0, 0]], labels, is_adapted=False)

    assert fit.probabilities(NEW)[:, classes.index("fact")] == pytest.approx(0.5)
