"""One moment of a debate, painted in two layers so that the screen can keep the lower one."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property

from PySide6.QtCore import QMarginsF, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from annotator.window import theme
from annotator.window.review.debates.desk import Focus
from annotator.window.review.debates.graph.marks import Mark, paint_halo
from annotator.window.review.debates.graph.stage import Stage
from annotator.window.review.debates.graph.wires import (
    Wire,
    background_wires,
    foreground_wires,
    wire,
)
from core.stance.whatif.outcome import Outcome

Stamp = Callable[[Mark, QPainter, QPointF, float], None]


@dataclass(frozen=True, eq=False)
class Scene:
    stage: Stage
    outcome: Outcome
    focus: Focus
    followers: Collection[str] = ()
    found: Collection[str] | None = None
    """Who the search finds. The others fade."""

    @cached_property
    def background(self) -> list[Wire]:
        return background_wires(self.outcome)

    @cached_property
    def foreground(self) -> list[Wire]:
        return foreground_wires(self.outcome, self.focus)

    def paint_web(self, painter: QPainter) -> None:
        painter.setClipRect(self.stage.plot)
        is_fine = painter.device().devicePixelRatio() > 1  # where a hairline is thinner
        is_crowded = any(each.width == 0 for each in self.background[:1])
        opacity = 0.13 if is_crowded and not is_fine else 0.22
        self.stage.wires.paint(painter, self.background, opacity)

    def paint_speakers(self, painter: QPainter, stamp: Stamp = Mark.paint) -> None:
        stage, places = self.stage, self.outcome.case.wiring.places
        radii = stage.radii.tolist()
        painter.setClipRect(stage.plot)
        if self.focus.kind and self.focus.speaker in places and self.focus.other in places:
            ends = places[self.focus.speaker], places[self.focus.other]
            chosen = wire(self.outcome, self.focus.kind, *ends)
            self.paint_glow(painter, chosen, QColor(255, 216, 77, 110 if theme.is_dark() else 200))
        stage.wires.paint(painter, self.foreground, opacity=0.62)
        for speaker in (*self.followers, self.focus.speaker):
            if (place := places.get(speaker)) is not None:
                is_follower = speaker != self.focus.speaker
                paint_halo(painter, stage.centres[place], radii[place], is_follower)

        standings = list(enumerate(self.outcome.standings.values()))
        # Whoever has something to show goes on top.
        standings.sort(key=lambda it: (it[1].is_pinned, it[1].is_flipped, it[1].is_wrong))
        for place, standing in standings:
            painter.setOpacity(1 if self.found is None or standing.speaker in self.found else 0.2)
            stamp(Mark.of(standing), painter, stage.centres[place], radii[place])
        painter.setOpacity(1)

    def paint_names(self, painter: QPainter) -> None:
        painter.setFont(self.stage.font)
        paper = QColor(theme.colours().sunken)
        paper.setAlphaF(0.7)
        painter.setPen(QColor(theme.colours().text))
        for box, text in self.stage.names:
            painter.fillRect(box.marginsRemoved(QMarginsF(0, 1, 0, 1)), paper)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)

    def paint_glow(self, painter: QPainter, link: Wire, colour: QColor) -> None:
        painter.strokePath(self.stage.wires.path(link), QPen(colour, 7))
