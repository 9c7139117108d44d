"""Review at 1280 × 720."""

import re

import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QSlider,
    QTabBar,
    QTableView,
    QWidget,
)

from core.corpus.documents import Article
from core.corpus.store.documents import add_articles
from core.debates.store.scenarios import opened_debates
from core.models.predicting import predict_opinion
from core.models.runs import ErrorsLink, Task
from tests.annotator.window.review.sentences.reviewer import settle
from tests.annotator.window.user import (
    click,
    named,
    pick,
    press,
    visible,
    wait_until_idle,
    words_on,
)
from tests.core.models.review import made_up


def whole_sentences(shell):
    shell.grab()
    table = named(shell, "Sentences")
    rows = (table.model().index(row, 0) for row in range(table.model().rowCount()))

    def is_whole(index):
        box = table.visualRect(index)
        text = table.fontMetrics().boundingRect(box, Qt.TextFlag.TextWordWrap, index.data())
        return table.viewport().rect().contains(box) and text.height() <= box.height()

    return sum(map(is_whole, rows))


def controls(page):
    """Each button, tab, drop-down, slider and field on view, a label's key too."""
    kinds = QAbstractButton, QComboBox, QSlider, QAbstractSpinBox, QLineEdit
    parts = (
        it for it in visible(page, QWidget) if not isinstance(it.parent(), (*kinds, QTableView))
    )
    tabs = [
        bar.tabText(at)
        for bar in visible(page, QTabBar)
        for at in range(bar.count())
        if bar.isTabVisible(at)
    ]
    return tabs + [it.accessibleName() or it.text() for it in parts if isinstance(it, kinds)]


def test_the_page_is_calm_and_roomy_and_a_message_moves_nothing(review, sample):
    shell = review(sample)
    assert len(controls(shell.view.page)) <= 26
    evidence = named(shell, "Pulls on the speaker")
    assert evidence.viewport().height() >= 6 * evidence.rowHeight(0)
    graph = shell.view.page.debates.view.graph
    place = QRect(graph.mapToGlobal(QPoint()), graph.size())

    shell.runner.refused.emit("Something is wrong. " * 20)

    assert whole_sentences(settle(shell)) >= 8
    assert place.height() >= 260
    assert shell.banner.isVisible()
    assert QRect(graph.mapToGlobal(QPoint()), graph.size()) == place


def test_one_side_folds_at_a_time_and_stays_folded(review, sample):
    shell = review(sample)
    page = shell.view.page

    press(shell, "Ctrl+Shift+R")
    pick(shell, "More about the list", "Hide the Debates")
    shell.activateWindow()
    assert named(settle(shell), "Confusion matrix")
    press(shell, "F4")
    assert (page.debates.isVisible(), page.sentences.isVisible()) == (True, False)
    assert shell.size().toTuple() == (1280, 720)
    shell.close()

    shell = review(sample)
    assert shell.view.page.sentences.isHidden()
    click(shell, "‹")
    assert shell.view.page.sentences.isVisible()
    press(shell, "F4", "Ctrl+F")
    assert named(shell, "Search").hasFocus()


def test_there_is_nothing_about_debates_until_the_study_has_one(review, study):
    add_articles(study, [Article("a", "The pier is a disgrace to the whole town.")])
    predict_opinion(study)
    shell = review(study.path)
    page = shell.view.page
    offered = [it.name for it in page.commands() if it.applies()]
    words = [*controls(page), *offered, words_on(page), named(shell, "Search").placeholderText()]
    assert "Why" in words
    assert not re.search("debate|speech|speaker|sides", " ".join(words), re.IGNORECASE)

    made_up.add_text(study)
    shell.view.session.changed.emit()
    assert settle(shell).view.page.debates.isVisible()


def test_the_errors_of_debates_can_be_opened_while_the_debates_are_hidden(open_window, sample):
    shell = open_window(sample)
    for task in (Task.SENTENCES, Task.STANCE):
        shell.view.session.errors_wanted.emit(ErrorsLink(task, "tuned"))
        wait_until_idle(shell)

    assert "14 of 18 speakers right" in words_on(shell)


def test_only_a_debate_that_was_on_view_counts_as_opened(open_window, sample):
    shell = open_window(sample)
    session = shell.view.session
    session.errors_wanted.emit(ErrorsLink(Task.SENTENCES, "tuned"))
    wait_until_idle(shell)
    assert opened_debates(session.study) == set()

    press(shell, "F3")
    wait_until_idle(shell)
    assert opened_debates(session.study) == {"Rent Control Bill"}


def test_the_errors_of_a_stance_model_open_only_their_own_debate(open_window, sample):
    shell = open_window(sample)
    shell.view.session.errors_wanted.emit(ErrorsLink(Task.STANCE, "tuned"))
    wait_until_idle(shell)

    assert opened_debates(shell.view.session.study) == {"School Meals Bill"}


@pytest.mark.parametrize("task", [Task.SENTENCES, Task.STANCE])
def test_review_leaves_the_keyboard_to_the_page_that_was_turned_to(open_window, sample, task):
    shell = open_window(sample)
    shell.view.session.errors_wanted.emit(ErrorsLink(task, "tuned"))
    shell.view.show_page("corpus")
    wait_until_idle(shell)

    assert shell.view.page.isAncestorOf(QApplication.focusWidget())
