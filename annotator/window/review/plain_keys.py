"""Keys without Ctrl correct sentences, but in some places they are plain typing."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

_COMMAND_KEYS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier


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
