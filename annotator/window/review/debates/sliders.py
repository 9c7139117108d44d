"""A slider whose track is a picture, with a box in which to type the same number."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSignalBlocker, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPolygonF,
    QWheelEvent,
)
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QSizePolicy, QSlider, QToolTip, QWidget

from annotator.window import theme
from annotator.window.review.debates.view_model import DebateViewModel
from annotator.window.widgets.basics import STRETCH, column, holder, label, row, tooltip
from core.debates.graph import LinkKind, Units
from core.debates.whatif.curves import Curve
from core.debates.whatif.parameters import Parameter
from core.debates.whatif.scenarios import with_kind

STEPS = 200
KNOB = 6
SNAP = 3
"""Pixels within which a drag is drawn to the trained value."""

NAMES = {
    Parameter.REFERENCE: "Reference strength",
    Parameter.PARTY: "Party strength",
    Parameter.SIMILARITY: "Similarity strength",
    Parameter.MOVER: "Mover strength",
    Parameter.THETA: "Threshold θ",
}
MEANINGS = {
    Parameter.REFERENCE: "How hard a reference that agrees holds two speakers to one side.",
    Parameter.PARTY: "How hard speakers of one party are held to one side.",
    Parameter.SIMILARITY: "How hard similar words about the bill hold two speakers to one side.",
    Parameter.MOVER: "How hard a speaker is pulled by their party's record on such motions.",
    Parameter.THETA: "The score at which a reference counts, as a multiple of the debate's mean.",
}
BARE_BOX = """
    QAbstractSpinBox { padding: 0; font-weight: 600; }
    QAbstractSpinBox:!focus:!hover { border-color: transparent; }
