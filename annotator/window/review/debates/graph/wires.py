"""The links that are drawn, as a few paths: one item each would take many frames to paint."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPaintEngine, QPainter, QPainterPath, QPen

from annotator.window import theme
from annotator.window.review.debates.desk import Focus
from annotator.window.review.debates.graph.marks import similarity_colour
from core.records.arrays import Floats
from core.records.debates import Side
from core.records.graph import LinkKind, pair
from core.stance.whatif.outcome import Outcome

BEND = 0.1
MOST_SIMILAR = 5
CROWD = 80
"""With more links than this, those in the background are hairlines, which Qt paints fastest."""
HAIRLINE = 0.0


class Stroke(NamedTuple):
    kind: LinkKind
    width: float
    is_severed: bool
    side: Side | None = None
    """Of both its ends, if it is not severed."""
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


class Wire(NamedTuple):
    ends: tuple[int, int]
    """Places among the speakers, the lesser first."""
    stroke: Stroke


def background_wires(outcome: Outcome) -> list[Wire]:
    """Every reference link. Party links need no lines, since the lanes show them."""
    ones, others = np.nonzero(np.triu(outcome.strengths[LinkKind.REFERENCE]))
    width, sides = HAIRLINE if len(ones) > CROWD else 1.2, list(outcome.labels.values())
    severed = Stroke(LinkKind.REFERENCE, width, is_severed=True)
    whole = {side: Stroke(LinkKind.REFERENCE, width, False, side) for side in Side}
    return [
        Wire((one, other), whole[sides[one]] if sides[one] is sides[other] else severed)
        for one, other in zip(ones.tolist(), others.tolist(), strict=True)
    ]


def foreground_wires(outcome: Outcome, focus: Focus) -> list[Wire]:
    """Links that the user set, and the chosen speaker's own."""
    places = outcome.case.wiring.places
    links = {
        (kind, places[one], places[other])
        for kind, (one, other) in outcome.scenario.links
        if one in places and other in places
    }
    if (own := places.get(focus.speaker)) is not None:
        for kind, most in (LinkKind.REFERENCE, None), (LinkKind.SIMILARITY, MOST_SIMILAR):
            row = outcome.strengths[kind][own]
            strongest = np.argsort(-row, kind="stable")[: np.count_nonzero(row)][:most]
            links |= {(kind, own, other) for other in strongest.tolist()}
    return list(dict.fromkeys(wire(outcome, *link) for link in sorted(links)))


def wire(outcome: Outcome, kind: LinkKind, one: int, other: int) -> Wire:
    """As wide as it is strong, in a few steps so that links can share a path."""
    strength = float(outcome.strengths[kind][one, other])
    speakers = pair(outcome.cut.speakers[one], outcome.cut.speakers[other])
    side, far_side = (outcome.labels[speaker] for speaker in speakers)
    stroke = Stroke(
        kind,
        width=1.2 + round(3 * strength / (strength + 1)) / 2,
        is_severed=side is not far_side,
        side=side if side is far_side else None,
        is_edited=(kind, speakers) in outcome.scenario.links,
        is_off=strength == 0,
    )
    return Wire((min(one, other), max(one, other)), stroke)


class Wires:
    """Draws and finds wires between speakers at fixed points."""

    def __init__(self, points: Floats) -> None:
        self._points = points.tolist()
        self._paths: dict[tuple[LinkKind, tuple[int, int]], QPainterPath] = {}

    def paint(self, painter: QPainter, wires: Iterable[Wire], opacity: float) -> None:
        bundles: dict[Stroke, QPainterPath] = defaultdict(QPainterPath)
        for each in wires:
            bundles[each.stroke].addPath(self.path(each))
        is_drawing = painter.paintEngine().type() is QPaintEngine.Type.SVG
        for stroke, path in bundles.items():
            if is_drawing and stroke.width == HAIRLINE:  # which would vanish in print
                stroke = stroke._replace(width=0.7)
            painter.strokePath(path, stroke.pen(opacity))

    def path(self, wire: Wire) -> QPainterPath:
        if (key := (wire.stroke.kind, wire.ends)) not in self._paths:
            start, control, end = (QPointF(*point) for point in self._corners(wire))
            self._paths[key] = QPainterPath(start)
            self._paths[key].quadTo(control, end)
        return self._paths[key]

    def near(self, point: QPointF, wires: list[Wire], within: float) -> Wire | None:
        if not wires:
            return None
        along = np.linspace(0, 1, 13)[:, None]
        weights = np.hstack([(1 - along) ** 2, 2 * along * (1 - along), along**2])
        knots = weights @ np.array([self._corners(each) for each in wires]) - point.toTuple()
        starts, steps = knots[:, :-1], np.diff(knots, axis=1)
        shares = -(starts * steps).sum(axis=2) / np.maximum((steps**2).sum(axis=2), 1e-9)
        nearest = starts + np.clip(shares, 0, 1)[..., None] * steps
        distances = np.linalg.norm(nearest, axis=2).min(axis=1)
        return wires[int(distances.argmin())] if distances.min() <= within else None

    def _corners(self, wire: Wire) -> list[tuple[float, float]]:
        """The kinds bend opposite ways, so that two links between one pair stay apart."""
        (x, y), (far_x, far_y) = sorted(self._points[end] for end in wire.ends)
        bend = BEND if wire.stroke.kind is LinkKind.REFERENCE else -BEND
        control = (x + far_x) / 2 - bend * (far_y - y), (y + far_y) / 2 + bend * (far_x - x)
        return [(x, y), control, (far_x, far_y)]
