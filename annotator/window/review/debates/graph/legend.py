"""The graph's key, which has only the symbols that are on view."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from annotator.window import theme
from annotator.window.review.debates.graph.edges import Stroke
from annotator.window.review.debates.graph.marks import Mark, paint_halo
from annotator.window.review.debates.graph.scene import Scene
from annotator.window.widgets.basics import explained
from core.debates.debate import Side
from core.debates.graph import LinkKind

SAMPLE, GAP = 20, 9
LINES = 2
"""It always has this room, so that the graph doesn't jump when a symbol comes or goes."""


Sample = Callable[[QPainter, QPointF], None]


def _fact(fact: str, radius: float = 4) -> Sample:
    return partial(Mark(None, frozenset([fact])).paint, radius=radius)


def _follower(painter: QPainter, centre: QPointF) -> None:
    paint_halo(painter, centre, 3, is_follower=True)
    Mark(None).paint(painter, centre, 3)


def _line(kind: LinkKind, is_severed: bool, painter: QPainter, centre: QPointF) -> None:
    painter.setPen(Stroke(kind, 1.5, is_severed).pen(opacity=1))
    painter.drawLine(centre - QPointF(9, 0), centre + QPointF(9, 0))


_SIDES = {Side.SUPPORT: "supports", Side.OPPOSE: "opposes", None: "no side"}
SYMBOLS: dict[str, Sample] = {
    **{name: partial(Mark(side).paint, radius=4) for side, name in _SIDES.items()},
    "labelled": _fact("labelled", radius=5),
    "wrong": _fact("wrong"),
    "rebel": _fact("rebel", radius=3),
    "no vote": _fact("no vote"),
    "moved by links": _fact("moved"),
    "flipped": _fact("flipped", radius=2.5),
    "pinned": _fact("pinned"),
    "would flip too": _follower,
    "reference": partial(_line, LinkKind.REFERENCE, False),
    "similar": partial(_line, LinkKind.SIMILARITY, False),
    "across sides": partial(_line, LinkKind.REFERENCE, True),
}


class Legend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * 0.9)
        self.setFont(font)
        self.setAccessibleName("Legend")
        self.setFixedHeight(LINES * (self.fontMetrics().height() + 2))
        explained(self, "Rebel", "Reference", "Link")
        self.symbols: list[str] = []

    def show_scene(self, scene: Scene) -> None:
        on_view = set(_symbols(scene))
        if (symbols := [it for it in SYMBOLS if it in on_view]) != self.symbols:
            self.symbols = symbols
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        x, y, line = 0.0, 0.0, self.height() / LINES
        sizes = {it: SAMPLE + self.fontMetrics().horizontalAdvance(it) for it in self.symbols}
        is_long = sum(sizes.values()) + GAP * (len(sizes) - 1) > self.width()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for text, size in sizes.items():
                if x + size > self.width() or (text == "reference" and is_long and not y):
                    x, y = 0, y + line
                SYMBOLS[text](painter, QPointF(x + SAMPLE / 2 - 1, y + line / 2))
                painter.setPen(QColor(theme.colours().muted))
                box = QRectF(x + SAMPLE, y, size, line)
                painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, text)
                x += size + GAP


def _symbols(scene: Scene) -> Iterator[str]:
    for mark in set(scene.marks):
        yield _SIDES[mark.side]
        yield from ("moved by links" if fact == "moved" else fact for fact in mark.facts)
    if scene.followers:
        yield "would flip too"
    for stroke in {edge.stroke for edge in (*scene.background, *scene.foreground)}:
        yield "reference" if stroke.kind is LinkKind.REFERENCE else "similar"
        if stroke.is_severed:
            yield "across sides"