"""


class Scale(QSlider):
    """A slider from 0 to `reach`. With a `power` above 1, small values get more of the track."""

    turned = Signal(float)
    returned = Signal()
    """Asks for the trained value, after a drag onto its notch, a double click or Delete."""

    def __init__(self, name: str) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setMaximum(STEPS)
        self.setSingleStep(2)
        self.setPageStep(20)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.reach, self.power = 1.0, 1.0
        self.number = self.trained = 0.0
        self.is_in_force = True
        self.box = _NumberBox(f"{name}, as a number")
        self.box.valueChanged.connect(self.turned)
        self.valueChanged.connect(lambda step: self.turned.emit(self.number_at(step / STEPS)))

    @property
    def track(self) -> QRectF:
        """Where the picture goes. The knob runs along its bottom edge."""
        return QRectF(self.rect()).adjusted(KNOB + 1, 2, -KNOB - 1, -KNOB - 2)

    def show_number(self, number: float) -> None:
        self.number = number
        with QSignalBlocker(self), QSignalBlocker(self.box):
            self.setValue(round(self._share(number) * STEPS))
            # Setting the same number again would wipe what is being typed.
            if not math.isclose(number, self.box.value(), abs_tol=1e-9):
                self.box.setValue(number)
        self.setAccessibleDescription(self.box.text())
        self.update()

    def x_of(self, number: float) -> float:
        return self.track.left() + self._share(number) * self.track.width()

    def number_at(self, share: float) -> float:
        return float(f"{self.reach * min(max(share, 0), 1) ** self.power:.3g}")

    def share_at(self, x: float) -> float:
        return (x - self.track.left()) / self.track.width()

    def paint_track(self, painter: QPainter) -> None:
        raise NotImplementedError

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, track = theme.colours(), self.track
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setOpacity(1 if self.is_in_force and self.isEnabled() else 0.45)
            self.paint_track(painter)
            painter.setPen(QPen(QColor(colours.line), 3, c=Qt.PenCapStyle.RoundCap))
            painter.drawLine(track.bottomLeft(), track.bottomRight())
            notch = QPointF(self.x_of(self.trained), track.bottom())
            painter.setPen(QPen(QColor(colours.muted), 1.5))
            painter.drawLine(notch - QPointF(0, 3), notch + QPointF(0, KNOB))

            knob, accent = QPointF(self.x_of(self.number), track.bottom()), QColor(colours.accent)
            painter.setPen(QPen(accent, 1))
            painter.drawLine(knob, QPointF(knob.x(), track.top()))
            painter.setPen(QPen(accent, 2))
            painter.setBrush(accent if self.hasFocus() else QColor(colours.surface))
            painter.drawEllipse(knob, KNOB - 1, KNOB - 1)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() is Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            if abs(event.position().x() - self.x_of(self.number)) > KNOB:
                self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self.isSliderDown():
            return
        x = event.position().x()
        if self.trained and abs(x - self.x_of(self.trained)) <= SNAP:
            self.returned.emit()
        else:
            self.turned.emit(self.number_at(self.share_at(x)))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.returned.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.returned.emit()
        else:
            super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past must not edit

    def _share(self, number: float) -> float:
        return float(min(number / self.reach, 1) ** (1 / self.power))


class _NumberBox(QDoubleSpinBox):
    def __init__(self, name: str) -> None:
        super().__init__(decimals=9, maximum=1e6, singleStep=0.1)
        self.setKeyboardTracking(False)
        self.setAccessibleName(name)
        self.setStepType(QDoubleSpinBox.StepType.AdaptiveDecimalStepType)
        self.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("0.00000") + 14)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def textFromValue(self, value: float) -> str:
        places = len(f"{float(f'{value:.4g}'):.9f}".rstrip("0").partition(".")[2])
        return (
            self.locale().toString(value, "f", places).replace(self.locale().groupSeparator(), "")
        )

    def valueFromText(self, text: str) -> float:
        """The text is rounded, so merely leaving the box must not count as typing it."""
        is_untouched = text == self.textFromValue(self.value())
        return self.value() if is_untouched else super().valueFromText(text)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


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
            for name, curve in (("This debate", self.here), ("Opened debates", self.everywhere))
            if curve and curve.out_of
        ]
        QToolTip.showText(event.globalPos(), tooltip("\n".join(lines)), self)
        return True

    def _steps(self, curve: Curve, high: float, span: float) -> list[QPointF]:
        """The curve as points on the track.

        Of several steps within one pixel, the last is drawn.
        """
        track, shares = self.track, (np.array(curve.starts) / self.reach).clip(max=1)
        xs = (track.left() + shares ** (1 / self.power) * track.width()).round()
        ys = track.top() + (high - np.array(curve.right) / curve.out_of) / span * (
            track.height() - 6
        )
        heights = dict(zip(xs.tolist(), ys.tolist(), strict=True))
        ends = [*list(heights)[1:], track.right()]
        pieces = zip(heights.items(), ends, strict=True)
        return [QPointF(x, y) for (start, y), end in pieces for x in (start, end)]


class ParameterSliders(QWidget):
    def __init__(self, view_model: DebateViewModel) -> None:
        super().__init__()
        self._view_model = view_model
        self._drawn_for: object = None
        self.scales = {parameter: CurveScale(NAMES[parameter]) for parameter in Parameter}
        self._switches = {kind: QCheckBox(kind.capitalize()) for kind in LinkKind}
        self._columns: dict[Parameter, QWidget] = {}
        layout = row(spacing=10)
        layout.setContentsMargins(0, 3, 0, 0)
        for parameter, scale in self.scales.items():
            heading = (
                label("Threshold θ")
                if parameter is Parameter.THETA
                else self._switches[parameter.kind]
            )
            heading.setToolTip(tooltip(MEANINGS[parameter]))
            scale.box.setStyleSheet(BARE_BOX)
            top = row(heading, scale.box, STRETCH, spacing=2)
            self._columns[parameter] = holder(column(top, scale, spacing=3))
            layout.addWidget(self._columns[parameter], stretch=1)
            scale.turned.connect(partial(self._turn, parameter))
            scale.returned.connect(partial(self._turn, parameter, None))
            scale.sliderReleased.connect(view_model.let_go)
        for kind, switch in self._switches.items():
            switch.setAccessibleName(f"{switch.text()} links")
            switch.clicked.connect(partial(self._switch, kind))
        self.setLayout(layout)
        view_model.changed.connect(self._follow)

    def _turn(self, parameter: Parameter, number: float | None) -> None:
        """Set a parameter. Moving the slider of a kind of link that is off switches it on."""
        view_model, scale = self._view_model, self.scales[parameter]
        scenario = with_kind(
            parameter.turned(view_model.scenario, number), parameter.kind, is_on=True
        )
        view_model.slide(f"setting the {NAMES[parameter].lower()}", scenario, scale.isSliderDown())
        scale.is_in_force = True
        scale.show_number(parameter.setting(view_model.outcome.inputs.builder, scenario))

    def _switch(self, kind: LinkKind) -> None:
        is_on = self._switches[kind].isChecked()
        description = f"switching {kind} links {'on' if is_on else 'off'}"
        self._view_model.edit(description, with_kind(self._view_model.scenario, kind, is_on))

    def _follow(self) -> None:
        view_model = self._view_model
        inputs, here, everywhere = (
            view_model.outcome.inputs,
            view_model.analysis.here(),
            view_model.analysis.everywhere(),
        )
        is_new_graph, self._drawn_for = inputs.trained is not self._drawn_for, inputs.trained
        for kind, switch in self._switches.items():
            switch.setChecked(kind not in view_model.scenario.off)
        for parameter, scale in self.scales.items():
            self._columns[parameter].setVisible(parameter.bears_on(inputs.graph))
            # Until fresh curves come in, the last ones stay, or they would blink at every edit.
            if here or is_new_graph:
                scale.here = here.curves[parameter] if here else None
            if everywhere or is_new_graph:
                is_more = everywhere and view_model.analysis.size > 1
                scale.everywhere = everywhere.curves[parameter] if everywhere and is_more else None
            scale.reach, scale.power = (
                parameter.reach(inputs.graph),
                _power(parameter, inputs.graph.units),
            )
            scale.trained, scale.has_votes = parameter.setting(inputs.builder), inputs.has_votes
            scale.is_in_force = parameter.kind not in view_model.scenario.off
            scale.show_number(parameter.setting(inputs.builder, view_model.scenario))


def _power(parameter: Parameter, units: Units) -> float:
    """A slider's exponent. The paper's party links need one that spans a factor of 1,000."""
    if parameter is Parameter.THETA:
        return 1
    return 4 if (parameter, units) == (Parameter.PARTY, Units.SPEECHES) else 2
