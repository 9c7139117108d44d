"""The graph on screen: painting in time for a slider, and the mouse and keys."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QWheelEvent,
)
from PySide6.QtWidgets import QToolTip, QWidget

from annotator.window import theme
from annotator.window.review.debates import prose
from annotator.window.review.debates.graph.legend import Legend
from annotator.window.review.debates.graph.scene import Backdrop, Scene
from annotator.window.review.debates.graph.viewport import GraphContents, GraphViewport
from annotator.window.review.debates.view_model import DebateViewModel, SpeakerSelection
from annotator.window.widgets.basics import tooltip
from core.debates.graph import Scenario
from core.debates.whatif.analysis import AnalysisRequest, spring_layout

MOST_ZOOM = 12.0
ZOOM_STEP = 1.4
ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


class GraphView(QWidget):
    speaker_chosen = Signal(str)

    def __init__(self, view_model: DebateViewModel) -> None:
        super().__init__(mouseTracking=True, focusPolicy=Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Graph of the debate")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumHeight(150)
        self._view_model = view_model
        self._contents = GraphContents(view_model.outcome.inputs, view_model.drawn)
        self._springs = view_model.lookup(spring_layout, self._follow)
        self._speaker = view_model.selection.speaker
        self._uses_springs = False
        self._viewport: GraphViewport | None = None
        self._backdrop = Backdrop()
        self._found: set[str] | None = None
        self._grab: tuple[QPointF, QPointF] | None = None
        self._has_panned = False
        self._outcome = view_model.outcome
        self._just_flipped: list[str] = []
        self.legend = Legend()
        view_model.moved.connect(self._note_flips)
        view_model.changed.connect(self._follow)

    @property
    def scene(self) -> Scene:
        view_model, area = self._view_model, QRectF(self.rect()).adjusted(1, 1, -1, 0)
        viewport = self._viewport
        if not (viewport and viewport.contents is self._contents and viewport.area == area):
            before = viewport
            self._viewport = viewport = GraphViewport(self._contents, area, self.legend.font())
            if before and before.contents.inputs.trained is self._contents.inputs.trained:
                viewport.look(before.zoom, before.pan)
        margin = (view_model.margins or {}).get(view_model.selection.speaker)
        followers = (
            [it for it in margin.followers if it in view_model.outcome.sides] if margin else []
        )
        return Scene(
            viewport,
            view_model.outcome,
            view_model.selection,
            followers,
            self._found,
            self._just_flipped,
        )

    def use_springs(self, uses_springs: bool) -> None:
        self._uses_springs = uses_springs
        self._follow()

    def zoom_by(self, factor: float, about: QPointF | None = None) -> None:
        viewport = self.scene.viewport
        if about is None:
            about = next((viewport.centres[it] for it in self.scene.chosen), viewport.plot.center())
        fixed, zoom = (
            about - viewport.plot.topLeft(),
            min(max(viewport.zoom * factor, 1), MOST_ZOOM),
        )
        viewport.look(zoom, fixed - (fixed - viewport.pan) * (zoom / viewport.zoom))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        scene = self.scene
        self.legend.show_scene(scene)
        backdrop = self._backdrop.of(scene, self.size(), self.devicePixelRatioF())
        uses_keys = self.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, backdrop)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            scene.paint_speakers(painter)
            if uses_keys and self.hasFocus():
                painter.setPen(QPen(QColor(theme.colours().accent), 2))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRoundedRect(scene.viewport.plot, 7, 7)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grab, self._has_panned = (event.position(), self.scene.viewport.pan), False
        if event.button() is Qt.MouseButton.RightButton:  # the menu is for what was clicked
            self.mouseReleaseEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grab is None:
            is_over = self._at(event.position()) is not None
            self.setCursor(
                Qt.CursorShape.PointingHandCursor if is_over else Qt.CursorShape.ArrowCursor
            )
        elif (drag := event.position() - self._grab[0]).manhattanLength() > 6 or self._has_panned:
            self._has_panned = True
            self.scene.viewport.look(self.scene.viewport.zoom, self._grab[1] + drag)
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._grab = None
        if self._has_panned or (selection := self._at(event.position())) is None:
            return
        if selection.link:
            self._view_model.inspect(selection)
        else:
            self.speaker_chosen.emit(selection.speaker)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(ZOOM_STEP ** (event.angleDelta().y() / 240), event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """An arrow key selects the nearest speaker in its direction."""
        way, viewport = ARROWS.get(Qt.Key(event.key())), self.scene.viewport
        if way is None:
            super().keyPressEvent(event)
            return
        builder = self._view_model.outcome.inputs.builder
        offsets = (
            viewport.points
            - viewport.points[builder.places.get(self._view_model.selection.speaker, 0)]
        )
        ahead, aside = offsets @ way, np.abs(offsets @ way[::-1])
        if (ahead > 0).any():
            nearest = np.where(ahead > 0, ahead + 2 * aside, np.inf).argmin()
            self.speaker_chosen.emit(builder.speakers[nearest])

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            selection = self._at(QPointF(event.pos()))
            text = prose.describe(self._view_model, selection) if selection else ""
            QToolTip.showText(event.globalPos(), tooltip(text), self)
            return True
        return super().event(event)

    def _at(self, point: QPointF) -> SpeakerSelection | None:
        """What is at a point: a speaker, or else a link of the selected speaker, or any link."""
        scene, speakers = self.scene, self._view_model.outcome.cut.speakers
        if (place := scene.viewport.speaker_near(point)) is not None:
            return SpeakerSelection(speakers[place])
        near = partial(scene.viewport.edges.near, point, within=4)
        link = near(scene.foreground) or near(scene.background)
        if link is None or not scene.viewport.plot.contains(point):
            return None
        one, other = (speakers[end] for end in link.ends)
        if other == self._view_model.selection.speaker:
            one, other = other, one
        return SpeakerSelection(one, link.stroke.kind, other)

    def _follow(self) -> None:
        view_model = self._view_model
        inputs, before = view_model.outcome.inputs, self._contents
        springs: Mapping[str, tuple[float, float]] | None = None
        if self._uses_springs:
            request = replace(AnalysisRequest.behind(view_model.outcome), scenario=Scenario())
            springs = self._springs.of(request, since=view_model.editor.run.id)
            if springs is None and before.inputs.trained is inputs.trained:  # until they come
                springs = before.springs
        if before.drawn is not view_model.drawn or before.springs is not springs:
            self._contents = GraphContents(inputs, view_model.drawn, springs)
        is_searching = view_model.found.matches is not None
        self._found = {turn.speaker for turn in view_model.found.turns()} if is_searching else None
        if view_model.selection.speaker != self._speaker:
            self._speaker = view_model.selection.speaker
            self._bring_into_view()
        self.setAccessibleDescription(prose.describe(view_model, view_model.selection))
        self._note_flips()

    def _note_flips(self) -> None:
        before, now = self._outcome, self._view_model.outcome
        self._outcome = now
        if before.inputs.trained is not now.inputs.trained:
            self._just_flipped = []
        elif flipped := [it for it, side in now.labels.items() if before.labels[it] is not side]:
            self._just_flipped = flipped
        self.update()

    def _bring_into_view(self) -> None:
        scene, viewport = self.scene, self.scene.viewport
        for place in scene.chosen[:1]:
            if not viewport.plot.contains(viewport.centres[place]):
                viewport.look(
                    viewport.zoom, viewport.pan + viewport.plot.center() - viewport.centres[place]
                )
