"""Pictures that are drawn once and then copied, which is many times as fast."""

from functools import lru_cache

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPixmap

from annotator.window import theme
from annotator.window.review.debates.graph.marks import REACH, Mark
from annotator.window.review.debates.graph.scene import Scene


class Backdrop:
    """The stage and the links, which most steps of a slider leave as they are."""

    def __init__(self) -> None:
        self._key: object = None
        self._picture = QPixmap()

    def of(self, scene: Scene, size: QSize, ratio: float) -> QPixmap:
        links = scene.background, scene.foreground, scene.chosen_link
        if (key := (scene.stage.wires, links, theme.is_dark(), ratio)) != self._key:
            self._key, self._picture = key, _blank(size, ratio, QColor(theme.colours().surface))
            with QPainter(self._picture) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                scene.stage.paint(painter)
                scene.paint_links(painter)
        return self._picture


def stamp(mark: Mark, painter: QPainter, centre: QPointF, radius: float) -> None:
    half = int(radius) + REACH
    picture = _picture(mark, radius, painter.device().devicePixelRatio(), theme.is_dark())
    painter.drawPixmap(round(centre.x()) - half, round(centre.y()) - half, picture)


@lru_cache(maxsize=1024)
def _picture(mark: Mark, radius: float, ratio: float, is_dark: bool) -> QPixmap:
    half = int(radius) + REACH
    picture = _blank(QSize(2 * half, 2 * half), ratio, QColor(Qt.GlobalColor.transparent))
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        mark.paint(painter, QPointF(half, half), radius)
    return picture


def _blank(size: QSize, ratio: float, colour: QColor) -> QPixmap:
    picture = QPixmap(size * ratio)
    picture.setDevicePixelRatio(ratio)
    picture.fill(colour)
    return picture
