"""The sliders. Each one's track is its exact curve, for this debate and for all of them."""

from functools import partial

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QPainter, QPen, QPolygonF
from PySide6.QtWidgets import QCheckBox, QSizePolicy, QToolTip, QWidget

from annotator.window import theme
from annotator.window.review.debates.desk import Desk
from annotator.window.review.debates.scale import Scale
from annotator.window.widgets.basics import STRETCH, column, label, row, tooltip
from core.records.graph import LinkKind, StanceModel
from core.stance.whatif.curves import Curve
from core.stance.whatif.dials import Dial
from core.stance.whatif.edits import with_kind

NAMES = {
    Dial.REFERENCE: "Reference strength",
    Dial.PARTY: "Party strength",
    Dial.SIMILARITY: "Similarity strength",
    Dial.THETA: "Threshold θ",
}
MEANINGS = {
    Dial.REFERENCE: "How hard a reference that agrees holds two speakers to one side.",
    Dial.PARTY: "How hard speakers of one party are held to one side.",
    Dial.SIMILARITY: "How hard similar words about the bill hold two speakers to one side.",
    Dial.THETA: "The score that a reference needs to count, as a multiple of the debate's mean.",
}
BARE_BOX = """
    QAbstractSpinBox { padding: 0; font-weight: 600; }
    QAbstractSpinBox:!focus:!hover { border-color: transparent; }
"""


class CurveScale(Scale):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(70, 46)
        self.here: Curve | None = None
        self.everywhere: Curve | None = None
        self.has_votes = True

    def paint_track(self, painter: QPainter) -> None:
        colours = theme.colours()
        curves = [each for each in (self.here, self.everywhere) if each and each.out_of]
        shares = [right / each.out_of for each in curves for right in each.right]
        if not shares:
            return
        # At least ten points high, so that a trifle does not look like a cliff.
        span = max(max(shares) - min(shares), 0.1)
        high = min(1, (max(shares) + min(shares) + span) / 2)
        for curve in curves:
            line = self._steps(curve, high, span)
            if curve is self.here:
                tint = QColor(colours.accent)
                tint.setAlphaF(0.13)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(tint)
                painter.drawPolygon([*line, self.track.bottomRight(), self.track.bottomLeft()])
                painter.setPen(QPen(QColor(colours.accent), 1.5))
            else:
                painter.setPen(QPen(QColor(colours.text), 1, Qt.PenStyle.DotLine))
            painter.drawPolyline(QPolygonF(line))

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().event(event)
        number = self.number_at(self.share_at(event.pos().x()))
        lines = [f"{self.accessibleName()} at {number:g} (trained: {self.trained:g})"]
        lines += [
            f"{name}: {curve.at(number):,} of {curve.out_of:,} "
            f"{'right' if self.has_votes else 'as trained'} ({curve.at(number) / curve.out_of:.1%})"
            for name, curve in (("This debate", self.here), ("All debates", self.everywhere))
            if curve and curve.out_of
        ]
        QToolTip.showText(event.globalPos(), tooltip("\n".join(lines)), self)
        return True

    def _steps(self, curve: Curve, high: float, span: float) -> list[QPointF]:
        """Of the steps within one pixel, the last is drawn."""
        track = self.track
        heights = {
            round(self.x_of(start)): track.top()
            + (high - right / curve.out_of) / span * (track.height() - 6)
            for start, right in zip(curve.starts, curve.right, strict=True)
        }
        ends = [*list(heights)[1:], track.right()]
        pieces = zip(heights.items(), ends, strict=True)
        return [QPointF(x, y) for (start, y), end in pieces for x in (start, end)]


class Dials(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._drawn_for: object = None
        self.scales = {dial: CurveScale(NAMES[dial]) for dial in Dial}
        self._switches = {kind: QCheckBox(kind.capitalize()) for kind in LinkKind}
        layout = row(spacing=10)
        layout.setContentsMargins(0, 3, 0, 0)
        for dial, scale in self.scales.items():
            heading = label("Threshold θ") if dial is Dial.THETA else self._switches[dial.kind]
            heading.setToolTip(tooltip(MEANINGS[dial]))
            scale.box.setStyleSheet(BARE_BOX)
            top = row(heading, scale.box, STRETCH, spacing=2)
            layout.addLayout(column(top, scale, spacing=3), stretch=1)
            scale.turned.connect(partial(self._turn, dial))
            scale.returned.connect(partial(self._turn, dial, None))
            scale.sliderReleased.connect(desk.let_go)
        for kind, switch in self._switches.items():
            switch.setAccessibleName(f"{switch.text()} links")
            switch.clicked.connect(partial(self._switch, kind))
        self.setLayout(layout)
        desk.changed.connect(self._follow)

    def _turn(self, dial: Dial, number: float | None) -> None:
        """To move the slider of a kind that is off is to want it on."""
        desk, scale = self._desk, self.scales[dial]
        scenario = with_kind(dial.turned(desk.scenario, number), dial.kind, is_on=True)
        desk.slide(f"setting the {NAMES[dial].lower()}", scenario, scale.isSliderDown())
        scale.is_in_force = True
        scale.show_number(dial.setting(desk.outcome.case.wiring, scenario))

    def _switch(self, kind: LinkKind) -> None:
        is_on = self._switches[kind].isChecked()
        description = f"switching {kind} links {'on' if is_on else 'off'}"
        self._desk.edit(description, with_kind(self._desk.scenario, kind, is_on))

    def _follow(self) -> None:
        desk = self._desk
        case, here, everywhere = desk.outcome.case, desk.survey.here(), desk.survey.everywhere()
        is_new_graph, self._drawn_for = case.trained is not self._drawn_for, case.trained
        for kind, switch in self._switches.items():
            switch.setChecked(kind not in desk.scenario.off)
        for dial, scale in self.scales.items():
            # Until fresh curves come in, the last ones stay, or they would blink at every edit.
            if here or is_new_graph:
                scale.here = here.curves[dial] if here else None
            if everywhere or is_new_graph:
                scale.everywhere = everywhere.curves[dial] if everywhere else None
            scale.reach, scale.power = dial.reach(case.graph.model), _power(dial, case.graph.model)
            scale.trained, scale.has_votes = dial.setting(case.wiring), case.has_votes
            scale.is_in_force = dial.kind not in desk.scenario.off
            scale.show_number(dial.setting(case.wiring, desk.scenario))


def _power(dial: Dial, model: StanceModel) -> float:
    """The paper's party links are so many that their useful strengths span three decades."""
    if dial is Dial.THETA:
        return 1
    return 4 if (dial, model) == (Dial.PARTY, StanceModel.PAPER) else 2
