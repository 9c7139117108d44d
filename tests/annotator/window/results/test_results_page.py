import csv

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QTableView

from annotator.window.widgets import dialogs
from core.coding.codebook.labels import Label, Meaning
from core.coding.rounds.labelling import open_block
from core.evaluating import EvaluationRequest, evaluate, stored_evaluations
from core.models.runs import Task
from core.models.scoring.evaluations import Splitting
from core.models.settings import Settings
from core.study.file import Study
from tests.annotator.window.user import (
    cells,
    click,
    export,
    named,
    pick,
    press,
    visible,
    wait_until_idle,
    words_on,
)
from tests.judged import judged_round, set_labels

TUNED, BASELINE = "Aisle's tuned model", "Baseline (the commonest answer)"
ARTICLES = "Articles: news and business against editorial and letter"


def on_models(open_window, path):
    shell = open_window(path, "results")
    wait_until_idle(shell)
    press(shell, "Ctrl+PgDown")
    return shell


def tabs_of(shell, name):
    tabs = named(shell, name)
    return [tabs.tabText(it) for it in range(tabs.count()) if tabs.isTabVisible(it)]


def table(shell, name):
    QApplication.processEvents()
    return {row[0]: row[1:] for row in cells(named(shell, name))}


def click_row(shell, name, model):
    view = named(shell, name)
    figure = view.model().index(list(table(shell, name)).index(model), 2)
    QTest.mouseClick(
        view.viewport(), Qt.MouseButton.LeftButton, pos=view.visualRect(figure).center()
    )


def test_a_codebook_of_ones_own_has_one_task_and_no_papers(open_window, study):
    set_labels(study, [Label("reporting", "Reporting", "1"), Label("advocacy", "Advocacy", "2")])
    judged_round(study, {"Ann": "1212"})
    shell = on_models(open_window, study.path)
    assert tabs_of(shell, "Results") == ["Findings", "Models"]
    assert words_on(shell).count("Not evaluated yet") == 1

    click(shell, "Evaluate")
    wait_until_idle(shell)

    assert set(table(shell, "Sentences")) == {"Aisle's words model", BASELINE}


def test_the_papers_slow_methods_wait_until_they_are_asked_for(open_window, study):
    judged_round(study, {"Ann": "1313", "Bo": "1311"})
    shell = on_models(open_window, study.path)

    pick(shell, "More for Fact or opinion", "Evaluate This Task")
    wait_until_idle(shell)
    assert TUNED in table(shell, "Fact or opinion")
    press(shell, "Ctrl+PgDown")
    assert tabs_of(shell, "Tasks") == ["Fact or opinion", "Polarity", "Word orientation", "Lexicon"]
    assert "Not evaluated yet" in words_on(shell)
    press(shell, "Ctrl+R")
    wait_until_idle(shell)

    assert table(shell, "Fact or opinion")["Naive Bayes on words"][1] == "–"
    assert "type" in words_on(shell)  # what the paper's classifiers lack here


def test_the_best_model_comes_first_and_leads_to_its_errors(open_window, sample):
    shell = on_models(open_window, sample)

    assert [it.accessibleName() for it in visible(shell, QTableView)] == [
        *("Fact or opinion", "Polarity", "Support or oppose", ARTICLES)
    ]
    on_a = table(shell, "Fact or opinion")
    assert list(on_a) == [TUNED, "Aisle's starter model", BASELINE]
    QTest.keyClick(named(shell, "Standard for Fact or opinion"), Qt.Key.Key_Down)
    assert int(table(shell, "Fact or opinion")[TUNED][0]) < int(on_a[TUNED][0])
    pick(shell, "More for Fact or opinion", "Scores by Class")
    by_class = table(shell, "Fact or opinion, by class")
    assert (set(by_class), by_class[TUNED][0]) == (set(on_a), "Opinion")

    click_row(shell, "Fact or opinion", TUNED)
    assert shell.view.page_name == "review"


