"""The links that are drawn, as a few paths: one item each would take many frames to paint."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from annotator.window import theme
from annotator.window.review.debates.desk import Focus
from annotator.window.review.debates.graph.marks import similarity_colour
from core.records.graph import LinkKind
from core.stance.flow import Floats
from core.stance.whatif.outcome import Outcome

BEND = 0.09
MOST_SIMILAR = 5
CROWD = 80
"""With more links than this, those in the background are hairlines."""


@dataclass(frozen=True, slots=True)
class Wire:
    kind: LinkKind
    ends: tuple[int, int]
    """Places among the speakers, the lesser first."""
    is_severed: bool
    is_edited: bool = False
    width: float = 0.0


def background_wires(outcome: Outcome) -> list[Wire]:
    """Every reference link. Party links need no lines, since the lanes show them."""
    strengths, supports = outcome.strengths[LinkKind.REFERENCE], outcome.cut.supports
    ones, others = np.nonzero(np.triu(strengths))
    severed = (supports[ones] != supports[others]).tolist()
    width = 0.0 if len(ones) > CROWD else 1.1
    return [
        Wire(LinkKind.REFERENCE, (one, other), is_severed, width=width)
        for one, other, is_severed in zip(ones.tolist(), others.tolist(), severed, strict=True)
    ]


def foreground_wires(outcome: Outcome, focus: Focus | None) -> list[Wire]:
    """Links that the user set, and the chosen speaker's own, as wide as they are strong."""
    places = outcome.case.wiring.places
    edited = {
        (kind, *sorted((places[one], places[other])))
        for kind, (one, other) in outcome.scenario.links
        if one in places and other in places
    }
    links = set(edited)
    if focus and (own := places.get(focus.speaker)) is not None:
        for kind, most in (LinkKind.REFERENCE, None), (LinkKind.SIMILARITY, MOST_SIMILAR):
            row = outcome.strengths[kind][own]
            strongest = np.argsort(-row, kind="stable")[: np.count_nonzero(row)][:most]
            links |= {(kind, *sorted((own, other))) for other in strongest.tolist()}
    return [wire(outcome, link[0], link[1], link[2], link in edited) for link in sorted(links)]


def wire(outcome: Outcome, kind: LinkKind, one: int, other: int, is_edited: bool = False) -> Wire:
    strength = outcome.strengths[kind][one, other]
    width = 1 + round(3 * strength / (strength + 1)) / 2
    is_severed = bool(outcome.cut.supports[one] != outcome.cut.supports[other])
    return Wire(kind, (min(one, other), max(one, other)), is_severed, is_edited, width)


class Wires:
    """Draws and finds wires between speakers at fixed points."""

    def __init__(self, points: Floats) -> None:
        self._points = points
        self._paths: dict[tuple[LinkKind, tuple[int, int]], QPainterPath] = {}

    def paint(self, painter: QPainter, wires: Iterable[Wire], opacity: float) -> None:
        bundles: dict[tuple[LinkKind, bool, bool, float], QPainterPath] = defaultdict(QPainterPath)
        for each in wires:
            bundles[each.kind, each.is_severed, each.is_edited, each.width].addPath(self.path(each))
        for (kind, is_severed, is_edited, width), path in bundles.items():
            pen = wire_pen(kind, is_severed, is_edited, width, opacity)
            if width == 0 and painter.paintEngine().type() is not painter.paintEngine().Type.Raster:
                pen.setWidthF(0.7)  # in a drawing for print, a hairline would vanish
            painter.strokePath(path, pen)

    def path(self, wire: Wire) -> QPainterPath:
        if (key := (wire.kind, wire.ends)) not in self._paths:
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
        (x, y), (far_x, far_y) = sorted(self._points[end].tolist() for end in wire.ends)
        bend = BEND if wire.kind is LinkKind.REFERENCE else -BEND
        control = (x + far_x) / 2 - bend * (far_y - y), (y + far_y) / 2 + bend * (far_x - x)
        return [(x, y), control, (far_x, far_y)]


def wire_pen(
    kind: LinkKind, is_severed: bool, is_edited: bool, width: float, opacity: float
) -> QPen:
    colours = theme.colours()
    plain = similarity_colour() if kind is LinkKind.SIMILARITY else QColor(colours.text)
    colour = QColor(colours.accent) if is_edited else plain
    colour.setAlphaF(1 if is_edited else opacity)
    pen = QPen(colour, width, c=Qt.PenCapStyle.FlatCap)
    if is_severed:
        pen.setDashPattern([4 / max(width, 1), 3.5 / max(width, 1)])
    return pen
