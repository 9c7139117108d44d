"""A researcher's own classifier, imported predictions and codebook."""

import json

import pytest
from sklearn.metrics import f1_score

from core.base.errors import Refusal
from core.coding.codebook.labels import Coarse, Label, Level, Meaning
from core.coding.judgments import Answer, Standard
from core.coding.store.evaluators import ensure_evaluator
from core.coding.store.judgments import add_answer
from core.corpus.documents import Article
from core.corpus.store.documents import add_articles
from core.evaluating import EvaluationRequest, evaluate, stored_evaluations
from core.exporting import Contents, ExportOptions, export
from core.findings.model_results import evaluation_tables
from core.models import registry
from core.models.own_predictions import store_imported
from core.models.predicting import explain_sentence, predict_opinion, retrain
from core.models.predictions import Prediction
from core.models.registry import ModelSpec
from core.models.review.browsing import list_sentences, view_of
from core.models.review.view import Show, View
from core.models.runs import Model, ModelChoice, SawLabels, Task
from core.models.store.runs import current_run, remove_model
from tests.core.models.conftest import made_up_articles
from tests.core.models.review import made_up
from tests.judged import set_labels, standard_labels

BERT = Model(Task.SENTENCES, "bert", SawLabels.UNKNOWN)
TOPICS = {"tax": "The levy on income rose", "fees": "The fare costs more", "rain": "Clouds came"}


def judge_all(study, labels):
    for id, label in enumerate(labels, 1):
        add_answer(study, ensure_evaluator(study, "Ann"), id, Answer(label))


def results(study, task=Task.SENTENCES):
    """The rows of each table, on standard A."""
    tables = evaluation_tables(evaluate(study, EvaluationRequest(task)))
    return {
        table.key: {row.name: row for row in table.rows if row.cells.get("standard", "a") == "a"}
        for table in tables
    }


def listed(study, view):
    return list(list_sentences(study, view).ids)


def exported(study, contents=Contents.SENTENCES, model=None):
    path = study.path.with_name("out.jsonl")
    export(study, contents, path, ExportOptions(model=model))
    return [json.loads(line)["predicted"] for line in path.read_text("utf-8").splitlines()]


@pytest.fixture
def reviewed(study):
    made_up.add_text(study)
    made_up.add_judgments(study)
    made_up.predict(study)
    return study


@pytest.fixture
def topics(study):
    """A codebook that has nothing to do with opinion, with two of its labels in a group."""
    groups = {"tax": "money", "fees": "money", "rain": ""}
    set_labels(study, [Label(it, it.title(), "", group=groups[it]) for it in TOPICS])
    texts = [f"{text} in year {year}." for year in range(6) for text in TOPICS.values()]
    add_articles(study, [Article(f"a{number}", text) for number, text in enumerate(texts)])
    return study


def test_a_new_classifier_is_one_file_and_one_line(study, monkeypatch):
    line = ModelSpec("loud", Task.SENTENCES, (), "tests.core.models.exclaiming:Exclaiming")
    monkeypatch.setattr(registry, "MODELS", [*registry.MODELS, line])
    add_articles(study, [Article("a", "It opened at nine. What a day! It shut at five!")])
    judge_all(study, ["fact", "positive", "fact"])

    assert predict_opinion(study, "loud").opinions == 2
    assert exported(study) == ["fact", "positive", "positive"]
    row = results(study)["sentences"]["loud"]
    assert row.cells["accuracy"].value == pytest.approx(2 / 3)
    assert listed(study, view_of(row.link)) == listed(study, View(Show.ERRORS)) == [3]
    why = explain_sentence(study, 3)
    assert (why.cues, why.note) == ({}, "loud has no explanation for its predictions.")


def test_an_imported_model_is_scored_as_it_says_and_leads_to_its_errors(reviewed):
    gold = standard_labels(reviewed, Standard.A, Level.FINE)
    said = {1: "fact", 2: "opinion", 3: "uncertain", 5: "positive", 6: "positive", 9: "fact"}
    store_imported(reviewed, BERT, {id: Prediction(label) for id, label in said.items()})

    row = results(reviewed)["sentences"]["bert"]

    assert row.cells["macro_f1"].value == pytest.approx(
        f1_score(list("foffo"), list("fouoo"), labels=["f", "o"], average="macro")
    )
    assert "If it was trained on this study's labels" in row.note
    assert "not scored on the 1 sentence" in row.note
    assert listed(reviewed, view_of(row.link)) == [3, 5]
    assert listed(reviewed, view_of(results(reviewed, Task.POLARITY)["polarity"]["bert"].link)) == [
        6
    ]
    assert "bert has no explanation" in explain_sentence(reviewed, 1, ModelChoice("bert")).note
    assert standard_labels(reviewed, Standard.A, Level.FINE) == gold