def test_old_figures_say_so_in_exports_too_and_only_they_are_evaluated(
    open_window, sample, qtbot, answer, tmp_path
):
    shell = on_models(open_window, sample)
    assert "Out of date" not in words_on(shell)

    with Study(sample) as elsewhere:
        open_block(elsewhere, "You").label(Meaning.FACT)
        before = stored_evaluations(elsewhere)
    qtbot.waitUntil(lambda: "Out of date" in words_on(shell), timeout=30_000)
    for name in ("old.tex", "old.csv"):
        answer("file_to_save", tmp_path / name)
        export(shell, "Fact or opinion")
        wait_until_idle(shell)
    click(shell, "Evaluate")
    wait_until_idle(shell)

    latex = (tmp_path / "old.tex").read_text("utf-8")
    assert ("Out of date" in latex, f"{TUNED} &" in latex) == (True, True)
    best, *_ = csv.DictReader((tmp_path / "old.csv").read_text("utf-8-sig").splitlines())
    assert (best["name"], best["method"], best["out_of_date"][:11]) == (
        *("tuned", TUNED, "Out of date"),
    )
    assert "Out of date" not in words_on(shell)
    with Study(sample) as study:
        kept = [it.evaluation.task for it in stored_evaluations(study) if it in before]
    assert kept == [Task.DOCUMENTS, Task.WORDS, Task.STANCE]


def test_the_papers_have_every_variant_the_published_figures_and_the_lexicon(
    open_window, sample, answer, monkeypatch, tmp_path
):
    shell = on_models(open_window, sample)
    press(shell, "Ctrl+PgDown")

    assert table(shell, "Support or oppose")["+ same-speaker links"][3] == "67.21%"
    assert "not comparable" in words_on(shell)
    assert "bounds, not results" not in words_on(shell)
    pick(shell, "More for Support or oppose", "Diagnostics")
    QApplication.processEvents()
    assert "bounds, not results" in words_on(shell)

    def copy_the_caption(parent, title, verb, *parts):
        heading = parts[-1].itemAt(0).layout()
        heading.itemAt(heading.count() - 1).widget().click()
        return True

    monkeypatch.setattr(dialogs, "form", copy_the_caption)
    answer("file_to_save", tmp_path / "folds.pdf")
    export(shell, "Accuracy under each choice")
    wait_until_idle(shell)
    assert (tmp_path / "folds.pdf").read_bytes().startswith(b"%PDF")
    assert "tuned on each other fold" in QGuiApplication.clipboard().text()

    press(shell, *["Ctrl+Shift+PgDown"] * 2)
    sentences = table(shell, "Fact or opinion")
    assert (len(sentences), sentences["Multiple Bayes + polarity"][3]) == (15, "0.50")

    press(shell, "Ctrl+F")
    QTest.keyClicks(shell.focusWidget(), "ferry")
    assert {row[0] for row in cells(named(shell, "Words"))} >= {"ferry"}
    assert "ferry" in named(shell, "Example sentences").toPlainText()


def test_each_split_keeps_its_seed_its_figures_and_its_errors(open_window, sample):
    with Study(sample) as study:
        evaluate(study, EvaluationRequest(Task.DOCUMENTS, Splitting.FOLDS, Settings(seed=7)))
        evaluate(study, EvaluationRequest(Task.DOCUMENTS, Splitting.FIXED))
    shell = on_models(open_window, sample)
    assert table(shell, ARTICLES)[TUNED][0] == "16"

    pick(shell, f"More for {ARTICLES}", "In folds")
    in_folds = table(shell, ARTICLES)
    assert in_folds[TUNED][0] == "60"
    click_row(shell, ARTICLES, TUNED)
    wait_until_idle(shell)

    assert shell.view.page_name == "review"
    press(shell, "Ctrl+6")
    wait_until_idle(shell)
    assert table(shell, ARTICLES) == in_folds
    with Study(sample) as study:
        *_, latest = (it for it in stored_evaluations(study) if it.evaluation.task == "documents")
    assert (latest.evaluation.split, latest.evaluation.settings["seed"]) == (Splitting.FOLDS, 7)


def test_a_word_list_that_cannot_be_read_is_refused_on_its_card(
    open_window, sample, answer, tmp_path
):
    (tmp_path / "empty.csv").write_text("word,polarity\n")
    answer("files_to_open", [tmp_path / "empty.csv"])
    shell = on_models(open_window, sample)
    press(shell, "Ctrl+PgDown", *["Ctrl+Shift+PgDown"] * 4)

    pick(shell, "More for Orientation of adjectives", "Score on a Word List…")
    wait_until_idle(shell)

    QApplication.processEvents()
    assert "empty.csv" in words_on(shell.view.page)
