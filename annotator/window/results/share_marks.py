"""Findings as marks: a dot with its interval, and a ring for the model's count."""

from dataclasses import dataclass
from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from annotator.window import theme
from annotator.window.widgets.record_table import Index, RecordModel
from core.findings.share_figure import MOST_TICKS
from core.findings.shares import GroupShare

Align = Qt.AlignmentFlag
GRID = (0, 0.25, 0.5, 0.75, 1)
RADIUS = 4
TRACK_MARGIN = 18
"""On each side of the marks, which leaves room for half of the label "100%"."""


@dataclass
class Axis:
    """The range of the figures on view, for the table's marks, its scale and the timeline."""

    low: float = 0
    high: float = 1
    is_share: bool = True

    def part(self, figure: float) -> float:
        return (figure - self.low) / (self.high - self.low)

    def text(self, part: float) -> str:
        return f"{part:.0%}" if self.is_share else f"{self.low + part * (self.high - self.low):.4g}"


def _paint_marks(
    painter: QPainter, row: GroupShare, axis: Axis, start: QPointF, end: QPointF
) -> None:
    """Paint a row's marks on an axis that runs from `start` to `end`."""

    def at(figure: float) -> QPointF:
        return start + (end - start) * axis.part(figure)

    colours = theme.colours()
    if row.estimate.interval:
        painter.setPen(QPen(_faint(0.45), 4, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
        painter.drawLine(*map(at, row.estimate.interval))
    if row.estimate.value is not None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colours.accent))
        painter.drawEllipse(at(row.estimate.value), RADIUS + 0.5, RADIUS + 0.5)
    if row.counted is not None:
        painter.setPen(QPen(QColor(colours.muted), 1.3))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(at(row.counted), RADIUS, RADIUS)


def _faint(alpha: float) -> QColor:
    colour = QColor(theme.colours().accent)
    colour.setAlphaF(alpha)
    return colour


class ShareDelegate(QStyledItemDelegate):
    def __init__(self, parent: QWidget, axis: Axis) -> None:
        super().__init__(parent)
        self._axis = axis

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        model = index.model()
        assert isinstance(model, RecordModel)
        track = QRectF(option.rect).adjusted(TRACK_MARGIN, 0, -TRACK_MARGIN, 0)
        painter.save()
        painter.setPen(QColor(theme.colours().line))
        for share in GRID:
            x = track.left() + share * track.width()
            painter.drawLine(QPointF(x, track.top()), QPointF(x, track.bottom()))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        y = track.center().y()
        ends = QPointF(track.left(), y), QPointF(track.right(), y)
        _paint_marks(painter, model.records[index.row()], self._axis, *ends)
        painter.restore()


class ShareScale(QWidget):
    """The labels of `ShareDelegate`'s grid lines, shown in the header of its column."""

    def __init__(self, header: QHeaderView, column: int, axis: Axis) -> None:
        super().__init__(header)
        self._header, self._column, self._axis = header, column, axis
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        header.sectionResized.connect(self._cover_section)
        header.geometriesChanged.connect(self._cover_section)

    def _cover_section(self) -> None:
        header, column = self._header, self._column
        left = header.sectionViewportPosition(column)
        self.setGeometry(left, 0, header.sectionSize(column), header.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        track = self.width() - 2 * TRACK_MARGIN
        room = self.fontMetrics().horizontalAdvance("100% ")
        step = next((step for step in (1, 2) if track * GRID[step] >= room), len(GRID) - 1)
        with QPainter(self) as painter:
            painter.setPen(QColor(theme.colours().muted))
            for share in GRID[::step]:
                box = QRectF(TRACK_MARGIN + share * track - room / 2, 0, room, self.height())
                painter.drawText(box, Align.AlignCenter, self._axis.text(share))


class TimelineView(QWidget):
    """The estimates as a line with a band, which breaks where a period has none."""

    def __init__(self, axis: Axis) -> None:
        super().__init__()
        self._axis, self._name = axis, ""
        self._periods: list[tuple[str, GroupShare | None]] = []
        self.setAccessibleName("The figure over time")
        self.setMinimumHeight(170)

    def show_periods(self, name: str, periods: list[tuple[str, GroupShare | None]]) -> None:
        self._name, self._periods = name, periods
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._paint_axes(painter)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            rows = [row for _, row in self._periods]
            for place, (one, other) in enumerate(pairwise(rows)):
                if one and other:
                    self._paint_step(painter, place, one, other)
            is_crowded = self._point(1, 0).x() - self._point(0, 0).x() < 3 * RADIUS
            for place, row in enumerate(rows):
                if row and not (is_crowded and row.lack):
                    ends = self._point(place, 0), self._point(place, 1)
                    _paint_marks(painter, row, self._axis, *ends)

    def _point(self, place: float, share: float) -> QPointF:
        area = QRectF(self.rect()).adjusted(44, 24, -16, -24)
        across = (place + 0.5) / max(len(self._periods), 1)
        return QPointF(area.left() + across * area.width(), area.bottom() - share * area.height())

    def _paint_axes(self, painter: QPainter) -> None:
        colours, count = theme.colours(), len(self._periods)
        for share in GRID:
            left = self._point(-0.5, share)
            painter.setPen(QColor(colours.line))
            painter.drawLine(left, self._point(count - 0.5, share))
            painter.setPen(QColor(colours.muted))
            box = QRectF(0, left.y() - 10, left.x() - 6, 20)
            painter.drawText(box, Align.AlignRight | Align.AlignVCenter, self._axis.text(share))
        painter.drawText(QPointF(self._point(-0.5, 1).x(), 14), self._name)
        for place in range(0, count, -(-count // MOST_TICKS) or 1):
            foot = self._point(place, 0)
            box = QRectF(foot.x() - 40, foot.y() + 4, 80, 20)
            painter.drawText(box, Align.AlignCenter, self._periods[place][0])

    def _paint_step(
        self, painter: QPainter, place: int, one: GroupShare, other: GroupShare
    ) -> None:
        def at(place: int, figure: float) -> QPointF:
            return self._point(place, self._axis.part(figure))

        def line(pen: QPen, start: float | None, end: float | None) -> None:
            if start is not None and end is not None:
                painter.setPen(pen)
                painter.drawLine(at(place, start), at(place + 1, end))

        if one.estimate.interval and other.estimate.interval:
            corners = [at(place, end) for end in one.estimate.interval]
            corners += [at(place + 1, end) for end in reversed(other.estimate.interval)]
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(_faint(0.16))
            painter.drawPolygon(QPolygonF(corners))
        line(
            QPen(QColor(theme.colours().muted), 1.5, Qt.PenStyle.DotLine),
            one.counted,
            other.counted,
        )
        line(QPen(_faint(1), 2), one.estimate.value, other.estimate.value)
