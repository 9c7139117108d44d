"""One moment of a debate, painted in two layers so that the screen can keep the lower one."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import cached_property

from PySide6.QtCore import QMarginsF, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from annotator.window import theme
from annotator.window.review.debates.desk import Focus
from annotator.window.review.debates.graph.marks import Mark, glow, paint_halo
from annotator.window.review.debates.graph.stage import Stage, Tag
from annotator.window.review.debates.graph.wires import (
    CROWD,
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

    @cached_property
    def chosen(self) -> list[int]:
        """The places of the chosen speaker, and of the other end of the chosen link."""
        places = self.outcome.case.wiring.places
        return [places[it] for it in (self.focus.speaker, self.focus.other) if it in places]

    @cached_property
    def chosen_link(self) -> Wire | None:
        kind = self.focus.kind
        return wire(self.outcome, kind, *self.chosen) if kind and len(self.chosen) == 2 else None

    def paint_links(self, painter: QPainter) -> None:
        wires, is_crowded = self.stage.wires, len(self.background) > CROWD
        is_fine = painter.device().devicePixelRatio() > 1  # where a hairline is thinner
        painter.setClipRect(self.stage.plot)
        wires.paint(painter, self.background, 0.24 if is_crowded and not is_fine else 0.4)
        if self.chosen_link:
            wires.paint(painter, self.foreground, opacity=0.35)
            painter.strokePath(wires.path(self.chosen_link), QPen(glow(), 8))
            wires.paint(painter, [self.chosen_link], opacity=1)
        else:
            wires.paint(painter, self.foreground, 0.85 if len(self.foreground) < 12 else 0.6)
        self._paint_names(painter, self.stage.names.values())

    def paint_speakers(self, painter: QPainter, stamp: Stamp = Mark.paint) -> None:
        stage, places = self.stage, self.outcome.case.wiring.places
        radii = stage.radii.tolist()
        painter.setClipRect(stage.plot)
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
        unnamed = [place for place in self.chosen if place not in stage.names]
        self._paint_names(painter, [tag for it in unnamed for tag in stage.clearest_tag(it)])

    def _paint_names(self, painter: QPainter, tags: Iterable[Tag]) -> None:
        painter.setFont(self.stage.font)
        painter.setPen(QColor(theme.colours().text))
        paper = QColor(theme.colours().sunken)
        paper.setAlphaF(0.8)
        for box, text in tags:
            painter.fillRect(box.marginsRemoved(QMarginsF(0, 1, 0, 1)), paper)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)
