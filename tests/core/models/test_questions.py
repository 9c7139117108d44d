"""Models of scales, sets and filtered questions, and that one question's never touch another's."""

import csv
import random

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, f1_score, precision_recall_fscore_support
from sklearn.preprocessing import MultiLabelBinarizer

from core.base.errors import Refusal
from core.base.progress import silent
from core.coding.agreement.replacement import Panel
from core.coding.judgments import Answer
from core.coding.store.codebook import about, load_question
from core.coding.store.evaluators import ensure_evaluator
from core.coding.store.judgments import add_answer, current_judgments
from core.corpus.documents import Article, Unit
from core.corpus.store.documents import add_articles
from core.evaluating import (
    ComparisonRequest,
    EvaluationRequest,
    applicable_tasks,
    compare_models,
    evaluate,
)
from core.exporting import Contents, export
from core.findings.model_results import evaluation_tables
from core.importing import set_unit_and_language
from core.models import fitting
from core.models.listing import any_progress
from core.models.opinion.regression import regress_each_label
from core.models.predicting import explain_sentence, predict_more, predict_opinion
from core.models.review.browsing import list_sentences
from core.models.review.correcting import Reviewer
from core.models.review.teaching import retrain_model
from core.models.review.view import Cell, Show, View
from core.models.runs import ModelChoice, Task
from core.models.scoring.evaluations import Subject
from core.models.settings import DEFAULTS, Settings
from core.models.store.predictions import predicted_labels
from core.models.store.runs import current_run, current_runs
from core.models.store.tallies import stored_probabilities
from core.models.study_data import StudyTrainingData
from core.own_models import add_model
from core.predicting import predict_every_question
from core.tables.writing import write_table
from tests.annotator.cli.running import run
from tests.core.models.encoder.stand_in import stand_in
from tests.judged import DESIGN, set_design

FRAMES = ("jobs", "prices", "tax")
TONES = {"-1": "gloom", "0": "steady", "1": "cheer", "9": "murky"}
JUDGED, IRRELEVANT, UNJUDGED = range(1, 65), range(65, 73), range(73, 81)


def frames_of(id):
    return ";".join(label for at, label in enumerate(FRAMES) if id >> at & 1) or "none"


