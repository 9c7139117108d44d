"""The ring of blocks: a preview before the draw, and each evaluator's progress after it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from annotator.window import theme
from core.coding.rounds.ring import Arc, Ring

NAME_WIDTH = 86
MOST_NAMES = 24


@dataclass(frozen=True)
class Seat:
    """An evaluator in the ring, and how much of their block is done."""

    name: str
    share_done: float | None = None
    """None in a preview."""


def tracks_of(arcs: Sequence[Arc], circumference: int) -> list[int]:
    """Put each arc on the outermost track where it overlaps no other."""

    def overlap(one: Arc, other: Arc) -> bool:
        ahead = (other.start - one.start) % circumference
        return ahead < one.size or circumference - ahead < other.size

    tracks: list[int] = []
    for arc in arcs:
        taken = {track for other, track in zip(arcs, tracks, strict=False) if overlap(arc, other)}
        tracks.append(min(set(range(len(taken) + 1)) - taken))
    return tracks


class RingView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Ring of blocks")
        self.setMinimumSize(300, 220)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._ring: Ring | None = None
        self._seats: Sequence[Seat] = ()
        self._tracks: list[int] = []
        self._middle = ""

    def show_ring(self, ring: Ring | None, seats: Sequence[Seat], middle: str) -> None:
        self._ring, self._seats, self._middle = ring, seats, middle
        self._tracks = tracks_of(ring.arcs, ring.circumference) if ring else []
        self.setAccessibleDescription(middle)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        radius = min(self.width() / 2 - NAME_WIDTH, self.height() / 2 - 30, 250)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(QRectF(self.rect()).center())
            if self._ring:
                self._paint_blocks(painter, self._ring, radius)
            painter.setPen(QColor(theme.colours().text))
            half = radius * 0.62 if self._ring else self.width() / 2 - 12
            flags = (
                Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap | Qt.TextFlag.TextDontClip
            )
            painter.drawText(QRectF(-half, -half, 2 * half, 2 * half), flags, self._middle)

    def _paint_blocks(self, painter: QPainter, ring: Ring, radius: float) -> None:
        band = min(radius * 0.115, radius * 0.38 / (max(self._tracks) + 1))
        gap = 0.8 if ring.evaluators <= MOST_NAMES else 0
        for index, (arc, track, seat) in enumerate(
            zip(ring.arcs, self._tracks, self._seats, strict=False)
        ):
            start = 360 * arc.start / ring.circumference
            span = 360 * arc.size / ring.circumference - gap
            reach = radius - band * (track + 0.5)
            colour = QColor(theme.colours().accent)
            for alpha, share in (
                (0.22, 1.0),
                (0.6, 1.0) if seat.share_done is None else (1, seat.share_done),
            ):
                colour.setAlphaF(alpha)
                painter.setPen(QPen(colour, band * 0.82, c=Qt.PenCapStyle.FlatCap))
                box = QRectF(-reach, -reach, 2 * reach, 2 * reach)
                painter.drawArc(box, round(16 * (90 - start)), round(-16 * span * share))
            if ring.evaluators <= MOST_NAMES:
                own_share = 360 / ring.evaluators
                angle = start + span / 2 if span < 2 * own_share else own_share * (index + 0.5)
                self._paint_name(painter, seat.name, angle, radius + 6)

    def _paint_name(self, painter: QPainter, name: str, degrees: float, distance: float) -> None:
        across, down = math.sin(math.radians(degrees)), -math.cos(math.radians(degrees))
        metrics = self.fontMetrics()
        name = metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, NAME_WIDTH - 6)
        box = QRectF(0, 0, metrics.horizontalAdvance(name) + 2, metrics.height())
        lean = max(-1.0, min(1.0, 3 * across))
        x, y = across * distance + lean * box.width() / 2, down * (distance + box.height() / 2)
        box.moveCenter(QPointF(x, y))
        painter.setPen(QColor(theme.colours().muted))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, name)