def test_models_stand_side_by_side_and_the_main_one_stays(reviewed):
    own = exported(reviewed)
    said = {1: Prediction("opinion", 0.8), 2: Prediction("fact", 0.6)}
    store_imported(reviewed, BERT, said, {1: {"fact": 0.2, "opinion": 0.8}})

    assert exported(reviewed) == own == reviewed.column("SELECT label FROM predictions")
    assert exported(reviewed, model="BERT") == ["opinion", "fact", *[None] * 11]
    assert listed(reviewed, View(model=ModelChoice("bert"), predicted="opinion")) == [1]
    assert listed(reviewed, View(Show.DISPUTED)) == [1]
    run = current_run(reviewed, Task.SENTENCES, "bert")
    stored = "SELECT probabilities FROM sentence_predictions WHERE run_id = ? ORDER BY sentence_id"
    assert (run.classes, run.is_partial) == (("fact", "opinion"), True)
    assert reviewed.column(stored, [run.id]) == ["[200,800]", None]
    with pytest.raises(Refusal, match="Choose from tuned and bert"):
        exported(reviewed, model="gpt")


@pytest.mark.parametrize("name", ["Bayes-1", "majority", "starter-cross-validated"])
def test_an_imported_model_cannot_take_the_name_of_another_row(study, name):
    with pytest.raises(Refusal, match="another name"):
        store_imported(study, Model(Task.SENTENCES, name, SawLabels.NO), {})


def test_imported_articles_are_scored_and_the_results_age_when_they_come_or_go(study):
    add_articles(study, made_up_articles(12))
    model = Model(Task.DOCUMENTS, "gpt", SawLabels.YES)
    results(study, Task.DOCUMENTS)
    store_imported(study, model, {id: Prediction("opinion") for id in (1, 2, 3)})
    assert stored_evaluations(study)[0].is_stale

    row = results(study, Task.DOCUMENTS)["documents"]["gpt"]

    assert (row.cells["count"].value, row.cells["accuracy"].value) == (3, pytest.approx(2 / 3))
    assert listed(study, view_of(row.link)) == [7]
    assert exported(study, Contents.ARTICLES, "gpt")[2:4] == ["opinion", None]
    assert not stored_evaluations(study)[0].is_stale
    remove_model(study, model)
    assert stored_evaluations(study)[0].is_stale


def test_the_word_model_learns_a_codebook_to_which_the_others_do_not_apply(topics):
    with pytest.raises(Refusal, match="two different labels"):
        predict_opinion(topics)
    with pytest.raises(Refusal, match="or choose words"):
        predict_opinion(topics, "tuned")
    judge_all(topics, [*TOPICS] * 5)

    run = retrain(topics)

    assert (run.model, run.opinions, run.scores[0].after) == ("words", None, 1)
    assert exported(topics) == [*TOPICS] * 6
    tables = results(topics)
    assert list(tables["sentences"]) == list(tables["fine"]) == ["majority", "words"]
    assert view_of(tables["fine"]["words"].link).level is Level.FINE
    assert listed(topics, View(predicted="money"))[:3] == [1, 2, 4]
    for sentence in (1, 16):  # one was judged, and one was not
        cues = explain_sentence(topics, sentence).cues
        assert (next(iter(cues)), list(cues)[-1]) == ("money", "tax")
        assert cues["tax"][0].name.strip("“”") in TOPICS["tax"].lower()


def test_predictions_follow_a_renamed_label_and_an_imported_label_cannot_be_dropped(topics):
    store_imported(topics, BERT, {1: Prediction("tax"), 3: Prediction("rain")})
    tax, fees = Label("tax", "Tax", "x"), Label("fees", "Fees", "f")

    with pytest.raises(Refusal, match="rain"):
        set_labels(topics, [tax, fees])
    set_labels(topics, [tax, fees, Label("weather", "Weather", "w")], {"rain": "weather"})

    assert exported(topics)[:3] == ["tax", None, "weather"]
    assert listed(topics, View(predicted="weather")) == [3]


def test_built_in_models_answer_in_the_labels_that_mean_what_they_say(study):
    add_articles(study, made_up_articles(2, is_typed=False))
    predict_opinion(study)
    labels = [
        Label("view", "View", "v", means=Coarse.OPINION),
        Label("news", "News", "w", means=Meaning.FACT),
    ]

    assert "Run the models again" in set_labels(study, labels)[-1]
    assert set(exported(study)) == {None}

    assert predict_opinion(study).opinions == 6
    assert exported(study) == ["view"] * 6 + ["news"] * 6
    assert list(explain_sentence(study, 1).cues) == ["view", "news"]


def test_an_export_withholds_what_review_hides_until_the_round_is_closed(reviewed, tmp_path):
    made_up.await_a_school_sentence(reviewed)

    message = export(reviewed, Contents.SENTENCES, tmp_path / "all.csv")

    assert "withheld for 1 sentence" in message
    assert [id for id, label in enumerate(exported(reviewed), 1) if not label] == [10]
