"""The encoder's runs, on a stand-in for its transformer."""

import pytest

from core.base.errors import Cancelled, MissingData
from core.coding.codebook.labels import Label
from core.corpus.store.documents import add_articles, inventory
from core.exporting import Contents, export
from core.models import fitting, predicting
from core.models.encoder import shipped
from core.models.listing import run_progress
from core.models.predicting import (
    explain_sentence,
    predict_more,
    predict_opinion,
    predict_rest,
    retrain,
)
from core.models.runs import Task
from core.models.scoring.replacement import replacement_tests
from core.models.scoring.sentences import evaluate_polarity, evaluate_sentences
from core.models.store.corrections import add_correction
from core.models.store.predictions import covered_sentences
from core.models.store.runs import current_run
from tests.core.models.conftest import made_up_articles
from tests.core.models.encoder.stand_in import stand_in
from tests.judged import set_labels

SENTENCES = 60


@pytest.fixture
def read(monkeypatch):
    monkeypatch.setattr(fitting, "FIRST_FEW", 3)
    monkeypatch.setattr(predicting, "PREDICTED_AT_ONCE", 10)
    return stand_in(monkeypatch)


@pytest.fixture
def judged(study, judge):
    add_articles(study, made_up_articles(10, is_typed=False))
    return judge(study)


def covered(study):
    return set(covered_sentences(study, current_run(study, Task.SENTENCES)))


def predictions(study):
    return [
        tuple(row) for row in study.rows("SELECT sentence_id, label, confidence FROM predictions")
    ]


def test_judged_sentences_come_first_and_then_those_that_are_asked_for(study, judged, read):
    predict_opinion(study, "encoder")

    assert covered(study) == {*judged, 1, 2, 3}
    assert predict_more(study, [59, 1, 57]) == [57, 59]
    assert run_progress(study).predicted == len(read) == 19


def test_a_run_in_parts_ends_as_one_made_at_once_and_a_retrain_reads_nothing(study, judged, read):
    predict_opinion(study, "tuned")
    before = dict(row[:2] for row in predictions(study))
    whole = predict_rest(study, predict_opinion(study, "encoder"))
    in_parts = predictions(study)

    again = retrain(study)

    assert (whole.sentences, whole.articles, len(read)) == (SENTENCES, 10, SENTENCES)
    assert whole.changed == sum(before[id] != label for id, label, _ in in_parts) > 0
    assert (again.model, again.opinions, again.changed) == ("encoder", whole.opinions, 0)
    assert predictions(study) == in_parts
    assert run_progress(study) is None


def test_a_stopped_run_keeps_its_predictions_and_reads_nothing_twice(study, judged, read):
    def stop(stage, done, total):
        if done > 30:
            raise Cancelled

    with pytest.raises(Cancelled):
        predict_rest(study, predict_opinion(study, "encoder"), stop)
    so_far = covered(study)
    resumed = predict_opinion(study, "encoder")

    assert 30 < len(so_far) == resumed.sentences < SENTENCES
    assert predict_rest(study, resumed).sentences == len(read) == SENTENCES


def test_it_learns_a_studys_own_labels_and_goes_on_after_one_is_renamed(study, judge, read):
    money, plea = Label("money", "Money", "m"), Label("plea", "Plea", "p")
    set_labels(study, [money, plea])
    add_articles(study, made_up_articles(10, is_typed=False))
    with pytest.raises(MissingData, match="two different labels"):
        predict_opinion(study, "encoder")
    judge(study, label=lambda text: "money" if "dollars" in text else "plea")

    begun = predict_opinion(study, "encoder")
    set_labels(study, [money, Label("appeal", "Appeal", "a")], {"plea": "appeal"})
    predict_rest(study, begun)

    assert [label for _, label, _ in predictions(study)] == (["appeal"] * 6 + ["money"] * 6) * 5
    assert list(explain_sentence(study, 5).cues) == ["appeal", "money"]


def test_articles_are_not_called_by_a_part_of_their_sentences(study, judged, read):
    assert predict_opinion(study, "encoder").articles == 0


def test_another_adapters_vectors_and_heads_are_never_used(study, judged, read, monkeypatch):
    predict_opinion(study, "encoder")
    read_again = stand_in(monkeypatch, edition="later")

    assert "Retrain" in explain_sentence(study, 1).note
    with pytest.raises(MissingData, match="Retrain"):
        predict_more(study)
    retrain(study)
    assert sorted(read_again) == sorted(read)


def test_it_is_evaluated_once_it_has_run_and_not_on_what_it_was_fitted_on(
    study, judged, read, monkeypatch
):
    def rows(evaluation):
        return [each for each in evaluation.measurements if each.name == "encoder"]

    assert rows(evaluate_sentences(study)) == read == []
    monkeypatch.setattr(shipped, "was_fitted_on", lambda text: text.startswith("Officials"))
    run = predict_opinion(study, "encoder")

    assert run.scores[0].sentences == 8
    assert rows(evaluate_sentences(study))[0].figures["fitted"].value == 8
    assert rows(evaluate_polarity(study))


def test_why_names_words_of_the_sentence_for_each_side(study, judge, read):
    add_articles(study, made_up_articles(30))
    judge(study, documents=range(1, 29))
    predict_rest(study, predict_opinion(study, "encoder"))

    why = explain_sentence(study, 1)

    words = study.value("SELECT text FROM sentences WHERE id = 1")
    assert {"fact", "opinion"} <= why.cues.keys()
    assert all(cue.name.strip("“”") in words for cues in why.cues.values() for cue in cues)


@pytest.mark.parametrize("model", ["encoder", "multilingual"])
def test_what_is_lacking_is_named_before_anything_is_read(study, judged, model):
    with pytest.raises(MissingData, match=f"aisle fetch {model}"):
        predict_opinion(study, model)
    assert current_run(study, Task.WORDS) is None


def test_an_export_says_that_the_run_is_unfinished(study, judged, read, tmp_path):
    run = predict_opinion(study, "encoder")
    early = export(study, Contents.SENTENCES, tmp_path / "early.csv")
    predict_rest(study, run)

    assert "encoder has predicted only 17 sentences so far" in early
    assert "only" not in export(study, Contents.SENTENCES, tmp_path / "late.csv")


def test_the_replacement_test_leaves_out_what_it_was_fitted_on(
    study, judged, judge, read, monkeypatch
):
    judge(study, "Bo")
    predict_opinion(study, "encoder")
    assert replacement_tests(study, ["encoder"])[0].with_people is not None

    monkeypatch.setattr(shipped, "was_fitted_on", lambda text: True)

    assert replacement_tests(study, ["encoder"])[0].with_people is None


def test_a_label_given_while_the_model_trains_makes_its_run_stale(study, judged, read):
    def teach(stage, done, total):
        if stage == "Training encoder" and not inventory(study).corrections:
            add_correction(study, SENTENCES, "fact")

    predict_opinion(study, "encoder", progress=teach)

    assert current_run(study, Task.SENTENCES).is_stale
