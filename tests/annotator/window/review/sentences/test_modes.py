"""Errors, Compare and Teach."""

import csv

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from core.coding.judgments import Answer, Ruling
from core.coding.standards.settling import rule
from core.coding.store.evaluators import ensure_evaluator
from core.coding.store.judgments import add_answer
from core.corpus.documents import Article
from core.corpus.store.documents import add_articles
from core.models.own_predictions import store_imported
from core.models.predicting import predict_opinion
from core.models.predictions import Prediction
from core.models.review import errors
from core.models.review.errors import error_groups
from core.models.review.view import Show, View
from core.models.runs import Model, SawLabels, Task
from core.models.store.corrections import tag_counts
from core.studies import create_study
from tests.annotator.window.review.sentences.reviewer import (
    choose,
    column,
    listed,
    model,
    settle,
    type_in,
)
from tests.annotator.window.user import cells, click, export, named, press, words_on
from tests.core.models.review import made_up


def click_cell(shell, name, row, column):
    table = named(shell, name)
    middle = table.visualRect(table.model().index(row, column)).center()
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=middle)
    settle(shell)


def run_jobs_here(shell, monkeypatch):
    session = shell.view.session

    def run(_, workflow, *arguments, on_done):
        result = workflow(session.study, *arguments)
        shell.view.page.refresh()
        on_done(result)

    monkeypatch.setattr(session, "run", run)


@pytest.fixture
def wide(shell):
    press(shell, "F3")
    return settle(shell)


def test_each_cell_of_the_matrix_leads_to_its_sentences(wide):
    assert cells(named(wide, "Confusion matrix")) == [["1", "2"], ["1", "2"]]

    click_cell(wide, "Confusion matrix", 1, 1)
    assert listed(wide) == [6, 7]
    press(wide, "Up", "Return")
    assert listed(settle(wide)) == [3, 5]
    press(wide, "Return")
    assert listed(settle(wide)) == [3, 5, 2]


def test_a_group_leads_to_its_errors(shell, monkeypatch):
    monkeypatch.setattr(errors, "FEWEST_SENTENCES", 3)
    press(shell, "Alt+5")
    assert "none is worse than the rest beyond chance" in words_on(settle(shell))
    choose(shell, "Groups by", "by source")
    assert [row[:2] for row in cells(named(shell, "Worst groups"))] == [
        ["Source: Herald", "2 of 3"],
        ["Source: Gazette", "1 of 3"],
    ]

    click_cell(shell, "Worst groups", 0, 0)
    assert listed(shell) == [3, 2]


def test_a_tag_on_one_error_is_counted_and_never_leads_the_worst_groups(shell, monkeypatch):
    press(shell, "T")
    type_in(shell, "price")
    press(shell, "Return")
    monkeypatch.setattr("core.models.review.errors.FEWEST_SENTENCES", 2)

    *others, last = error_groups(shell.view.session.study, View(Show.JUDGED))

    assert (last.group.name, last.errors, last.sentences) == ("price", 1, 1)
    assert others


def test_many_rows_are_tagged_at_once_and_undone_at_once(shell, study):
    press(shell, "T")
    type_in(shell, "price")
    press(shell, "Return", "Ctrl+A", "T")
    type_in(shell, "hard")
    press(shell, "Return")
    assert tag_counts(study) == {"hard": 3, "price": 1}

    press(shell, "Ctrl+Z")
    assert tag_counts(study) == {"price": 1}


def test_the_gold_label_teaches_nothing_and_says_so(shell):
    press(shell, "Down", "1")

    assert "already learns this label" in shell.statusBar().currentMessage()
    assert "out of date" not in words_on(shell)
    press(shell, "Up", "4")
    assert "never changes the gold label" in shell.statusBar().currentMessage()
    assert "out of date" in words_on(shell)


def test_a_second_model_is_listed_beside_the_first_with_the_paired_test(review, study):
    said = {1: Prediction("opinion"), 2: Prediction("opinion"), 3: Prediction("fact")}
    store_imported(study, Model(Task.SENTENCES, "bert", SawLabels.YES), said)
    shell = review(study.path)

    choose(shell, "Second model", "bert")
    assert "macro-F1 0.250 against 0.667 on 3 sentences" in words_on(shell)
    assert "bert: Imported, and trained on this study's labels" in words_on(shell)

    choose(shell, "Show", "Only bert right")
    assert (listed(shell), column(shell, "bert")) == ([3, 2], ["■ Fact", "◆ Opinion"])
    choose(shell, "Show", "Only tuned right")
    assert (listed(shell), column(shell, "tuned")) == ([1], ["■ Fact"])


