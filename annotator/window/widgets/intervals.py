"""A figure and its interval, drawn in a table's cell."""

from PySide6.QtCore import QObject, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from annotator.window import theme
from annotator.window.widgets.record_table import FIGURE, Index

WIDEST_TEXT = "−0.000 (−0.000 to 0.000)"
SHORTEST_TRACK = 50


class IntervalDelegate(QStyledItemDelegate):
    """Draws a figure and its interval on a track from 0 to 1. A negative κ sits at 0."""

    def __init__(self, parent: QObject, beside_text: bool = True) -> None:
        super().__init__(parent)
        self._before_track = WIDEST_TEXT if beside_text else " " * 6

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        track = QRectF(option.rect)
        track.adjust(option.fontMetrics.horizontalAdvance(self._before_track), 0, -12, 0)
        drawn = index.data(FIGURE)
        if drawn is None or track.width() < SHORTEST_TRACK:
            return
        figure, colour = drawn

        def at(value: float) -> QPointF:
            return QPointF(track.left() + track.width() * max(value, 0), track.center().y())

        def stroke(ink: QColor, width: int, start: float, end: float) -> None:
            painter.setPen(QPen(ink, width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
            painter.drawLine(at(start), at(end))

        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        stroke(QColor(theme.colours().line), 1, 0, 1)
        if figure.interval:
            stroke(QColor(colour.red(), colour.green(), colour.blue(), 100), 5, *figure.interval)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        painter.drawEllipse(at(figure.value), 4, 4)
        painter.restore()
