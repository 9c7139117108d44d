"""Every score in Aisle comes from one scorer, so no two places can count differently."""

import pytest

from core.base.errors import Refusal
from core.coding.codebook.labels import Level
from core.coding.codebook.questions import FACT_OR_OPINION
from core.coding.judgments import Answer, Standard
from core.coding.standards.settling import judged_sentences
from core.coding.store.evaluators import ensure_evaluator
from core.coding.store.judgments import add_answer
from core.corpus.documents import Article, ArticleType
from core.corpus.store.documents import add_articles
from core.corpus.store.traits import link_copies
from core.evaluating import ComparisonRequest, compare_models
from core.models.own_predictions import store_imported
from core.models.predictions import Prediction
from core.models.review.browsing import list_sentences
from core.models.review.view import Show, View
from core.models.runs import Model, SawLabels, Task
from core.models.scoring.scorer import Gold, article_gold, sentence_gold
from tests.core.models.review import made_up


def own_model(study, name, labels):
    said = {id: Prediction(label) for id, label in labels.items()}
    store_imported(study, Model(Task.SENTENCES, name, SawLabels.NO), said)


@pytest.fixture
def judged(study):
    made_up.add_text(study)
    made_up.add_judgments(study)
    made_up.predict(study)
    return study


@pytest.mark.parametrize(("level", "wrong"), [(Level.COARSE, 3), (Level.FINE, 5)])
def test_review_and_a_comparison_count_the_same_errors(judged, level, wrong):
    own_model(judged, "truth", {it.id: it.judgments[0].label for it in judged_sentences(judged)})

    errors = list_sentences(judged, View(Show.ERRORS, level=level)).ids
    comparison = compare_models(judged, ComparisonRequest("truth", "tuned", level=level))

    assert len(errors) == wrong
    assert set(comparison.only_first_right) == set(errors)
    assert comparison.test.accuracy.second.value == pytest.approx(1 - wrong / 6)


def test_a_model_that_names_only_groups_has_no_score_at_the_fine_level(judged):
    own_model(judged, "rough", {1: "fact", 2: "opinion", 6: "opinion"})

    with pytest.raises(Refusal, match="No sentence of standard A at the fine level is predicted"):
        compare_models(judged, ComparisonRequest("rough", "tuned", level=Level.FINE))


def test_an_article_and_its_reprints_are_resampled_as_one(study):
    text = made_up.text(*made_up.SENTENCES)
    add_articles(study, [Article(f"wire {n}", text) for n in range(6)])
    link_copies(study)
    for n in range(6):
        add_answer(study, ensure_evaluator(study, "Ann"), 14 * n + 1, Answer("fact"))

    gold = sentence_gold(study, judged_sentences(study), Standard.A, Level.COARSE)
    articles = article_gold(study, dict.fromkeys(range(1, 7), ArticleType.NEWS))

    assert (len(gold.labels), set(gold.clusters.values())) == (6, {1})
    assert gold.score(gold.labels).accuracy.interval is None
    assert set(articles.clusters.values()) == {1}


def test_a_change_that_rests_on_a_few_documents_could_be_chance():
    labels = {id: ("fact", "opinion")[id % 2] for id in range(100)}
    gold = Gold(
        FACT_OR_OPINION, Level.COARSE, ("fact", "opinion"), labels, {id: id for id in labels}
    )

    few, many = (
        gold.change(labels | dict.fromkeys(range(1, 2 * n, 2), "fact"), labels) for n in (5, 12)
    )

    assert few.interval[0] > 0
    assert (few.could_be_chance, many.could_be_chance) == (True, False)
