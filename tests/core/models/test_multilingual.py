"""`multilingual` in a Dutch study, and the choice of the best model, on a tiny made-up model."""

import random

import pytest
from sklearn.metrics import f1_score

from core.coding.codebook.labels import Label
from core.corpus.documents import Article
from core.corpus.store.documents import add_articles
from core.models import fitting
from core.models.choosing import BEST, compared_specs, worth_fetching
from core.models.encoder.base import ENCODER, MULTILINGUAL
from core.models.predicting import explain_sentence, predict_opinion, predict_rest
from core.models.runs import Task
from core.models.scoring.scorer import scorable_labels
from core.models.store.runs import current_run
from core.models.store.tallies import stored_probabilities
from core.predicting import predict
from tests.core.models.conftest import made_up_articles
from tests.core.models.encoder.stand_in import TOPICS, dutch_study, stand_in, tiny_model, topic_of
from tests.judged import set_labels

JUDGED = range(1, 41)


def said(study, ids=range(1, 61)):
    return scorable_labels(study, current_run(study, Task.SENTENCES), ids)


@pytest.fixture
def dutch(study, tmp_path):
    """The texts of 60 headlines by their ids, with no judgments yet."""
    texts = dutch_study(study, tmp_path)
    tiny_model(MULTILINGUAL, " ".join(texts.values()).split())
    return texts


def test_it_goes_on_through_another_language_and_says_why(study, dutch, judge, monkeypatch):
    monkeypatch.setattr(fitting, "FIRST_FEW", 1)
    judge(study, documents=JUDGED, label=topic_of)

    begun = predict_opinion(study, "multilingual")
    assert (begun.sentences, begun.learned_from, begun.notes) == (40, 40, ())
    assert explain_sentence(study, 60).note == "This article has no prediction yet."
    predict_rest(study, begun)

    assert said(study) == {id: topic_of(text) for id, text in dutch.items()}
    for id in (1, 60):
        topic = topic_of(dutch[id])
        assert explain_sentence(study, id).cues[topic][0].name == f"“{topic}”"


def test_a_long_article_is_labelled_and_explained_by_its_end(study, dutch, judge):
    filler = " ".join(text.replace(topic_of(text), "") for text in dutch.values())
    add_articles(study, [Article(it, f"{filler} Slot " + f"{it} " * 79) for it in TOPICS])
    judge(study, documents=JUDGED, label=topic_of)

    predict_opinion(study, "multilingual")

    assert tuple(said(study, [61, 62]).values()) == TOPICS
    assert "“Slot werk werk" in explain_sentence(study, 62).note


def test_no_stored_prediction_of_a_judged_item_knows_its_label(study, dutch, judge):
    """Shares are corrected with them, so a run must keep them to its end."""

    def stored():
        predict_rest(study, predict_opinion(study, "multilingual"))
        return stored_probabilities(study, current_run(study, Task.SENTENCES), [1, 60])

    judge(study, documents=JUDGED, label=topic_of)
    before = stored()
    other = TOPICS[topic_of(dutch[1]) == TOPICS[0]]
    judge(study, "Bo", documents=[1], label=lambda _: other)
    after = stored()

    assert list(after[1]) == list(before[1])
    assert list(after[60]) != list(before[60])


def test_the_best_model_is_the_one_that_scores_best_when_held_out(study, dutch, judge):
    chance = random.Random(1)
    truth = {
        text: topic_of(text) if chance.random() < 0.7 else chance.choice(TOPICS)
        for text in dutch.values()
    }
    judge(study, documents=JUDGED, label=truth.get)
    scores = {}
    for name in ("multilingual", "words"):
        predict_opinion(study, name)
        labels = said(study, JUDGED)
        gold = [truth[dutch[id]] for id in labels]
        scores[name] = f1_score(gold, list(labels.values()), average="macro")
    best, worst = sorted(scores, key=scores.get, reverse=True)

    found = predict(study, sentence_model=BEST)

    assert found.opinion.model == best
    assert found.notes == (
        f"{best} did best on 40 judged articles, held out: macro-F1 {scores[best]:.2f}, "
        f"against {scores[worst]:.2f} for {worst}.",
    )


@pytest.mark.parametrize(("judged", "best"), [(JUDGED, "words"), (range(1, 21), "multilingual")])
def test_an_encoder_that_learns_nothing_loses_once_there_is_enough_to_score(
    study, dutch, judge, judged, best
):
    tiny_model(MULTILINGUAL, [])
    judge(study, documents=judged, label=topic_of)

    assert predict(study, sentence_model=BEST).opinion.model == best


def test_a_damaged_encoder_is_passed_over_and_named(study, dutch, judge):
    judge(study, documents=JUDGED, label=topic_of)
    (MULTILINGUAL.folder / "model.safetensors").write_text("damaged")

    found = predict(study, sentence_model=BEST)

    assert found.opinion.model == "words"
    assert "multilingual can't be loaded" in found.notes[0]


def test_without_a_download_all_is_as_usual(study, judge, tmp_path):
    dutch_study(study, tmp_path)
    assert worth_fetching(study) == []
    judge(study, documents=JUDGED, label=topic_of)

    found = predict(study, sentence_model=BEST)

    assert worth_fetching(study) == [MULTILINGUAL]
    assert (found.opinion.model, found.notes) == ("words", ())
    assert [spec.name for spec in compared_specs(study, Task.SENTENCES)] == ["words"]


def test_english_is_offered_encoder_and_with_a_codebook_of_its_own_both(study, judge):
    add_articles(study, made_up_articles(4))
    assert worth_fetching(study) == [ENCODER]

    set_labels(study, [Label(it, it, it[0]) for it in TOPICS])
    judge(study, documents=[1], label=lambda _: TOPICS[0])

    assert worth_fetching(study) == [MULTILINGUAL, ENCODER]


def test_each_encoder_keeps_its_own_vectors(study, judge, monkeypatch):
    read = stand_in(monkeypatch)
    add_articles(study, made_up_articles(10, is_typed=False))
    judge(study)

    for name in ("encoder", "multilingual", "encoder", "multilingual"):
        predict_opinion(study, name)

    assert len(read) == 2 * 60
