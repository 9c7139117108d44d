"""One moment of a debate, painted in two layers so that the screen can keep the lower one."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from PySide6.QtCore import QLineF, QSize
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap

from annotator.window import theme
from annotator.window.review.debates.graph.edges import (
    CROWD,
    Edge,
    background_edges,
    edge,
    foreground_edges,
)
from annotator.window.review.debates.graph.marks import Mark, Stamps, blank, glow, paint_halo
from annotator.window.review.debates.graph.viewport import GraphViewport
from annotator.window.review.debates.view_model import SpeakerSelection
from core.debates.picture.name_places import NameSpot
from core.debates.whatif.outcome import Outcome


@dataclass(frozen=True, eq=False)
class Scene:
    viewport: GraphViewport
    outcome: Outcome
    selection: SpeakerSelection
    followers: Collection[str] = ()
    found: Collection[str] | None = None
    """The speakers whom the search finds. The others fade."""
    just_flipped: Sequence[str] = ()
    """The speakers whom the latest edit moved to the other side, or back."""

    @cached_property
    def background(self) -> list[Edge]:
        return background_edges(self.outcome)

    @cached_property
    def foreground(self) -> list[Edge]:
        return foreground_edges(self.outcome, self.selection)

    @cached_property
    def marks(self) -> list[Mark]:
        drawn = self.viewport.contents.drawn
        return [Mark(it.side, drawn.facts(it)) for it in self.outcome.results.values()]

    @cached_property
    def chosen(self) -> list[int]:
        """The places of the chosen speaker, and of the other end of the chosen link."""
        places = self.outcome.inputs.builder.places
        return [places[it] for it in (self.selection.speaker, self.selection.other) if it in places]

    @cached_property
    def chosen_link(self) -> Edge | None:
        kind = self.selection.kind
        return edge(self.outcome, kind, *self.chosen) if kind and len(self.chosen) == 2 else None

    @cached_property
    def names(self) -> dict[int, NameSpot]:
        """Where each name is drawn, by the speaker's index."""
        first = [self.selection.speaker, *filter(None, [self.selection.other]), *self.just_flipped]
        wanted = self.viewport.contents.drawn.who_matters(self.outcome, first)
        return self.viewport.name_spots.assign(wanted, is_first_needed=True)

    def paint_links(self, painter: QPainter) -> None:
        edges, is_crowded = self.viewport.edges, len(self.background) > CROWD
        is_fine = painter.device().devicePixelRatio() > 1  # a hairline is thinner on such a screen
        painter.setClipRect(self.viewport.plot)
        edges.paint(painter, self.background, 0.24 if is_crowded and not is_fine else 0.4)
        if self.chosen_link:
            edges.paint(painter, self.foreground, opacity=0.35)
            painter.strokePath(edges.path(self.chosen_link), QPen(glow(), 8))
            edges.paint(painter, [self.chosen_link], opacity=1)
        else:
            edges.paint(painter, self.foreground, 0.85 if len(self.foreground) < 12 else 0.6)

    def paint_speakers(self, painter: QPainter) -> None:
        viewport, places = self.viewport, self.outcome.inputs.builder.places
        radii, stamps = viewport.radii.tolist(), Stamps(painter, viewport.font)
        painter.setClipRect(viewport.plot)
        for speaker in (*self.followers, self.selection.speaker):
            if (place := places.get(speaker)) is not None:
                is_follower = speaker != self.selection.speaker
                paint_halo(painter, viewport.centres[place], radii[place], is_follower)

        speakers = self.outcome.cut.speakers
        # Those with most to show are painted last, so that it shows.
        for place in sorted(range(len(speakers)), key=lambda it: len(self.marks[it].facts)):
            painter.setOpacity(1 if self.found is None or speakers[place] in self.found else 0.2)
            stamps.mark(self.marks[place], viewport.centres[place], radii[place])
        painter.setOpacity(1)
        painter.setPen(QPen(QColor(theme.colours().muted), 0))
        for place, spot in self.names.items():
            if spot.leader:
                painter.drawLine(QLineF(*spot.leader))
            stamps.name(viewport.contents.drawn.names[place], spot.box)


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
