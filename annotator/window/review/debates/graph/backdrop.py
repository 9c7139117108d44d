"""The lower layer of the graph, kept as a picture between the steps of a slider."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QColor, QPainter, QPixmap

from annotator.window import theme
from annotator.window.review.debates.graph.pictures import blank
from annotator.window.review.debates.graph.scene import Scene


class Backdrop:
    """The viewport and the links, which most steps of a slider leave as they are."""

    def __init__(self) -> None:
        self._key: object = None
        self._picture = QPixmap()

    def of(self, scene: Scene, size: QSize, ratio: float) -> QPixmap:
        links = scene.background, scene.foreground, scene.chosen_link
        if (key := (scene.viewport.edges, links, theme.is_dark(), ratio)) != self._key:
            self._key, self._picture = key, blank(size, ratio, QColor(theme.colours().surface))
            with QPainter(self._picture) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                scene.viewport.paint(painter)
                scene.paint_links(painter)
        return self._picture
