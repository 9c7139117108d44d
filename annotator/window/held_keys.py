"""A held key labels one sentence, also where Qt takes its repeats for new presses.

X11 repeats a key as a release and a press with one timestamp. Qt pairs the two only if the press
has arrived when it reads the release, and on a busy machine it often has not.
"""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent, QWindow


class HeldKeys(QObject):
    def __init__(self, window: QWindow) -> None:
        super().__init__(window)
        self._released: tuple[int, int] | None = None
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.isAutoRepeat() or not event.nativeScanCode():
            return False
        stroke = event.nativeScanCode(), event.timestamp()
        if event.type() is QEvent.Type.KeyRelease:
            self._released = stroke
        elif event.type() is QEvent.Type.ShortcutOverride and stroke == self._released:
            event.accept()  # so it is no shortcut
            return True
        return False
