"""How a speaker is drawn. Every fact has a shape of its own, so that none rests on colour."""

import math
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen, QPixmap

from annotator.window import theme
from core.coding.codebook.labels import Coarse, Meaning
from core.debates.debate import Side
from core.debates.picture.name_places import Box

REACH = 13
"""How many pixels a ring, rays or a pin can stand out from the mark."""


class Mark(NamedTuple):
    side: Side | None
    """None draws a grey mark, for a speaker without a side or for the legend."""
    facts: frozenset[str] = frozenset()

    def paint(self, painter: QPainter, centre: QPointF, radius: float) -> None:
        colours = theme.colours()
        paper, ink = QColor(colours.surface), QColor(colours.text)
        outer = radius + (2.6 if "wrong" in self.facts else 0)
        if "flipped" in self.facts:
            _rays(painter, centre, outer + 2.5)
        if "wrong" in self.facts:
            self._shape(painter, centre, outer, paper, QPen(ink, 1.4))
        fill = theme.colour_of(self.side) if self.side else QColor(colours.muted)
        if "no vote" in self.facts:
            self._shape(painter, centre, radius - 0.4, paper, QPen(fill, 1.4))
        else:
            self._shape(painter, centre, radius + 0.4, fill, QPen(paper, 0.8))
        if "moved" in self.facts:
            end = QPointF(radius, -radius) * 0.75
            slash = fill if "no vote" in self.facts else paper
            painter.setPen(QPen(slash, max(1.4, radius * 0.3), c=Qt.PenCapStyle.FlatCap))
            painter.drawLine(centre - end, centre + end)
        if "labelled" in self.facts:
            painter.setPen(QPen(paper, 1.2))
            painter.setBrush(ink)
            painter.drawEllipse(centre, radius / 2, radius / 2)
        if "rebel" in self.facts:
            tip = centre + QPointF(0, outer + 0.5)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(ink)
            painter.drawPolygon([tip, tip + QPointF(-3.5, 5), tip + QPointF(3.5, 5)])
        if "pinned" in self.facts:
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
    """Paint the glow behind the selected speaker, or a fainter one for those who would flip too.

    It has no outline, since a ring means wrong.
    """
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(glow(0.5 if is_follower else 1.3))
    reach = radius + (4.5 if is_follower else 7)
    painter.drawEllipse(centre, reach, reach)


def glow(strength: float = 1.0) -> QColor:
    """The colour that highlights the selection."""
    colour = QColor("#ffd84d")
    colour.setAlphaF(strength * (0.5 if theme.is_dark() else 0.75))
    return colour


def similarity_colour(alpha: float = 1.0) -> QColor:
    return theme.colour_of(Coarse.OPINION, alpha)


def _rays(painter: QPainter, centre: QPointF, radius: float) -> None:
    painter.setPen(QPen(theme.colour_of(Meaning.MIXED), 1.7, c=Qt.PenCapStyle.RoundCap))
    ways = [QPointF(math.cos(k * math.pi / 4), math.sin(k * math.pi / 4)) for k in range(8)]
    painter.drawLines([QLineF(centre + way * radius, centre + way * (radius + 3)) for way in ways])


class Stamps:
    """Copies marks and names onto one painter."""

    def __init__(self, painter: QPainter, font: QFont) -> None:
        self._painter, self._font = painter, font.toString()
        self._screen = painter.device().devicePixelRatio(), theme.is_dark()

    def mark(self, mark: Mark, centre: QPointF, radius: float) -> None:
        half, picture = int(radius) + REACH, _picture(mark, radius, *self._screen)
        self._painter.drawPixmap(round(centre.x()) - half, round(centre.y()) - half, picture)

    def name(self, name: str, box: Box) -> None:
        left, top, right, bottom = box
        size = round(right - left), round(bottom - top)
        picture = _name_picture(name, self._font, size, *self._screen)
        self._painter.drawPixmap(round(left), round(top), picture)


@lru_cache(maxsize=1024)
def _name_picture(
    name: str, font: str, size: tuple[int, int], ratio: float, is_dark: bool
) -> QPixmap:
    paper, face = QColor(theme.colours().sunken), QFont()
    paper.setAlphaF(0.8)
    face.fromString(font)
    picture = blank(QSize(*size), ratio, paper)
    with QPainter(picture) as painter:
        painter.setFont(face)
        painter.setPen(QColor(theme.colours().text))
        # The box is lower than a line. What is cut off is above the capitals, and not a g's tail.
        place = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom
        painter.drawText(QRect(0, 0, *size), place, name)
    return picture


@lru_cache(maxsize=1024)
def _picture(mark: Mark, radius: float, ratio: float, is_dark: bool) -> QPixmap:
    half = int(radius) + REACH
    picture = blank(QSize(2 * half, 2 * half), ratio, QColor(Qt.GlobalColor.transparent))
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        mark.paint(painter, QPointF(half, half), radius)
    return picture


def blank(size: QSize, ratio: float, colour: QColor) -> QPixmap:
    picture = QPixmap(size * ratio)
    picture.setDevicePixelRatio(ratio)
    picture.fill(colour)
    return picture
