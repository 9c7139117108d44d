"""What stays still while a slider moves: the lanes, the axis, the names and the legend."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen

from annotator.window import theme
from annotator.window.review.debates.graph.layout import Lane, by_springs, in_lanes
from annotator.window.review.debates.graph.legend import Legend
from annotator.window.review.debates.graph.wires import Wires
from core.records.debates import Side
from core.stance.whatif.outcome import Case

Align = Qt.AlignmentFlag
Tag = tuple[QRectF, str]
ROOM_FOR_A_NAME = 2600
"""Square pixels for each speaker, below which names would be clutter. Zooming in makes room."""


@dataclass(frozen=True, eq=False)
class Subject:
    case: Case
    name: Callable[[str], str]
    lane_name: Callable[[str], str]
    springs: Mapping[str, tuple[float, float]] | None = None


class Stage:
    def __init__(self, subject: Subject, area: QRectF, font: QFont) -> None:
        self.subject = subject
        self.font = font
        self.area = area
        self._metrics = QFontMetricsF(font)
        self._legend = Legend(subject.case.has_votes, self._metrics, area.width())
        axis = 0 if subject.springs else self._metrics.height() + 4
        self.plot = area.adjusted(0, 0, 0, -self._legend.height - axis - 2)

        nodes, size = subject.case.graph.nodes, (self.plot.width(), max(self.plot.height(), 1))
        springs = subject.springs
        self._layout = by_springs(nodes, springs, *size) if springs else in_lanes(nodes, *size)
        self.look(1.0, QPointF())

    def look(self, zoom: float, pan: QPointF) -> None:
        """Zooming moves speakers apart and hardly enlarges them. The plot always stays filled."""
        self.zoom = zoom
        slack = (zoom - 1) * np.array(self.plot.size().toTuple())
        self.pan = QPointF(*np.clip(np.array(pan.toTuple()), -slack, 0).tolist())
        self._origin = self.plot.topLeft() + self.pan
        self.points = self._layout.points * zoom + self._origin.toTuple()
        self.centres = [QPointF(x, y) for x, y in self.points.tolist()]
        self.radii = np.round(self._layout.radii * zoom**0.3 * 2) / 2
        self.wires = Wires(self.points)
        self.names = dict(self._names())

    def speaker_near(self, point: QPointF) -> int | None:
        gaps = np.linalg.norm(self.points - point.toTuple(), axis=1) - self.radii
        return int(gaps.argmin()) if gaps.min() <= 4 and self.plot.contains(point) else None

    def clearest_tag(self, place: int) -> list[Tag]:
        """For a speaker who must be named even in a crowd. Nothing, if they are out of view."""
        tags = self._tags_for(place)
        return sorted(tags, key=lambda tag: sum(map(tag[0].contains, self.centres)))[:1]

    def paint(self, painter: QPainter) -> None:
        painter.setFont(self.font)
        self._legend.paint(painter, self.area.bottomLeft() - QPointF(0, self._legend.height))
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
        else:
            _fill(painter, self.plot)
        painter.restore()

    def _names(self) -> Iterator[tuple[int, Tag]]:
        """Surnames, for as many as can have one that covers nothing; the most talkative first."""
        room = self.plot.width() * self.plot.height() * self.zoom**2 / len(self.points)
        if room < ROOM_FOR_A_NAME:
            return
        bodies = [self._body(place) for place in range(len(self.points))]
        taken = [self._title_box(lane) for lane in self._layout.lanes]
        unnamed = np.argsort(-self.radii, kind="stable").tolist()
        # A gap to either side keeps a name from reading as the next speaker's, if there is room.
        for gap in 5, -3:
            for place in unnamed.copy():
                obstacles = [*bodies[:place], *bodies[place + 1 :], *taken]
                for box, text in self._tags_for(place):
                    if not any(map(box.adjusted(-gap, 0, gap, 0).intersects, obstacles)):
                        taken.append(box)
                        unnamed.remove(place)
                        yield place, (box, text)
                        break
            if room < 2 * ROOM_FOR_A_NAME:
                return

    def _tags_for(self, place: int) -> list[Tag]:
        """The places for a surname around its speaker, best first, that are inside the plot."""
        name = self.subject.name(self.subject.case.wiring.speakers[place])
        text = self._metrics.elidedText(name.rpartition(" ")[2], Qt.TextElideMode.ElideRight, 110)
        width, height = self._metrics.horizontalAdvance(text) + 3, self._metrics.height() - 2
        body, centre = self._body(place), self.centres[place]
        corners = [
            (body.right(), centre.y() - height / 2),
            (body.left() - width, centre.y() - height / 2),
            (centre.x() - width / 2, body.bottom()),
            (centre.x() - width / 2, body.top() - height),
            *(
                (x, y)
                for x in (centre.x(), centre.x() - width)
                for y in (body.bottom(), body.top() - height)
            ),
        ]
        boxes = (QRectF(x, y, width, height) for x, y in corners)
        return [(box, text) for box in boxes if self.plot.contains(box)]

    def _body(self, place: int) -> QRectF:
        reach = QPointF(1, 1) * float(self.radii[place] + 4.5)
        return QRectF(self.centres[place] - reach, self.centres[place] + reach)

    def _lane_box(self, lane: Lane) -> QRectF:
        top, height = self._origin.y() + lane.top * self.zoom, (lane.bottom - lane.top) * self.zoom
        return QRectF(self.plot.left(), top, self.plot.width(), height) & self.plot

    def _title(self, lane: Lane) -> str:
        if lane.party is None:
            return "No party" if len(self._layout.lanes) > 1 else ""
        return f"{self.subject.lane_name(lane.party)} · {lane.speakers}"

    def _title_box(self, lane: Lane) -> QRectF:
        box, width = self._lane_box(lane), self._metrics.horizontalAdvance(self._title(lane)) + 2
        left = box.left() + 8 if lane.is_titled_left else box.right() - 8 - width
        return QRectF(left, box.top() + 4, width, self._metrics.height())

    def _paint_lane(self, painter: QPainter, lane: Lane) -> None:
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
                text = f"{value:+g}".replace("-", "−") if value else "0"
                painter.drawText(box, Align.AlignHCenter, text)
                taken.append(box)


def _fill(painter: QPainter, box: QRectF) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme.colours().sunken))
    painter.drawRoundedRect(box, 7, 7)
