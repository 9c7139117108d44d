"""Pictures that are drawn once and then copied, which is many times as fast."""

from functools import lru_cache

from PySide6.QtCore import QPointF, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPixmap

from annotator.window import theme
from annotator.window.review.debates.graph.marks import REACH, Mark
from core.reporting.graph.names import Box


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
        painter.drawText(QRect(0, 0, *size), Qt.AlignmentFlag.AlignCenter, name)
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