def tone_of(id):
    return list(TONES)[id // 8 % 4]


def answer(study, question, id, label, evaluator="Ann"):
    add_answer(about(study, question), ensure_evaluator(study, evaluator), id, Answer(label))


def add_design(study, language="en"):
    """Articles whose words give their answers away."""
    set_unit_and_language(study, Unit.DOCUMENT, language)
    set_design(study)
    texts = {id: f"{TONES[tone_of(id)]} {frames_of(id).replace(';', ' ')}" for id in range(1, 81)}
    texts |= dict.fromkeys(IRRELEVANT, "football match")
    add_articles(
        study, [Article(f"a{id}", text.replace(" ", f" w{id} ")) for id, text in texts.items()]
    )
    with study.transaction():
        for id in JUDGED:
            answer(study, "relevant", id, "yes")
            answer(study, "tone", id, tone_of(id))
            answer(study, "frames", id, frames_of(id))
        for id in IRRELEVANT:
            answer(study, "relevant", id, "no")
    return study


@pytest.fixture
def frames(study):
    return about(add_design(study), "frames")


def said(study, ids, model=None):
    return predicted_labels(study, current_run(study, Task.SENTENCES, model), ids)


def add(study, name, header, rows):
    path = study.path.with_name(f"{name}.csv")
    write_table(path, header, rows)
    return add_model(study, path, name)


def noisy(study, name, seed):
    draw = random.Random(seed)
    labels = {id: frames_of(id ^ draw.choice([0, 0, 1, 2, 6])) for id in JUDGED}
    add(study, name, ["id", "frames"], [(f"a{id}", label) for id, label in labels.items()])
    return labels


def as_matrix(labels):
    sets = [set(each.split(";")) - {"none"} for each in labels]
    return MultiLabelBinarizer(classes=FRAMES).fit_transform(sets)


def test_each_label_is_learned_as_scikit_learn_would(frames):
    terms = np.random.default_rng(0).normal(size=(40, 5))
    labels = [frames_of(id * id % 7) for id in range(40)]
    weights = regress_each_label(
        terms, load_question(frames), [[each] for each in labels], np.array([0.5])
    )
    for column, is_there in enumerate(as_matrix(labels).T):
        sizes = np.bincount(is_there) + 5
        theirs = LogisticRegression(
            fit_intercept=False, class_weight=dict(enumerate(sizes.mean() / sizes))
        )
        assert weights[:, column] == pytest.approx(theirs.fit(terms, is_there).coef_[0], abs=0.02)


def test_words_predicts_and_explains_sets(frames):
    assert "only if “About the economy?” is" in predict_opinion(frames).notes[0]
    found = current_run(frames, Task.SENTENCES)
    assert found.classes == FRAMES
    assert said(frames, UNJUDGED) == {id: frames_of(id) for id in UNJUDGED}
    assert min(stored_probabilities(frames, found, [79])[79]) > 500
    for id in (3, 75):  # with and without a judgment
        cues = explain_sentence(frames, id).cues
        assert [cues[label][0].name for label in FRAMES[:2]] == ["“jobs”", "“prices”"]
    with pytest.raises(Refusal, match="tuned gives one label"):
        predict_opinion(frames, "tuned")


@pytest.mark.parametrize("model", ["encoder", "multilingual"])
def test_an_encoder_goes_on_with_the_sets_of_a_later_question(frames, monkeypatch, model):
    stand_in(monkeypatch)
    monkeypatch.setattr(fitting, "FIRST_FEW", 1)
    predict_opinion(frames, model)
    assert any_progress(about(frames, "relevant")).question.name == "frames"
    while predict_more(frames):
        pass
    assert any_progress(frames) is None
    assert said(frames, UNJUDGED) == {id: frames_of(id) for id in UNJUDGED}
    assert explain_sentence(frames, 73).cues["jobs"][0].name == "“jobs”"


def test_sets_are_scored_and_compared_as_by_scikit_learn(frames):
    truth = as_matrix(map(frames_of, JUDGED))
    one, other = (as_matrix(noisy(frames, *each).values()) for each in [("one", 1), ("other", 2)])
    evaluation = evaluate(frames, EvaluationRequest(Task.SENTENCES))
    model, *by_class = (
        each
        for subject in (Subject.MODEL, Subject.CLASS)
        for each in evaluation.of(subject, standard="a")
        if each.name == "one"
    )
    assert model.value("macro_f1") == pytest.approx(f1_score(truth, one, average="macro"))
    assert model.value("accuracy") == pytest.approx(accuracy_score(truth, one))
    figures = [[it.value(key) for it in by_class] for key in ("precision", "recall", "f1", "count")]
    assert np.allclose(figures, precision_recall_fscore_support(truth, one))
    table = evaluation_tables(evaluation)[0]
    assert table.title == "Articles (frames)"
    assert "whole set is right" in table.note

    test = compare_models(frames, ComparisonRequest("one", "other")).test
    assert test.macro_f1.second.value == pytest.approx(f1_score(truth, other, average="macro"))
    assert test.accuracy.second.value == pytest.approx(accuracy_score(truth, other))


def test_review_lists_what_was_missed_and_added(frames):
    labels, model = noisy(frames, "one", 1), ModelChoice()

    def listed(*arguments, **filters):
        return sorted(list_sentences(frames, View(*arguments, model=model, **filters)).ids)

    missed = [id for id in JUDGED if "tax" in frames_of(id) and "tax" not in labels[id]]
    assert listed(Show.ERRORS) == [id for id in JUDGED if labels[id] != frames_of(id)]
    assert listed(Show.ERRORS, cell=Cell("tax", "")) == missed != []
    assert list_sentences(frames, View()).confusion[Cell("tax", "")] == len(missed)
    assert listed(predicted="prices") == [id for id in JUDGED if "prices" in labels[id]]
    others = noisy(frames, "other", 2)
    assert listed(Show.DISPUTED) == [id for id in JUDGED if labels[id] != others[id]]


def test_a_models_sets_are_read_from_cells_or_probabilities(frames):
    rows = [("a1", "yes", "Tax; JOBS"), ("a2:1", "yes", "none"), ("a3", "no", "NA")]
    added = add(frames, "cells", ["id", "relevant", "frames"], rows)
    assert added.summary == "Predictions for 2 articles. 1 row had no prediction."
    assert said(frames, JUDGED, "cells") == {1: "jobs;tax", 2: "none"}
    found = current_run(frames, Task.SENTENCES, "cells")
    assert stored_probabilities(frames, found, [1, 2]) == {1: [1000, 0, 1000], 2: [0, 0, 0]}

    header = ["id", "p_tax", "p_jobs"]
    add(frames, "chances", header, [("a1", 0.9, 0.8), ("a2", 0.1, 0.4)])
    assert said(frames, JUDGED, "chances") == {1: "jobs;tax", 2: "none"}
    found = current_run(frames, Task.SENTENCES, "chances")
    assert stored_probabilities(frames, found, [1]) == {1: [800, 0, 900]}
    with pytest.raises(Refusal, match="Is that column the truth"):
        add(frames, "truth", [*header, "frames"], [("a1", 0.9, 0.8, "tax")])
    with pytest.raises(Refusal, match="unknown labels: “wages"):
        add(frames, "unknown", ["id", "label"], [("a1", "tax;wages")])

    set_design(frames, DESIGN.replace("tax,Tax", "levy,Levy"), {"tax": "levy"})
    assert said(frames, [1], "cells") == {1: "jobs;levy"}


def test_only_answers_on_the_scale_to_a_question_that_was_asked_are_learned(frames):
    tone = about(frames, "tone")
    Reviewer(tone).correct(IRRELEVANT[0], "1")
    on_scale = [id for id in JUDGED if tone_of(id) != "9"]
    assert [it.sentence.id for it in StudyTrainingData(tone, DEFAULTS, silent).examples] == on_scale
    predict_opinion(tone)
    assert current_run(tone, Task.SENTENCES).classes == ("-1", "0", "1")
    table = evaluation_tables(evaluate(tone, EvaluationRequest(Task.SENTENCES)))[0]
    assert [row.cells["count"].value for row in table.rows] == [48, 48]
    assert "leaves out 16 articles as off the scale" in table.note
    assert sorted(list_sentences(tone, View(Show.TEACH)).ids) == list(UNJUDGED)


def test_teaching_and_judging_one_question_leave_the_others_alone(frames):
    first, tone = about(frames, "relevant"), about(frames, "tone")
    predict_opinion(first, settings=Settings(seed=3))
    predict_opinion(tone)
    before = current_runs(first), current_runs(tone)
    Reviewer(frames).correct(73, "tax;jobs")
    answer(frames, "frames", 1, "tax")
    assert retrain_model(frames).model == "words"
    assert (current_runs(first), current_runs(tone)) == before
    assert not any(each.is_stale for each in current_runs(frames))

    paths = [frames.path.with_name(f"{name}.csv") for name in "ab"]
    assert "answers for every article" in export(frames, Contents.CORRECTIONS, paths[0])
    export(tone, Contents.CORRECTIONS, paths[1])
    written = [list(csv.DictReader(it.read_text("utf-8-sig").splitlines())) for it in paths]
    assert [[row["corrected"] for row in rows] for rows in written] == [["jobs;tax"], []]

    answer(frames, "relevant", 2, "no")
    assert current_run(tone, Task.SENTENCES).is_stale


def test_every_question_that_can_be_learned_is_run(frames):
    set_design(frames, f"{DESIGN}new,single,,,a,A,\nnew,,,,b,B,\n")
    assert "For “tone”, “frames” or “new”, add --question" in run("predict", frames.path).stderr
    assert current_run(frames, Task.SENTENCES) is None
    assert predict_every_question(frames)[0].startswith("“new” was not predicted.")
    assert said(frames, [73]) | said(about(frames, "tone"), [74]) == {73: "jobs", 74: "0"}


def test_each_question_has_a_contest_of_its_own(frames, monkeypatch):
    stand_in(monkeypatch)

    notes = predict_every_question(frames, sentence_model="best")

    for name in ("relevant", "tone", "frames"):
        winner = current_run(about(frames, name), Task.SENTENCES).model.name
        assert any(each.startswith(f"“{name}”: {winner} did best on") for each in notes)


@pytest.mark.parametrize(("unit", "language"), [(Unit.SENTENCE, "nl"), (Unit.PARAGRAPH, "en")])
def test_models_of_english_sentences_are_not_listed_elsewhere(study, unit, language):
    set_unit_and_language(study, unit, language)
    add_articles(study, [Article(f"a{n}", f"{['Goed', 'Slecht'][n % 2]} {n}") for n in range(20)])
    for id in range(1, 21):
        answer(study, None, id, ["negative", "positive"][id % 2])
    tables = evaluation_tables(evaluate(study, EvaluationRequest(Task.SENTENCES)))
    of_any_length = {"starter", "tuned"} if language == "en" else set()
    assert {it.name for table in tables for it in table.rows} == {
        "majority",
        "words",
        *of_any_length,
    }
    assert "fine" in [table.key for table in tables]  # in place of Polarity
    assert applicable_tasks(study) - {Task.DOCUMENTS} == {Task.SENTENCES}
    with pytest.raises(Refusal, match="for English sentences"):
        evaluate(study, EvaluationRequest(Task.POLARITY))


def test_a_model_cannot_replace_people_whose_sets_overlap_but_never_match(frames):
    for id in JUDGED:
        answer(frames, "frames", id, "jobs")
        answer(frames, "frames", id, "jobs;prices", "Bob")
    panel = Panel(current_judgments(frames), load_question(frames))
    found = panel.test("model", dict.fromkeys(JUDGED, "tax"), 0.15)
    assert (found.among_people, found.with_people) == (0.5, 0)
    assert [each.is_won for each in found.contests] == [False, False]
