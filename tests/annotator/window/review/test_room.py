"""Review at 1280 × 720."""

from PySide6.QtCore import QPoint, QRect, Qt

from tests.annotator.window.review.sentences.reviewer import settle
from tests.annotator.window.user import click, named, press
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


def test_both_sides_have_room_and_a_message_moves_nothing(review, sample):
    shell = review(sample)
    graph = shell.view.page.debates.view.graph
    place = QRect(graph.mapToGlobal(QPoint()), graph.size())

    shell.runner.refused.emit("Something is wrong. " * 20)
    press(shell, "Ctrl+Shift+B")

    assert whole_sentences(settle(shell)) >= 8
    assert place.height() >= 300
    assert shell.banner.isVisible()
    assert QRect(graph.mapToGlobal(QPoint()), graph.size()) == place


def test_one_side_folds_at_a_time_and_stays_folded(review, sample):
    shell = review(sample)
    page = shell.view.page

    click(shell, "Hide the debates")
    assert named(settle(shell), "Confusion matrix")
    press(shell, "F4")
    assert (page.debates.isVisible(), page.sentences.isVisible()) == (True, False)
    assert shell.size().toTuple() == (1280, 720)
    shell.close()

    shell = review(sample)
    assert shell.view.page.sentences.isHidden()
    press(shell, "Ctrl+F")
    assert named(shell, "Search").hasFocus()


def test_a_side_is_folded_until_the_study_has_something_for_it(review, study):
    shell = review(study.path)
    assert shell.view.page.debates.isHidden()

    made_up.add_text(study)
    shell.view.session.changed.emit()
    assert settle(shell).view.page.debates.isVisible()
