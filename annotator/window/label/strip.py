"""A block at a glance: which sentences are done, and which is in view."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from annotator.window import theme


class ProgressStrip(QWidget):
    position_chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Progress through the block")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setMaximumWidth(560)
        self._done: Sequence[bool] = ()
        self._position = 0

    def show_progress(self, done: Sequence[bool], position: int) -> None:
        self._done, self._position = done, position
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(560, 18)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.position_chosen.emit(int(event.position().x() / self.width() * len(self._done)))

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.colours()
        step = self.width() / max(len(self._done), 1)
        width = step - 2 if step > 5 else step
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, step > 5)
            painter.setPen(Qt.PenStyle.NoPen)
            for index, is_done in enumerate(self._done):
                colour = QColor(colours.accent if is_done else colours.line)
                painter.fillRect(QRectF(index * step, 4, width, 8), colour)
            painter.fillRect(
                QRectF(self._position * step, 14, max(width, 2), 3), QColor(colours.text)
            )
