from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton, QTableView

from core.coding.codebook.labels import Label, Meaning
from core.coding.rounds.labelling import open_block
from core.evaluating import EvaluationRequest, evaluate
from core.models.runs import Task
from core.models.scoring.evaluations import Splitting
from core.models.settings import Settings
from core.study.file import Study
from tests.annotator.window.user import (
    cells,
    click,
    named,
    press,
    visible,
    wait_until_idle,
    words_on,
)
from tests.judged import judged_round, set_labels


def on_first_task(open_window, path):
    shell = open_window(path, "results")
    press(shell, "Ctrl+PgDown")
    return shell


def test_a_task_is_evaluated_from_its_empty_page(open_window, study):
    judged_round(study, {"Ann": "1313", "Bo": "1311"})
    shell = on_first_task(open_window, study.path)
    assert "Not evaluated yet" in words_on(shell)

    click(shell, "Evaluate now")
    wait_until_idle(shell)

    assert "starter" in [row[0] for row in cells(visible(shell, QTableView)[0])]
    assert "type" in words_on(shell)  # what the paper's classifiers lack here


def test_a_click_on_a_figure_opens_its_errors_in_review(open_window, sample):
    shell = on_first_task(open_window, sample)
    press(shell, "Ctrl+PgDown")
    table = visible(shell, QTableView)[0]
    figure = table.model().index([row[0] for row in cells(table)].index("tuned"), 2)

    QTest.mouseClick(
        table.viewport(), Qt.MouseButton.LeftButton, pos=table.visualRect(figure).center()
    )

    assert shell.view.page_name == "review"


def test_figures_that_are_older_than_the_labels_say_so(
    open_window, sample, qtbot, answer, tmp_path
):
    shell = on_first_task(open_window, sample)
    press(shell, "Ctrl+PgDown")
    assert "Out of date" not in words_on(shell)

    with Study(sample) as elsewhere:
        open_block(elsewhere, "You").label(Meaning.FACT)

    qtbot.waitUntil(lambda: "Out of date" in words_on(shell), timeout=30_000)
    answer("file_to_save", tmp_path / "old.tex")
    for is_wanted in (False, True):
        answer("confirm", is_wanted)
        next(it for it in visible(shell, QPushButton) if it.text() == "Export…").click()
        wait_until_idle(shell)
        assert (tmp_path / "old.tex").exists() == is_wanted


def test_the_lexicon_is_searched_shows_examples_and_is_exported(
    open_window, sample, answer, tmp_path
):
    shell = on_first_task(open_window, sample)

    press(shell, "Ctrl+F")
    QTest.keyClicks(shell.focusWidget(), "ferry")

    assert all("ferry" in row[0] for row in cells(named(shell, "Words")))
    assert "ferry" in named(shell, "Example sentences").toPlainText()
    answer("file_to_save", tmp_path / "words.csv")
    click(shell, "Export…")
    wait_until_idle(shell)
    assert "ferry" in (tmp_path / "words.csv").read_text(encoding="utf-8")


def test_a_table_and_a_plot_are_exported_and_diagnostics_start_folded(
    open_window, sample, answer, tmp_path
):
    shell = on_first_task(open_window, sample)
    table, plot, *_ = (it for it in visible(shell, QPushButton) if it.text() == "Export…")
    answer("form", True)

    for button, name in ((table, "stance.tex"), (plot, "folds.pdf")):
        answer("file_to_save", tmp_path / name)
        QTest.mouseClick(button, Qt.MouseButton.LeftButton)
        wait_until_idle(shell)

    assert "svm+speaker &" in (tmp_path / "stance.tex").read_text(encoding="utf-8")
    assert (tmp_path / "folds.pdf").read_bytes().startswith(b"%PDF")
    assert "bounds, not results" not in words_on(shell)
    click(shell, "Diagnostics")
    assert "bounds, not results" in words_on(shell)


def test_the_split_chooser_follows_the_table_on_view(open_window, sample):
    with Study(sample) as study:
        evaluate(study, EvaluationRequest(Task.DOCUMENTS, Splitting.FOLDS, Settings(seed=7)))
    shell = on_first_task(open_window, sample)

    press(shell, "Ctrl+PgDown", "Ctrl+PgDown", "Ctrl+PgDown")

    assert (named(shell, "Split").currentText(), named(shell, "Seed").value()) == ("Folds", 7)


def test_the_tabs_follow_the_codebook(open_window, study):
    set_labels(study, [Label("reporting", "Reporting", "1"), Label("advocacy", "Advocacy", "2")])
    judged_round(study, {"Ann": "12"})
    shell = on_first_task(open_window, study.path)
    tabs, seen = named(shell, "Tasks"), []

    for _ in range(3):
        seen.append(tabs.tabText(tabs.currentIndex()))
        press(shell, "Ctrl+PgDown")

    assert seen == ["Sentences", "Articles", "Findings"]


def test_each_split_keeps_its_result_under_its_own_name(open_window, sample):
    with Study(sample) as study:
        study.execute(
            "UPDATE debates SET split = iif(id < 6, 'train', iif(id = 6, 'development', 'test'))"
        )
    shell = on_first_task(open_window, sample)
    split, in_folds = named(shell, "Split"), cells(visible(shell, QTableView)[0])

    QTest.keyClick(split, Qt.Key.Key_Down)
    assert "Not evaluated on this split yet" in words_on(shell)
    click(shell, "Evaluate now")
    wait_until_idle(shell)
    on_fixed_split = cells(visible(shell, QTableView)[0])

    QTest.keyClick(split, Qt.Key.Key_Up)
    assert split.currentText() == "Folds by debate"
    QApplication.processEvents()
    assert cells(visible(shell, QTableView)[0]) == in_folds != on_fixed_split
    QTest.keyClick(split, Qt.Key.Key_Down)
    QApplication.processEvents()
    assert cells(visible(shell, QTableView)[0]) == on_fixed_split
