"""Keys that act alike on every keyboard, count once when held, and stay plain typing in a field."""

import sys

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QWidget

Modifier = Qt.KeyboardModifier

# The codes of the keys for 0 to 9. Linux has the PC's scan codes plus 8, and macOS its own.
_NUMBER_ROW = (11, 2, 3, 4, 5, 6, 7, 8, 9, 10)
_KEYPAD = (82, 79, 80, 81, 75, 76, 77, 71, 72, 73)
_LINUX_OFFSET = 8
_MAC_NUMBER_ROW = (29, 18, 19, 20, 21, 23, 22, 26, 28, 25)

_COMMAND_KEYS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier


def watch_keys(window: QWidget) -> None:
    """Install the key filter. Call it for each window or dialog in which keys give labels."""
    # Or a dialog's neighbours would get native windows too, in which no menu can drop down.
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontCreateNativeWidgetSiblings)
    window.winId()  # makes the native window, where keys first arrive
    window.windowHandle().installEventFilter(_KeyFilter(window))


class _KeyFilter(QObject):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._released: tuple[int, int] | None = None

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or not event.nativeScanCode():
            return False
        if event.type() is QEvent.Type.KeyRelease:
            if not event.isAutoRepeat():
                self._released = _stroke(event)
            return False

        # X11 repeats a key as a release and a press with one timestamp. Qt pairs the two only if
        # the press has arrived when it reads the release, and on a busy machine it often has not.
        is_unmarked_repeat = not event.isAutoRepeat() and _stroke(event) == self._released
        action = self._action_by_position(event)
        if event.type() is QEvent.Type.ShortcutOverride and (action or is_unmarked_repeat):
            event.accept()  # so it is no shortcut, and comes again as a key press
            return True
        if action and not (is_unmarked_repeat or event.isAutoRepeat()):
            action.trigger()
        return action is not None

    def _action_by_position(self, event: QKeyEvent) -> QAction | None:
        """The action of the digit whose key this is, where the layout types something else."""
        digit = _digit_at(event)
        if digit is None or event.key() == ord(digit) or _is_being_typed(digit):
            return None
        actions = self._window.findChildren(QAction)
        wanted = QKeySequence(digit)
        return next((it for it in actions if it.shortcut() == wanted and _is_in_use(it)), None)


def _stroke(event: QKeyEvent) -> tuple[int, int]:
    return event.nativeScanCode(), event.timestamp()


def _digit_at(event: QKeyEvent) -> str | None:
    is_letter = Qt.Key.Key_A <= event.key() <= Qt.Key.Key_Z  # a remote X server has other codes
    if is_letter or event.modifiers() & ~(Modifier.ShiftModifier | Modifier.KeypadModifier):
        return None
    if sys.platform == "darwin":  # whose keypad always types digits
        code, codes = event.nativeVirtualKey(), _MAC_NUMBER_ROW
    else:
        code = event.nativeScanCode() - (0 if sys.platform == "win32" else _LINUX_OFFSET)
        codes = _KEYPAD if event.modifiers() & Modifier.KeypadModifier else _NUMBER_ROW
    return str(codes.index(code)) if code in codes else None


def _is_being_typed(digit: str) -> bool:
    """Whether the widget in focus would keep the digit for itself, as a text field does."""
    question = QKeyEvent(QEvent.Type.ShortcutOverride, ord(digit), Modifier.NoModifier, digit)
    question.ignore()
    if focus := QApplication.focusWidget():
        QApplication.sendEvent(focus, question)
    return question.isAccepted()


def _is_in_use(action: QAction) -> bool:
    """Whether an action is enabled and attached. Those of a replaced menu linger unattached."""
    return action.isEnabled() and bool(action.associatedObjects())


class KeepTyping(QObject):
    """Inside the widget, letters, digits and Backspace run no command."""

    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget)
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_typing = (
            event.type() is QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and (event.text().isalnum() or event.key() == Qt.Key.Key_Backspace)
            and not event.modifiers() & _COMMAND_KEYS
        )
        if is_typing:
            event.accept()
        return is_typing
