"""The links that are drawn, as plain paths: a graphics item for each would take many frames."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from annotator.window import theme
from annotator.window.review.debates.graph.marks import similarity_colour
from annotator.window.review.debates.view_model import SpeakerSelection
from core.debates.debate import Side
from core.debates.graph import LinkKind, pair
from core.debates.picture.layout import BEND, bent
from core.debates.whatif.outcome import Outcome
from core.statistics.bootstrap import Floats

MOST_SIMILAR = 5
CROWD = 80
"""With more links than this, those in the background are hairlines, which Qt paints fastest."""
HAIRLINE = 0.0


class Stroke(NamedTuple):
    kind: LinkKind
    width: float
    is_severed: bool
    side: Side | None = None
    """The side of both its ends. None if the link is severed."""
    is_edited: bool = False
    is_off: bool = False

    def pen(self, opacity: float) -> QPen:
        if self.is_edited:
            colour, opacity = QColor(theme.colours().text), 1
        elif self.kind is LinkKind.SIMILARITY:
            colour = similarity_colour()
        else:
            colour = theme.colour_of(self.side) if self.side else QColor(theme.colours().muted)
        colour.setAlphaF(opacity)
        pen = QPen(colour, self.width, c=Qt.PenCapStyle.FlatCap)
        if self.is_off:
            pen.setStyle(Qt.PenStyle.DotLine)
        elif self.is_severed:
            pen.setDashPattern([4 / max(self.width, 1), 3.5 / max(self.width, 1)])
        return pen


class Edge(NamedTuple):
    ends: tuple[int, int]
    """The indexes of its two speakers, the smaller first."""
    stroke: Stroke


def background_edges(outcome: Outcome) -> list[Edge]:
    """Every reference link. Party links need no lines, since the lanes show them."""
    ones, others = np.nonzero(np.triu(outcome.strengths[LinkKind.REFERENCE]))
    width, sides = (
        HAIRLINE if len(ones) > CROWD else 1.2,
        list(map(outcome.sides.get, outcome.labels)),
    )
    severed = Stroke(LinkKind.REFERENCE, width, is_severed=True)
    whole = {side: Stroke(LinkKind.REFERENCE, width, False, side) for side in (*Side, None)}
    return [
        Edge((one, other), whole[sides[one]] if sides[one] is sides[other] else severed)
        for one, other in zip(ones.tolist(), others.tolist(), strict=True)
    ]


def foreground_edges(outcome: Outcome, selection: SpeakerSelection) -> list[Edge]:
    """Links that the user set, and the chosen speaker's own."""
    places = outcome.inputs.builder.places
    links = {
        (kind, places[one], places[other])
        for kind, (one, other) in outcome.scenario.links
        if one in places and other in places
    }
    if (own := places.get(selection.speaker)) is not None:
        for kind, most in (LinkKind.REFERENCE, None), (LinkKind.SIMILARITY, MOST_SIMILAR):
            row = outcome.strengths[kind][own]
            strongest = np.argsort(-row, kind="stable")[: np.count_nonzero(row)][:most]
            links |= {(kind, own, other) for other in strongest.tolist()}
    return list(dict.fromkeys(edge(outcome, *link) for link in sorted(links)))


def edge(outcome: Outcome, kind: LinkKind, one: int, other: int) -> Edge:
    """The edge for one link. Width shows strength, in a few steps so that links share pens."""
    strength = float(outcome.strengths[kind][one, other])
    speakers = pair(outcome.cut.speakers[one], outcome.cut.speakers[other])
    side, far_side = (outcome.sides.get(speaker) for speaker in speakers)
    stroke = Stroke(
        kind,
        width=1.2 + round(3 * strength / (strength + 1)) / 2,
        is_severed=side is not far_side,
        side=side if side is far_side else None,
        is_edited=(kind, speakers) in outcome.scenario.links,
        is_off=strength == 0,
    )
    return Edge((min(one, other), max(one, other)), stroke)


class EdgePaths:
    """Draws and finds edges between speakers at fixed points."""

    def __init__(self, points: Floats) -> None:
        self._points = points.tolist()
        self._paths: dict[tuple[LinkKind, tuple[int, int]], QPainterPath] = {}

    def paint(self, painter: QPainter, edges: Iterable[Edge], opacity: float) -> None:
        by_stroke = defaultdict(list)
        for each in edges:
            by_stroke[each.stroke].append(self.path(each))
        for stroke, paths in by_stroke.items():
            pen = stroke.pen(opacity)
            for path in paths:  # joined into one, they take three times as long
                painter.strokePath(path, pen)

    def path(self, edge: Edge) -> QPainterPath:
        if (key := (edge.stroke.kind, edge.ends)) not in self._paths:
            start, control, end = (QPointF(*point) for point in self._corners(edge))
            self._paths[key] = QPainterPath(start)
            self._paths[key].quadTo(control, end)
        return self._paths[key]

    def near(self, point: QPointF, edges: list[Edge], within: float) -> Edge | None:
        if not edges:
            return None
        along = np.linspace(0, 1, 13)[:, None]
        weights = np.hstack([(1 - along) ** 2, 2 * along * (1 - along), along**2])
        knots = weights @ np.array([self._corners(each) for each in edges]) - point.toTuple()
        starts, steps = knots[:, :-1], np.diff(knots, axis=1)
        shares = -(starts * steps).sum(axis=2) / np.maximum((steps**2).sum(axis=2), 1e-9)
        nearest = starts + np.clip(shares, 0, 1)[..., None] * steps
        distances = np.linalg.norm(nearest, axis=2).min(axis=1)
        return edges[int(distances.argmin())] if distances.min() <= within else None

    def _corners(self, edge: Edge) -> list[tuple[float, float]]:
        """The curve's three points. Kinds bend opposite ways, so that a pair's links stay apart."""
        one, other = (self._points[end] for end in edge.ends)
        return bent(one, other, BEND if edge.stroke.kind is LinkKind.REFERENCE else -BEND)
