"""One link's strength, on a slider that shows where the labelling tips."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPen
from PySide6.QtWidgets import QWidget

from annotator.window import theme
from annotator.window.review.debates import prose, wording
from annotator.window.review.debates.actions import Actions
from annotator.window.review.debates.scale import Scale
from annotator.window.review.debates.view_model import DebateViewModel
from annotator.window.widgets.basics import button, column, row, wide
from annotator.window.widgets.markup import (
    bold,
    muted,
)
from core.records.labels import Meaning
from core.records.scenarios import LinkKey
from core.stance.whatif.edits import with_link
from core.stance.whatif.margins import TippingPoint


class _TippingScale(Scale):
    beyond: tuple[float, float] | None = None
    """The range of strengths in which some speaker's label would change."""

    def paint_track(self, painter: QPainter) -> None:
        if self.beyond:
            left, right = map(self.x_of, self.beyond)
            zone = QRectF(left, self.track.top(), right - left, self.track.height())
            painter.fillRect(zone, theme.colour_of(Meaning.MIXED, 0.22))
            painter.setPen(QPen(theme.colour_of(Meaning.MIXED), 1.5, c=Qt.PenCapStyle.FlatCap))
            edge = right if self.beyond[0] == 0 else left
            painter.drawLine(round(edge), round(zone.top()), round(edge), round(zone.bottom()))


class LinkEditor(QWidget):
    def __init__(self, view_model: DebateViewModel, actions: Actions) -> None:
        super().__init__()
        self._view_model = view_model
        self._shown: object = None
        self._rest: object = None
        """Everything that the tipping point depends on, apart from the link's own strength."""
        self._scale = _TippingScale("Strength of the link")
        self._scale.setFixedHeight(24)
        self._scale.turned.connect(self._turn)
        self._scale.returned.connect(lambda: self._turn(None))
        self._scale.sliderReleased.connect(view_model.let_go)
        self._switch = button("Switch off", actions.switch_link)
        self._tipping = prose.Prose(view_model)
        controls = row(wide(self._scale), self._scale.box, self._switch, spacing=6)
        self.setLayout(column(controls, self._tipping, spacing=2))
        view_model.changed.connect(self._follow)

    def _turn(self, strength: float | None) -> None:
        view_model = self._view_model
        if link := view_model.editable_link:
            scenario = with_link(view_model.scenario, link, strength)
            view_model.slide("setting the link's strength", scenario, self._scale.isSliderDown())
            self._scale.show_number(view_model.outcome.strength(link))

    def _follow(self) -> None:
        view_model, scale, link = self._view_model, self._scale, self._view_model.editable_link
        self.setVisible(link is not None)
        if link is None or (shown := (view_model.outcome, link, theme.is_dark())) == self._shown:
            return
        self._shown = shown
        rest = link, view_model.outcome.inputs, with_link(view_model.scenario, link, None)
        is_rest_same, self._rest = rest == self._rest, rest

        strength, is_on = view_model.outcome.strength(link), link[0] not in view_model.scenario.off
        point = view_model.outcome.tipping_point(link) if is_on else None
        scale.trained = view_model.outcome.unedited_strength(link)
        wanted = max(strength, scale.trained, point.strength if point else 0) or 1
        # While only this link changes the track keeps its length, or the knob would jump.
        is_edited = link in view_model.scenario.links
        is_outgrown = wanted > scale.reach or not is_edited
        if not is_rest_same or (is_outgrown and not scale.isSliderDown()):
            scale.reach = 1.6 * wanted
        scale.beyond = None
        if point:
            is_severed = self._is_severed(link)
            scale.beyond = (point.strength, scale.reach) if is_severed else (0, point.strength)
        scale.show_number(strength)
        for control in scale, scale.box, self._switch:
            control.setEnabled(is_on)
        way_back = "Restore" if scale.trained else "Remove"
        self._switch.setText(way_back if is_edited else "Switch off")
        self._switch.setEnabled(is_on and (is_edited or strength > 0))
        self._tipping.say(self._about(link, point) if is_on else f"All {link[0]} links are off.")

    def _is_severed(self, link: LinkKey) -> bool:
        one, other = (self._view_model.outcome.labels[speaker] for speaker in link[1])
        return one is not other

    def _about(self, link: LinkKey, point: TippingPoint | None) -> str:
        if point is None:
            return muted("No strength of this link alone would change a label.")
        way = "strengthened above" if self._is_severed(link) else "weakened below"
        flips = self._tipping.speaker_links(point.flips)
        strength = bold(wording.amount(point.strength))
        return f"If {way} its tipping point of {strength}, {flips} would flip."
