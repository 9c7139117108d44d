"""A user's hands and eyes: find things by what they say, and use keys and clicks."""

import time
from unittest import mock

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QDialog,
    QLabel,
    QMenu,
    QWidget,
)

from annotator.window.widgets import dialogs


def visible(window, kind):
    return [widget for widget in window.findChildren(kind) if widget.isVisible()]


def named(window, accessible_name):
    (widget,) = [w for w in visible(window, QWidget) if w.accessibleName() == accessible_name]
    return widget


def words_on(window):
    return "\n".join(label.text() for label in visible(window, QLabel))


def click(window, text):
    (button,) = [b for b in visible(window, QAbstractButton) if b.text() == text]
    QTest.mouseClick(button, Qt.MouseButton.LeftButton)


def press(window, *keys):
    """Each key, such as `3` or `Ctrl+Z`, goes where a real one would."""
    for key in keys:
        combination = QKeySequence(key)[0]
        QTest.keyClick(window.windowHandle(), combination.key(), combination.keyboardModifiers())
        QApplication.processEvents()


def hold(window, key, repeats=5):
    code, plain = QKeySequence(key)[0].key(), Qt.KeyboardModifier.NoModifier
    press(window, key)
    for _ in range(repeats):
        repeat = QKeyEvent(QEvent.Type.KeyPress, code, plain, key, autorep=True)
        QApplication.sendEvent(window.focusWidget() or window, repeat)


def choose_from_menu(window, text):
    """From the menu bar, or else from the commands that F1 lists."""
    # With `QAction.menu()`, older PySides delete the menu once the action's wrapper goes.
    menus = window.menuBar().findChildren(QMenu)
    for action in (action for menu in menus for action in menu.actions()):
        if action.text().replace("&", "") == text:
            action.trigger()
            return
    (command,) = [it for it in window.commands() if it.name == text and it.applies()]
    command.run()


def popped_up():
    """The actions of the menu that is open, by what they say."""
    actions = QApplication.activePopupWidget().actions()
    return {it.text().partition("\t")[0].replace("&", ""): it for it in actions if it.text()}


def pick(window, button, text):
    """Click the button of that accessible name, and choose from the menu that drops down."""
    QTest.mouseClick(named(window, button), Qt.MouseButton.LeftButton)
    menu = QApplication.activePopupWidget()
    where = menu.actionGeometry(popped_up()[text]).center()
    QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=where)
    window.activateWindow()  # with no window manager, nothing gives it the keys back
    QApplication.processEvents()
    if not QApplication.activePopupWidget():  # which a window manager would do
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        QApplication.processEvents()
        (QApplication.activeModalWidget() or window.window()).activateWindow()
        QApplication.processEvents()


def export(window, start):
    """Choose File → Export, and in its list the first thing whose name starts so."""

    def choose(parent, title, question, options):
        (chosen, *_) = [it for it in options if it.startswith(start)]
        return chosen

    with mock.patch.object(dialogs, "one_of", choose):
        choose_from_menu(window, "Export…")


def wait_until_idle(shell, seconds=180):
    deadline = time.monotonic() + seconds
    QApplication.processEvents()
    while shell.is_busy:
        assert time.monotonic() < deadline, "the background work did not end"
        time.sleep(0.005)
        QApplication.processEvents()


def cells(table):
    model = table.model()
    columns = range(model.columnCount())
    return [[model.index(row, c).data() for c in columns] for row in range(model.rowCount())]


def table_dialog_of(editor):
    """The dialog that an editor opens for a table, once that has been read."""
    wait_until_idle(editor.parentWidget().window())
    [dialog] = visible(editor, QDialog)
    return dialog
