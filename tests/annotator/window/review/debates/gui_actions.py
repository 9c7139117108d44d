"""What a user does with the graph and the sliders."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QTabBar

from annotator.window.review.debates.graph.edges import edge
from annotator.window.review.debates.prose import Prose
from core.debates.graph import LinkKind
from tests.annotator.window.pointer import LEFT
from tests.annotator.window.user import cells, named, pick, press, visible, wait_until_idle


def reading(shell):
    """All that the pane's labels say, as it is rendered."""
    wait_until_idle(shell)
    return "\n".join(
        QTextDocumentFragment.fromHtml(each.text()).toPlainText()
        if each.textFormat() is Qt.TextFormat.RichText
        else each.text()
        for each in visible(shell.view.page.debates, QLabel)
    )


def labels(shell):
    return shell.view.page.debates.view.view_model.outcome.labels


def for_debate(shell, text):
    _pick(shell, "More about the debate", text)


def for_speaker(shell, text):
    _pick(shell, "Pin or edit…", text)


def pin(shell, side):
    for_speaker(shell, f"Pin to {side.title()}")


def _pick(shell, button, text):
    pick(shell, button, text)
    shell.activateWindow()  # with no window manager, the closed menu would stay the active window
    wait_until_idle(shell)


def click_tab(shell, text):
    for bar in visible(shell.view.page, QTabBar):
        for index in (it for it in range(bar.count()) if bar.tabText(it) == text):
            QTest.mouseClick(bar, LEFT, pos=bar.tabRect(index).center())
    wait_until_idle(shell)


def listed_debates(shell):
    """Those that drop down from the chooser."""
    QTest.mouseClick(named(shell, "Debate"), LEFT)
    wait_until_idle(shell)
    names = [row[0] for row in cells(named(shell, "Table of debates"))]
    press(shell, "Esc")
    return names


def click_speaker(shell, speaker):
    graph = named(shell, "Graph of the debate")
    place = graph.scene.outcome.inputs.builder.places[speaker]
    QTest.mouseClick(graph, LEFT, pos=graph.scene.viewport.centres[place].toPoint())


def click_link(shell, one, other):
    graph = named(shell, "Graph of the debate")
    scene, places = graph.scene, graph.scene.outcome.inputs.builder.places
    link = edge(scene.outcome, LinkKind.REFERENCE, places[one], places[other])
    QTest.mouseClick(graph, LEFT, pos=scene.viewport.edges.path(link).pointAtPercent(0.7).toPoint())


def drag(scale, *numbers):
    """Take the knob to each number in turn, yielding there, and then let go."""
    points = [QPoint(round(scale.x_of(number)), 10) for number in (scale.number, *numbers)]
    QTest.mousePress(scale, LEFT, pos=points[0])
    for point in points[1:]:
        QTest.mouseMove(scale, point)
        yield scale.number
    QTest.mouseRelease(scale, LEFT, pos=points[-1])


def follow_link(shell, words, near=""):
    """Tab to the link that says these words in one of the pane's paragraphs, and press Return."""
    wait_until_idle(shell)
    (prose,) = [
        it for it in visible(shell, Prose) if words in _rendered(it) and near in _rendered(it)
    ]
    prose.setFocus()
    prose.setSelection(0, 0)
    for _ in range(prose.text().count("<a ")):
        prose.focusNextPrevChild(True)
        if words in prose.selectedText():
            break
    QTest.keyClick(prose, Qt.Key.Key_Return)
    QTest.qWait(1)
    wait_until_idle(shell)


def _rendered(label):
    return QTextDocumentFragment.fromHtml(label.text()).toPlainText()
