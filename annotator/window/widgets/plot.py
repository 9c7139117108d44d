"""A line plot over a few categories, each line named at its end."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from annotator.window import theme
from core.tables.results import Plot

Align = Qt.AlignmentFlag
TICKS_PER_UNIT = 20


class PlotView(QWidget):
    def __init__(self, plot: Plot) -> None:
        super().__init__()
        self._plot = plot
        values = [v for line in plot.lines.values() for v in line if v is not None] or [0.5]
        self._lowest_tick = math.floor(min(values) * TICKS_PER_UNIT)
        self._highest_tick = max(math.ceil(max(values) * TICKS_PER_UNIT), self._lowest_tick + 1)
        self.setAccessibleName(plot.title)
        self.setFixedHeight(260)
        self.setMaximumWidth(820)

    def paintEvent(self, event: QPaintEvent) -> None:
        names = max(map(self.fontMetrics().horizontalAdvance, self._plot.lines), default=0)
        area = QRectF(self.rect()).adjusted(48, 28, -names - 24, -44)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_axes(painter, area)
            self._paint_lines(painter, area)

    def _point(self, area: QRectF, category: int, value: float) -> QPointF:
        across = (category + 0.5) / len(self._plot.categories)
        up = (value * TICKS_PER_UNIT - self._lowest_tick) / (self._highest_tick - self._lowest_tick)
        return QPointF(area.left() + across * area.width(), area.bottom() - up * area.height())

    def _paint_axes(self, painter: QPainter, area: QRectF) -> None:
        colours = theme.colours()
        step = math.ceil((self._highest_tick - self._lowest_tick) / 8)
        for tick in range(self._lowest_tick, self._highest_tick + 1, step):
            value = tick / TICKS_PER_UNIT
            y = self._point(area, 0, value).y()
            painter.setPen(QColor(colours.line))
            painter.drawLine(QPointF(area.left(), y), QPointF(area.right(), y))
            painter.setPen(QColor(colours.muted))
            painter.drawText(
                QRectF(0, y - 10, 42, 20), Align.AlignRight | Align.AlignVCenter, f"{value:.2f}"
            )
        painter.drawLine(area.bottomLeft(), area.bottomRight())
        for index, category in enumerate(self._plot.categories):
            x = self._point(area, index, 0).x()
            painter.drawLine(QPointF(x, area.bottom()), QPointF(x, area.bottom() + 4))
            painter.drawText(
                QRectF(x - 60, area.bottom() + 4, 120, 20), Align.AlignCenter, category
            )
        below = QRectF(area.left(), area.bottom() + 22, area.width(), 20)
        painter.drawText(below, Align.AlignCenter, self._plot.x_title)
        painter.drawText(QRectF(0, 0, self.width(), 20), Align.AlignLeft, self._plot.y_title)

    def _paint_lines(self, painter: QPainter, area: QRectF) -> None:
        ends = []
        for index, (name, values) in enumerate(self._plot.lines.items()):
            points = [self._point(area, i, v) for i, v in enumerate(values) if v is not None]
            colour = theme.series_colour(index)
            painter.setPen(QPen(colour, 2))
            painter.setBrush(colour)
            painter.drawPolyline(points)
            for point in points:
                painter.drawEllipse(point, 2.5, 2.5)
            if points:
                ends.append((points[-1].y(), name, colour))

        free_from = 0.0
        for y, name, colour in sorted(ends, key=lambda end: end[0]):
            y = max(y, free_from)
            free_from = y + self.fontMetrics().height()
            painter.setPen(colour)
            painter.drawText(QPointF(area.right() + 8, y + 4), name)
