"""One link's strength, on a slider that shows where the labelling tips."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPen
from PySide6.QtWidgets import QWidget

from annotator.window import theme
from annotator.window.review.debates import prose, wording
from annotator.window.review.debates.actions import Actions
from annotator.window.review.debates.desk import Desk
from annotator.window.review.debates.scale import Scale
from annotator.window.widgets.basics import button, column, row, wide
from annotator.window.widgets.markup import (
    bold,
    muted,
)
from core.records.labels import Label
from core.records.scenarios import LinkKey
from core.stance.whatif.edits import with_link
from core.stance.whatif.margins import TippingPoint


class _TippingScale(Scale):
    beyond: tuple[float, float] | None = None
    """The strengths at which the labelling is another."""

    def paint_track(self, painter: QPainter) -> None:
        if self.beyond:
            left, right = map(self.x_of, self.beyond)
            zone = QRectF(left, self.track.top(), right - left, self.track.height())
            painter.fillRect(zone, theme.colour_of(Label.MIXED, 0.22))
            painter.setPen(QPen(theme.colour_of(Label.MIXED), 1.5, c=Qt.PenCapStyle.FlatCap))
            edge = right if self.beyond[0] == 0 else left
            painter.drawLine(round(edge), round(zone.top()), round(edge), round(zone.bottom()))


class LinkEditor(QWidget):
    def __init__(self, desk: Desk, actions: Actions) -> None:
        super().__init__()
        self._desk = desk
        self._shown: object = None
        self._rest: object = None
        """All but the link's own strength."""
        self._scale = _TippingScale("Strength of the link")
        self._scale.setFixedHeight(24)
        self._scale.turned.connect(self._turn)
        self._scale.returned.connect(lambda: self._turn(None))
        self._scale.sliderReleased.connect(desk.let_go)
        self._switch = button("Switch off", actions.switch_link)
        self._tipping = prose.Prose(desk)
        controls = row(wide(self._scale), self._scale.box, self._switch, spacing=6)
        self.setLayout(column(controls, self._tipping, spacing=2))
        desk.changed.connect(self._follow)

    def _turn(self, strength: float | None) -> None:
        desk = self._desk
        if link := desk.editable_link:
            scenario = with_link(desk.scenario, link, strength)
            desk.slide("setting the link's strength", scenario, self._scale.isSliderDown())
            self._scale.show_number(desk.outcome.strength(link))

    def _follow(self) -> None:
        desk, scale, link = self._desk, self._scale, self._desk.editable_link
        self.setVisible(link is not None)
        if link is None or (shown := (desk.outcome, link, theme.is_dark())) == self._shown:
            return
        self._shown = shown
        rest = link, desk.outcome.case, with_link(desk.scenario, link, None)
        is_rest_same, self._rest = rest == self._rest, rest

        strength, is_on = desk.outcome.strength(link), link[0] not in desk.scenario.off
        point = desk.outcome.tipping_point(link) if is_on else None
        scale.trained = desk.outcome.unedited_strength(link)
        wanted = max(strength, scale.trained, point.strength if point else 0) or 1
        # While only this link changes the track keeps its length, or the knob would jump.
        is_edited = link in desk.scenario.links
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
        one, other = (self._desk.outcome.labels[speaker] for speaker in link[1])
        return one is not other

    def _about(self, link: LinkKey, point: TippingPoint | None) -> str:
        if point is None:
            return muted("No strength of this link alone would change a label.")
        way = "strengthened above" if self._is_severed(link) else "weakened below"
        flips = prose.speaker_links(self._desk, point.flips)
        strength = bold(wording.amount(point.strength))
        return f"If {way} its tipping point of {strength}, {flips} would flip."
