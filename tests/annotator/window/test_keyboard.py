import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication


def send(window, kind, timestamp):
    event = QKeyEvent(kind, Qt.Key.Key_3, Qt.KeyboardModifier.NoModifier, 12, 0x33, 0, "3")
    event.setTimestamp(timestamp)
    event.ignore()
    QApplication.sendEvent(window.windowHandle(), event)
    return event


@pytest.mark.parametrize(("pressed_at", "is_a_shortcut"), [(1000, False), (1030, True)])
def test_a_press_at_the_instant_of_its_release_is_a_repeat(open_window, pressed_at, is_a_shortcut):
    shell = open_window()
    send(shell, QEvent.Type.KeyRelease, 1000)

    override = send(shell, QEvent.Type.ShortcutOverride, pressed_at)

    assert override.isAccepted() is not is_a_shortcut
