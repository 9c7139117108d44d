"""What stays still while a slider moves: the lanes, the axis and room for names."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen

from annotator.window import theme
from annotator.window.review.debates.graph.edges import EdgePaths
from core.debates.debate import Side
from core.debates.picture.layout import DrawnSpeakers, PartyRow, by_springs, in_lanes, tick_text
from core.debates.picture.name_places import Box, NameSpots
from core.debates.whatif.outcome import DebateInputs

Align = Qt.AlignmentFlag


@dataclass(frozen=True, eq=False)
class GraphContents:
    inputs: DebateInputs
    drawn: DrawnSpeakers
    springs: Mapping[str, tuple[float, float]] | None = None


class GraphViewport:
    def __init__(self, contents: GraphContents, area: QRectF, font: QFont) -> None:
        self.contents = contents
        self.font = font
        self.area = area
        self._metrics = QFontMetricsF(font)
        axis = 0 if contents.springs else self._metrics.height() + 4
        self.plot = area.adjusted(0, 0, 0, -axis)

        nodes = contents.inputs.graph.nodes
        size = max(self.plot.width(), 1), max(self.plot.height(), 1)  # it has no room while hidden
        springs = contents.springs
        self._layout = (
            by_springs(nodes, springs, *size)
            if springs
            else in_lanes(nodes, contents.drawn.lanes, *size)
        )
        self.look(1.0, QPointF())

    def look(self, zoom: float, pan: QPointF) -> None:
        """Set the zoom and the pan. Zooming moves speakers apart and hardly enlarges them."""
        self.zoom = zoom
        slack = (zoom - 1) * np.array(self.plot.size().toTuple())
        self.pan = QPointF(*np.clip(np.array(pan.toTuple()), -slack, 0).tolist())
        self._origin = self.plot.topLeft() + self.pan
        self.points = self._layout.points * zoom + self._origin.toTuple()
        self.centres = [QPointF(x, y) for x, y in self.points.tolist()]
        self.radii = np.round(self._layout.radii * zoom**0.3 * 2) / 2
        self.edges = EdgePaths(self.points)
        lanes = {lane.party: _corners(self._lane_box(lane)) for lane in self._layout.lanes}
        self.name_spots = NameSpots(
            self.points,
            self.radii,
            [lanes.get(party, _corners(self.plot)) for party in self.contents.drawn.lanes],
            self._name_size,
            self.plot.width() * self.plot.height() * zoom**2,
            [_corners(self._title_box(lane)) for lane in self._layout.lanes],
        )

    def speaker_near(self, point: QPointF) -> int | None:
        gaps = np.linalg.norm(self.points - point.toTuple(), axis=1) - self.radii
        return int(gaps.argmin()) if gaps.min() <= 4 and self.plot.contains(point) else None

    def paint(self, painter: QPainter) -> None:
        painter.setFont(self.font)
        if self._layout.ticks:
            self._paint_axis(painter)
        painter.save()
        painter.setClipRect(self.plot)
        for lane in self._layout.lanes:
            self._paint_lane(painter, lane)
        if self._layout.ticks:
            zero = self._origin.x() + self._layout.ticks[0] * self.zoom
            painter.setPen(QPen(QColor(theme.colours().line), 1.5))
            painter.drawLine(QPointF(zero, self.plot.top()), QPointF(zero, self.plot.bottom()))
        elif not self._layout.lanes:
            _fill(painter, self.plot)
        painter.restore()

    def _name_size(self, place: int) -> tuple[float, float]:
        name = self.contents.drawn.names[place]
        return self._metrics.horizontalAdvance(name) + 3, self._metrics.height() - 2

    def _lane_box(self, lane: PartyRow) -> QRectF:
        top, height = self._origin.y() + lane.top * self.zoom, (lane.bottom - lane.top) * self.zoom
        return QRectF(self.plot.left(), top, self.plot.width(), height) & self.plot

    def _title(self, lane: PartyRow) -> str:
        if lane.party is None and len(self._layout.lanes) == 1:
            return ""
        return f"{self.contents.drawn.lane_kind}: {lane.party or 'none'} · {lane.speakers}"

    def _title_box(self, lane: PartyRow) -> QRectF:
        box, width = self._lane_box(lane), self._metrics.horizontalAdvance(self._title(lane)) + 2
        height = self._metrics.height()
        left = box.left() + 8 if lane.is_titled_left else box.right() - 8 - width
        return QRectF(left, box.top() + min(4, (box.height() - height) / 2), width, height)

    def _paint_lane(self, painter: QPainter, lane: PartyRow) -> None:
        if not self._lane_box(lane).isEmpty():
            _fill(painter, self._lane_box(lane))
            painter.setPen(QColor(theme.colours().muted))
            painter.drawText(self._title_box(lane), Align.AlignLeft, self._title(lane))

    def _paint_axis(self, painter: QPainter) -> None:
        strip = QRectF(self.plot.bottomLeft(), self.plot.size()).translated(0, 3)
        taken = []
        for side, text, align in (
            (Side.OPPOSE, "← text opposes", Align.AlignLeft),
            (Side.SUPPORT, "text supports →", Align.AlignRight),
        ):
            painter.setPen(
                theme.colour_of(side) if theme.is_dark() else theme.colour_of(side).darker(125)
            )
            painter.drawText(strip, align, text)
            taken.append(painter.boundingRect(strip, align, text))
        painter.setPen(QColor(theme.colours().muted))
        for value, x in self._layout.ticks.items():
            box = QRectF(self._origin.x() + x * self.zoom - 20, strip.top(), 40, strip.height())
            if strip.left() < box.center().x() < strip.right() and not any(
                map(box.intersects, taken)
            ):
                painter.drawText(box, Align.AlignHCenter, tick_text(value))
                taken.append(box)


def _corners(box: QRectF) -> Box:
    return box.left(), box.top(), box.right(), box.bottom()


def _fill(painter: QPainter, box: QRectF) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme.colours().sunken))
    painter.drawRoundedRect(box, 7, 7)
