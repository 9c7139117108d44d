"""What a reviewer does and sees on the sentence side."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.annotator.window.user import cells, click, named, press, wait_until_idle
from tests.core.models.review.made_up import SENTENCES


def settle(shell):
    wait_until_idle(shell)
    return shell


def type_in(shell, text):
    for letter in text:
        QTest.keyClick(shell.windowHandle(), letter)
    QApplication.processEvents()


def browse(shell):
    press(settle(shell), "Ctrl+Shift+B")
    choose(shell, "Show", "All sentences")


def model(shell):
    press(settle(shell), "Ctrl+Shift+F")
    name = named(shell, "Model").currentText()
    press(shell, "Esc")
    return name


def choose(shell, name, text):
    if name in ("Model", "Second model"):
        press(settle(shell), "Ctrl+Shift+F")
        _choose(shell, name, text)
        click(shell, "Done")
    else:
        _choose(shell, name, text)


def _choose(shell, name, text):
    box = named(settle(shell), name)
    wanted = box.findText(text)
    assert wanted >= 0, [box.itemText(index) for index in range(box.count())]
    box.showPopup()
    box.view().setCurrentIndex(box.model().index(wanted, 0))
    QTest.keyClick(box.view(), Qt.Key.Key_Return)
    shell.activateWindow()  # with no window manager, the closed list would stay the active window
    settle(shell)


def listed(shell):
    """The made-up study's ids for the rows on view."""
    ids = {text: id for id, (text, *_) in SENTENCES.items()}
    return [ids[row[0].removeprefix("✎ ")] for row in cells(named(shell, "Sentences"))]


def column(shell, title):
    table = named(shell, "Sentences")
    model = table.model()
    titles = [model.headerData(n, Qt.Orientation.Horizontal) for n in range(model.columnCount())]
    assert not table.isColumnHidden(titles.index(title))
    return [row[titles.index(title)] for row in cells(table)]


def chosen_text(shell):
    return named(settle(shell), "Chosen sentence").toPlainText()
