import json

import pytest

from core.corpus.documents import Article, ArticleType
from core.corpus.store.documents import add_articles
from core.debates.own_scores import add_speaker_model
from core.debates.store.debates import add_debate
from core.models.own_predictions import store_imported
from core.models.predictions import Prediction
from core.models.runs import Model, SawLabels, Task
from core.models.store.runs import current_runs
from core.study.file import Study
from tests.annotator.cli.running import run, run_json
from tests.core.debates.stance.made_up import corpus
from tests.core.models.review import made_up


@pytest.fixture
def judged(study):
    made_up.add_text(study)
    made_up.add_judgments(study)
    return study


def add_model(study, name, labels, task=Task.SENTENCES, saw_labels=SawLabels.NO):
    said = {id: Prediction(label) for id, label in labels.items()}
    store_imported(study, Model(task, name, saw_labels), said)


def test_only_what_both_predicted_counts_and_the_training_answer_is_repeated(judged):
    made_up.predict(judged)
    labels = {1: "opinion", 2: "opinion", 3: "fact", 6: "opinion", 8: "fact"}
    add_model(judged, "bert", labels, saw_labels=SawLabels.YES)

    found = run_json("compare", judged.path, "BERT", "tuned")

    # On sentences 1, 2, 3 and 6, bert has F1 of 2/3 and 4/5, and tuned of 1/2 and 1/2.
    assert found["difference"] == pytest.approx((2 / 3 + 4 / 5) / 2 - 1 / 2)
    assert (found["count"], found["only_first_right"], found["only_second_right"]) == (4, 2, 1)
    assert [row["id"] for row in found["rows"]] == ["ferry:2", "ferry:3", "ferry:1"]
    printed = run("compare", judged.path, "bert", "tuned").stdout
    assert "trained on this study's labels, so its scores are too high" in printed
    assert "With 2 documents, there is too little to tell" in printed


def test_built_in_models_need_not_have_run_and_nothing_is_stored(judged):
    assert run_json("compare", judged.path, "starter", "words")["count"] == 6
    assert current_runs(judged) == []


def test_articles_are_scored_against_their_types(judged):
    add_model(judged, "one", {1: "fact", 2: "opinion", 3: "fact"}, Task.DOCUMENTS)
    add_model(judged, "two", {1: "fact", 2: "fact", 3: "opinion"}, Task.DOCUMENTS)

    found = run_json("compare", judged.path, "one", "two")

    assert found["difference"] == pytest.approx(1 - 1 / 3)
    assert [row["id"] for row in found["rows"]] == ["wind"]


def test_an_imported_model_of_speakers_is_its_scores_and_with_links_their_cut(study):
    recorded = corpus(4)
    for each in recorded:
        add_debate(study, each)
    votes = {(it.debate.key, who): v for it in recorded for who, v in it.ground_truth.votes.items()}
    scores = {key: 2.0 if vote == "support" else -2.0 for key, vote in votes.items()}
    misread = next(iter(scores))
    add_speaker_model(study, "bert", scores | {misread: -scores[misread] / 100})

    found = run_json("compare", study.path, "bert+links", "bert")

    assert (found["measure"], found["count"]) == ("accuracy", len(votes))
    assert found["second_score"] == pytest.approx(1 - 1 / len(votes))
    alone = found["only_first_right"] - found["only_second_right"]
    assert found["difference"] == pytest.approx(alone / len(votes))
    assert run_json("compare", study.path, "bert", "paper")["count"] == len(votes)


def test_names_that_are_not_two_models_of_one_kind_are_refused(judged):
    assert "Models of speakers: tuned and paper" in (
        run("compare", judged.path, "starter", "paper", status=1).stderr
    )
    assert "two different" in run("compare", judged.path, "tuned", "Tuned", status=1).stderr


def test_articles_stay_on_the_split_of_their_latest_evaluation_and_it_is_named(sample):
    def title():
        return run("compare", sample, "tuned", "bayes", "--task", "documents").stdout.split("\n")[0]

    run("evaluate", sample, "documents", "--split", "fixed")
    assert title().endswith("on 16 articles, on the fixed split")
    run("evaluate", sample, "documents", "--split", "folds")
    assert title().endswith("on 60 articles, in folds")

    with Study(sample) as study:
        add_articles(study, [Article("late", "It came late.", type=ArticleType.NEWS)])
    assert title().endswith("on 61 articles, in folds")


def test_rows_that_are_held_back_are_counted(sample):
    done = run("compare", sample, "tuned", "starter", "--json")

    found = json.loads(done.stdout)
    hidden = found["only_first_right"] + found["only_second_right"] - len(found["rows"])
    assert f"leave out {hidden} sentences awaiting a judgment" in done.stderr
