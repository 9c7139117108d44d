"""Clicks inside a table or a text, each followed by the wait for what it starts."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.annotator.window.user import named, wait_until_idle

LEFT = Qt.MouseButton.LeftButton


def click_cell(shell, name, row, column=0):
    table = named(shell, name)
    index = table.model().index(row, column)
    table.scrollTo(index)
    QTest.mouseClick(table.viewport(), LEFT, pos=table.visualRect(index).center())
    wait_until_idle(shell)


def click_words(shell, name, words):
    browser = named(shell, name)
    cursor = browser.document().find(words)
    assert not cursor.isNull(), browser.toPlainText()
    cursor.setPosition(cursor.selectionStart() + 1)
    browser.setTextCursor(cursor)
    browser.ensureCursorVisible()
    QTest.mouseClick(browser.viewport(), LEFT, pos=browser.cursorRect().center())
    wait_until_idle(shell)
