"""The graph on screen: painting in time for a slider, and the mouse and keys."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QMarginsF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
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
from annotator.window.review.debates import wording
from annotator.window.review.debates.desk import LANE, Desk, Focus
from annotator.window.review.debates.graph.pictures import Backdrop, stamp
from annotator.window.review.debates.graph.scene import Scene
from annotator.window.review.debates.graph.stage import Stage, Subject
from annotator.window.widgets.basics import tooltip
from core.stance.whatif.outcome import Case
from core.workflows.debates.analysis import Question, spring_layout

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

    def __init__(self, desk: Desk) -> None:
        super().__init__(mouseTracking=True, focusPolicy=Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Graph of the debate")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumHeight(150)
        self._desk = desk
        self._subject = self._new_subject()
        self._speaker = desk.focus.speaker
        self._uses_springs = False
        self._stage: Stage | None = None
        self._backdrop = Backdrop()
        self._found: set[str] | None = None
        self._grab: tuple[QPointF, QPointF] | None = None
        self._has_panned = False
        desk.moved.connect(self.update)
        desk.changed.connect(self._follow)

    @property
    def scene(self) -> Scene:
        desk, area = self._desk, QRectF(self.rect()).marginsRemoved(QMarginsF(1, 1, 1, 0))
        if not self._stage or (self._stage.subject, self._stage.area) != (self._subject, area):
            before = self._stage
            self._stage = Stage(self._subject, area, _smaller(self.font()))
            if before and before.subject.case.trained is self._subject.case.trained:
                self._stage.look(before.zoom, before.pan)
        margin = (desk.margins or {}).get(desk.focus.speaker)
        followers = margin.followers if margin else ()
        return Scene(self._stage, desk.outcome, desk.focus, followers, self._found)

    def use_springs(self, uses_springs: bool) -> None:
        self._uses_springs = uses_springs
        before, self._subject = self._subject, self._new_subject()
        if uses_springs:
            if before.case.trained is self._subject.case.trained:  # the old places do meanwhile
                self._subject = replace(self._subject, springs=before.springs)
            question = Question.behind(self._desk.outcome)
            take = partial(self._take_springs, self._subject.case)
            self._desk.session.ask(spring_layout, question, on_done=take, lane=LANE)
        self.update()

    def zoom_by(self, factor: float, about: QPointF | None = None) -> None:
        stage = self.scene.stage
        if about is None:
            about = next((stage.centres[it] for it in self.scene.chosen), stage.plot.center())
        fixed, zoom = about - stage.plot.topLeft(), min(max(stage.zoom * factor, 1), MOST_ZOOM)
        stage.look(zoom, fixed - (fixed - stage.pan) * (zoom / stage.zoom))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        scene = self.scene
        backdrop = self._backdrop.of(scene, self.size(), self.devicePixelRatioF())
        uses_keys = self.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, backdrop)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            scene.paint_speakers(painter, stamp)
            if uses_keys and self.hasFocus():
                painter.setPen(QPen(QColor(theme.colours().accent), 2))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRoundedRect(scene.stage.plot, 7, 7)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grab, self._has_panned = (event.position(), self.scene.stage.pan), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grab is None:
            is_over = self._at(event.position()) is not None
            self.setCursor(
                Qt.CursorShape.PointingHandCursor if is_over else Qt.CursorShape.ArrowCursor
            )
        elif (drag := event.position() - self._grab[0]).manhattanLength() > 6 or self._has_panned:
            self._has_panned = True
            self.scene.stage.look(self.scene.stage.zoom, self._grab[1] + drag)
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._grab = None
        if self._has_panned or (focus := self._at(event.position())) is None:
            return
        if focus.link:
            self._desk.inspect(focus)
        else:
            self.speaker_chosen.emit(focus.speaker)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(ZOOM_STEP ** (event.angleDelta().y() / 240), event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """An arrow goes to the nearest speaker that lies its way."""
        way, stage = ARROWS.get(Qt.Key(event.key())), self.scene.stage
        if way is None:
            super().keyPressEvent(event)
            return
        wiring = self._desk.outcome.case.wiring
        offsets = stage.points - stage.points[wiring.places.get(self._desk.focus.speaker, 0)]
        ahead, aside = offsets @ way, np.abs(offsets @ way[::-1])
        if (ahead > 0).any():
            nearest = np.where(ahead > 0, ahead + 2 * aside, np.inf).argmin()
            self.speaker_chosen.emit(wiring.speakers[nearest])

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            focus = self._at(QPointF(event.pos()))
            text = wording.describe(self._desk, focus) if focus else ""
            QToolTip.showText(event.globalPos(), tooltip(text), self)
            return True
        return super().event(event)

    def _at(self, point: QPointF) -> Focus | None:
        """A speaker comes before the chosen speaker's links, and those before the rest."""
        scene, speakers = self.scene, self._desk.outcome.cut.speakers
        if (place := scene.stage.speaker_near(point)) is not None:
            return Focus(speakers[place])
        near = partial(scene.stage.wires.near, point, within=4)
        link = near(scene.foreground) or near(scene.background)
        if link is None or not scene.stage.plot.contains(point):
            return None
        one, other = (speakers[end] for end in link.ends)
        if other == self._desk.focus.speaker:
            one, other = other, one
        return Focus(one, link.stroke.kind, other)

    def _follow(self) -> None:
        desk = self._desk
        if self._subject.case is not desk.outcome.case:
            self.use_springs(self._uses_springs)
        is_searching = desk.matches is not None
        self._found = {turn.speaker for turn in desk.found_turns()} if is_searching else None
        if desk.focus.speaker != self._speaker:
            self._speaker = desk.focus.speaker
            self._bring_into_view()
        self.setAccessibleDescription(wording.describe(desk, desk.focus))
        self.update()

    def _bring_into_view(self) -> None:
        scene, stage = self.scene, self.scene.stage
        for place in scene.chosen[:1]:
            if not stage.plot.contains(stage.centres[place]):
                stage.look(stage.zoom, stage.pan + stage.plot.center() - stage.centres[place])

    def _new_subject(self) -> Subject:
        return Subject(self._desk.outcome.case, self._desk.name, self._desk.lane_name)

    def _take_springs(self, case: Case, places: dict[str, tuple[float, float]]) -> None:
        if self._uses_springs and case is self._subject.case:
            self._subject = replace(self._subject, springs=places)
            self.update()


def _smaller(font: QFont) -> QFont:
    smaller = QFont(font)
    smaller.setPointSizeF(font.pointSizeF() * 0.9)
    return smaller
