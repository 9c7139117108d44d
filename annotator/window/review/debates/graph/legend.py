"""The key beneath the graph."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from annotator.window import theme
from annotator.window.review.debates.graph.edges import Stroke
from annotator.window.review.debates.graph.marks import Mark, paint_halo
from core.records.debates import Side
from core.records.graph import LinkKind

SAMPLE, GAP = 22, 9

Sample = Callable[[QPainter, QPointF], None]


class Legend:
    """The graph's key. Its entries are fixed, so that the plot doesn't jump during a drag."""

    def __init__(
        self,
        has_votes: bool,
        has_non_voters: bool,
        metrics: QFontMetricsF,
        width: float,
        corner: float,
    ) -> None:
        speakers: dict[str, Sample] = {
            "supports": _mark(Mark(Side.SUPPORT)),
            "opposes": _mark(Mark(Side.OPPOSE)),
            "wrong": _mark(Mark(None, is_wrong=True)),
            "rebel": _mark(Mark(None, is_rebel=True), radius=3),
            "no vote": _mark(Mark(None, is_non_voter=True)),
            "moved by links": _mark(Mark(None, is_moved=True)),
            "flipped": _mark(Mark(None, is_flipped=True), radius=2.5),
            "pinned": _mark(Mark(None, is_pinned=True)),
            "would flip too": _follower,
        }
        if not has_votes:
            del speakers["wrong"], speakers["rebel"]
        if not has_non_voters:
            del speakers["no vote"]
        links: dict[str, Sample] = {
            "reference": partial(_line, LinkKind.REFERENCE, False),
            "similar": partial(_line, LinkKind.SIMILARITY, False),
            "across sides": partial(_line, LinkKind.REFERENCE, True),
        }

        line = metrics.height() + 2
        self._placed: list[tuple[QRectF, str, Sample]] = []
        x, y = 0.0, 3.0
        for group in speakers, links:
            sizes = {text: SAMPLE + metrics.horizontalAdvance(text) + GAP for text in group}
            if x and x + sum(sizes.values()) > width:
                x, y = 0.0, y + line
            for text, size in sizes.items():
                if x and x + size - GAP > width:
                    x, y = 0.0, y + line
                self._placed.append((QRectF(x, y, size, line), text, group[text]))
                x += size
        self.height = y + line * (2 if x + corner > width else 1)

    def paint(self, painter: QPainter, corner: QPointF) -> None:
        for place, text, sample in self._placed:
            box = place.translated(corner)
            sample(painter, QPointF(box.left() + SAMPLE / 2 - 1, box.center().y()))
            painter.setPen(QColor(theme.colours().muted))
            painter.drawText(box.adjusted(SAMPLE, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, text)


def _mark(mark: Mark, radius: float = 4) -> Sample:
    return partial(mark.paint, radius=radius)


def _follower(painter: QPainter, centre: QPointF) -> None:
    paint_halo(painter, centre, 3, is_follower=True)
    Mark(None).paint(painter, centre, 3)


def _line(kind: LinkKind, is_severed: bool, painter: QPainter, centre: QPointF) -> None:
    painter.setPen(Stroke(kind, 1.5, is_severed).pen(opacity=1))
    painter.drawLine(centre - QPointF(9, 0), centre + QPointF(9, 0))
