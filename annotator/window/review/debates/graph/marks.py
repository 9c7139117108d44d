"""How a speaker is drawn. Every fact has a shape of its own, so that none rests on colour."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from annotator.window import theme
from core.records.debates import Side
from core.records.labels import Coarse, Label
from core.stance.whatif.outcome import Standing

REACH = 13
"""How far a mark's trimmings can stand out from its body."""


@dataclass(frozen=True)
class Mark:
    side: Side | None
    """None is grey, for the legend."""
    is_wrong: bool = False
    is_moved: bool = False
    is_flipped: bool = False
    is_pinned: bool = False

    @classmethod
    def of(cls, it: Standing) -> "Mark":
        return cls(it.label, it.is_wrong, it.is_moved, it.is_flipped, it.is_pinned)

    def paint(self, painter: QPainter, centre: QPointF, radius: float) -> None:
        colours = theme.colours()
        paper, ink = QColor(colours.surface), QColor(colours.text)
        outer = radius + (2.6 if self.is_wrong else 0)
        if self.is_flipped:
            _rays(painter, centre, outer + 2.5)
        if self.is_wrong:
            self._shape(painter, centre, outer, paper, QPen(ink, 1.4))
        fill = theme.colour_of(self.side) if self.side else QColor(colours.muted)
        self._shape(painter, centre, radius + 0.4, fill, QPen(paper, 0.8))
        if self.is_moved:
            self._shape(painter, centre, radius * 0.45, paper, QPen(Qt.PenStyle.NoPen))
        if self.is_pinned:
            head = centre + QPointF(radius * 0.6 + 3, -radius * 0.6 - 5)
            painter.setPen(QPen(ink, 1.6, c=Qt.PenCapStyle.RoundCap))
            painter.drawLine(centre, head)
            painter.setPen(QPen(paper, 1))
            painter.setBrush(ink)
            painter.drawEllipse(head, 3.6, 3.6)

    def _shape(
        self, painter: QPainter, centre: QPointF, radius: float, fill: QColor, pen: QPen
    ) -> None:
        painter.setPen(pen)
        painter.setBrush(fill)
        if self.side is Side.OPPOSE:
            half = radius * 0.92
            box = QRectF(centre.x() - half, centre.y() - half, 2 * half, 2 * half)
            painter.drawRoundedRect(box, half * 0.3, half * 0.3)
        else:
            painter.drawEllipse(centre, radius, radius)


def paint_halo(painter: QPainter, centre: QPointF, radius: float, is_follower: bool) -> None:
    """Fainter for those who would flip too. It has no outline, since a ring means wrong."""
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(glow(0.5 if is_follower else 1.3))
    reach = radius + (4.5 if is_follower else 7)
    painter.drawEllipse(centre, reach, reach)


def glow(strength: float = 1.0) -> QColor:
    """The colour of what is chosen."""
    colour = QColor("#ffd84d")
    colour.setAlphaF(strength * (0.5 if theme.is_dark() else 0.75))
    return colour


def similarity_colour(alpha: float = 1.0) -> QColor:
    return theme.colour_of(Coarse.OPINION, alpha)


def _rays(painter: QPainter, centre: QPointF, radius: float) -> None:
    painter.setPen(QPen(theme.colour_of(Label.MIXED), 1.7, c=Qt.PenCapStyle.RoundCap))
    ways = [QPointF(math.cos(k * math.pi / 4), math.sin(k * math.pi / 4)) for k in range(8)]
    painter.drawLines([QLineF(centre + way * radius, centre + way * (radius + 3)) for way in ways])