def test_teaching_keeps_the_search_and_shows_what_moved(wide, study, monkeypatch):
    run_jobs_here(wide, monkeypatch)
    before = dict(study.rows("SELECT sentence_id, label FROM predictions"))
    press(wide, "Ctrl+Shift+T")
    assert set(listed(settle(wide))[:2]) == {10, 13}
    assert sorted(listed(wide)) == [4, 9, 10, 11, 12, 13]
    press(wide, *["Down"] * listed(wide).index(10))

    press(wide, "1", "Ctrl+F")
    type_in(wide, "school")
    press(wide, "Return", "Ctrl+R")

    assert (listed(settle(wide)), named(wide, "Search").text()) == ([9], "school")
    # Before, one of three facts and two of three opinions were found: F1 of 2/5 and 4/7.
    assert "Could be chance: Macro-F1 0.486 →" in words_on(wide)
    assert "On the 6 sentences of standard A" in words_on(wide)
    assert named(wide, "Learning curve")
    after = dict(study.rows("SELECT sentence_id, label FROM predictions"))
    changed = [id for id in before if before[id] != after[id]]
    assert sum(int(row[2]) for row in cells(named(wide, "Moved labels"))) == len(changed)

    named(wide, "Search").clear()
    press(wide, "Ctrl+F", "Return")
    old, new, count = cells(named(settle(wide), "Moved labels"))[0]
    click_cell(wide, "Moved labels", 0, 0)
    assert [column(wide, it) for it in ("Before", "Predicted")] == [
        [old] * int(count),
        [new] * int(count),
    ]


def test_a_standard_that_is_not_predicted_offers_to_predict_it(review, tmp_path, monkeypatch):
    with create_study(tmp_path / "merged.aisle") as study:
        made_up.add_text(study)
        made_up.predict(study)
        add_articles(study, [Article("late", "The pier is a disgrace to the whole town.")])
        add_answer(study, ensure_evaluator(study, "Ann"), 14, Answer("fact"))
        shell = review(study.path)

        assert "has not predicted the 1 sentence of standard A" in words_on(shell)
        assert "0 errors" not in words_on(shell)
        jobs = []
        monkeypatch.setattr(shell.view.session, "run", lambda title, *_, **__: jobs.append(title))
        click(shell, "Predict them")
        assert jobs == ["Retraining"]


def test_an_export_during_another_job_waits_its_turn(shell, answer, tmp_path):
    for name in ("first", "second"):
        answer("file_to_save", tmp_path / f"{name}.csv")
        export(shell, "This list")
    assert "will start when" in shell.statusBar().currentMessage()

    settle(shell)

    with (tmp_path / "second.csv").open(encoding="utf-8-sig", newline="") as file:
        assert len(list(csv.DictReader(file))) == 3
    assert shell.banner.isHidden()


def test_errors_names_its_standard_and_offers_to_follow_a_ruling(shell, study):
    assert "ruling" not in words_on(shell)
    rule(study, 3, Ruling("negative"))
    shell.view.session.changed.emit()

    assert "Standard A differs from 1 ruling." in words_on(settle(shell))
    assert (named(shell, "Standard").currentText(), listed(shell)) == ("Standard A", [3, 5, 2])
    click(shell, "Follow rulings")
    assert (named(settle(shell), "Standard").currentText(), listed(shell)) == (
        "Adjudicated",
        [5, 2],
    )
    assert "ignores" not in words_on(shell)
    choose(shell, "Standard", "Standard A")
    assert listed(shell) == [3, 5, 2]


def test_only_a_group_that_is_really_worse_is_listed_as_worst(review, study):
    texts = [f"The tram number {n} runs along the quay." for n in range(40)]
    articles = [Article(str(n), it, source=("Post", "Star")[n % 2]) for n, it in enumerate(texts)]
    add_articles(study, articles)
    for id in range(14, 54):
        add_answer(study, ensure_evaluator(study, "Ann"), id, Answer("fact"))
    made_up.predict(study, {id: Prediction(("fact", "negative")[id % 2]) for id in range(14, 54)})
    shell = review(study.path)

    press(shell, "Alt+5")

    rows = cells(named(settle(shell), "Worst groups"))
    assert [row[:2] for row in rows] == [["Source: Star", "20 of 20"]]


@pytest.mark.parametrize("ended", ["tuned", "words"])
def test_a_run_that_ends_during_teach_moves_nothing(shell, study, ended):
    press(shell, "Ctrl+Shift+T")
    rows = listed(settle(shell))
    press(shell, "1", "2")

    predict_opinion(study, ended)
    shell.view.session.changed.emit()

    assert (listed(settle(shell)), named(shell, "Sentences").position) == (rows, 2)
    if ended == "words":
        assert model(shell) == "tuned"
        assert column(shell, "Predicted")[2].lower().endswith(made_up.SENTENCES[rows[2]][1])
        click(shell, "Use the main model")
        assert model(shell) == "words"


def test_errors_keeps_its_model_while_in_use_and_otherwise_follows_the_main_one(shell, study):
    predict_opinion(study, "words")
    shell.view.session.changed.emit()
    assert (model(shell), listed(shell)) == ("tuned", [3, 5, 2])

    click(shell, "Use the main model")
    press(settle(shell), "Ctrl+1")
    predict_opinion(study, "starter")
    shell.view.show_page("review")
    assert model(shell) == "starter"
