"""Sliders whose tracks are pictures: those of the strengths show accuracy, on one scale."""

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
from PySide6.QtWidgets import QDoubleSpinBox, QSizePolicy, QSlider, QToolTip, QWidget

from annotator.window import theme
from annotator.window.commands import Command, context_menu
from annotator.window.review.debates.view_model import DebateViewModel
from annotator.window.widgets import dialogs
from annotator.window.widgets.basics import STRETCH, label, row, tooltip, wide
from core.debates.graph import Units
from core.debates.whatif.curves import Curve
from core.debates.whatif.parameters import Parameter, strengths_set
from core.debates.whatif.scenarios import with_kind

STEPS = 200
KNOB = 6
CURVES_HEIGHT = 46
SNAP = 3
"""Pixels within which a drag is drawn to the trained value."""

NAMES = {
    Parameter.REFERENCE: "Reference strength",
    Parameter.PARTY: "Party strength",
    Parameter.SIMILARITY: "Similarity strength",
    Parameter.MOVER: "Mover strength",
    Parameter.THETA: "Threshold",
}
MEANINGS = {
    Parameter.REFERENCE: "How hard a reference that agrees holds two speakers to one side.",
    Parameter.PARTY: "How hard speakers of one party are held to one side.",
    Parameter.SIMILARITY: "How hard similar words about the bill hold two speakers to one side.",
    Parameter.MOVER: "How hard a speaker is pulled by their party's record on such motions.",
    Parameter.THETA: "The score at which a reference counts, as a multiple of the debate's mean.",
}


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
        self.valueChanged.connect(lambda step: self.turned.emit(self.number_at(step / STEPS)))

    @property
    def track(self) -> QRectF:
        """Where the picture goes. The knob runs along its bottom edge."""
        return QRectF(self.rect()).adjusted(KNOB + 1, 2, -KNOB - 1, -KNOB - 2)

    def show_number(self, number: float) -> None:
        self.number = number
        with QSignalBlocker(self):
            self.setValue(round(self._share(number) * STEPS))
        self.setAccessibleDescription(f"{number:.4g}")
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


class NumberBox(QDoubleSpinBox):
    def __init__(self, name: str) -> None:
        super().__init__(decimals=9, maximum=1e6, singleStep=0.1)
        self.setKeyboardTracking(False)
        self.setAccessibleName(name)
        self.setStepType(QDoubleSpinBox.StepType.AdaptiveDecimalStepType)
        self.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("0.00000") + 14)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def show_number(self, number: float) -> None:
        # Setting the same number again would wipe what is being typed.
        if not math.isclose(number, self.value(), abs_tol=1e-9):
            with QSignalBlocker(self):
                self.setValue(number)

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
    def __init__(self, parameter: Parameter) -> None:
        super().__init__(NAMES[parameter])
        self._parameter = parameter
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumWidth(70)
        self.here: Curve | None = None
        self.everywhere: Curve | None = None
        self.has_votes = True
        self.limits = 0.0, 1.0
        """The shares at the bottom and at the top of the picture."""

    @property
    def track(self) -> QRectF:
        return super().track.adjusted(0, self.fontMetrics().height() + 3, 0, 0)

    @property
    def curves(self) -> list[Curve]:
        return [each for each in (self.here, self.everywhere) if each and each.out_of]

    def paint_track(self, painter: QPainter) -> None:
        colours, track = theme.colours(), self.track
        name, number = self.accessibleName().removesuffix(" strength"), f"{self.number:.3g}"
        painter.setPen(QColor(colours.text))
        title = f"{name}  {number if self.is_in_force else 'off'}"
        painter.drawText(QPointF(track.left(), self.fontMetrics().ascent()), title)
        painter.setPen(QPen(QColor(colours.line), 1))
        painter.drawLine(track.topLeft(), track.topRight())
        for curve in self.curves:
            line = self._steps(curve)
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
        lines = [MEANINGS[self._parameter], f"At {number:g} (trained: {self.trained:g})"]
        lines += [
            f"{name}: {curve.at(number):,} of {curve.out_of:,} "
            f"{'right' if self.has_votes else 'as trained'} ({curve.at(number) / curve.out_of:.1%})"
            for name, curve in (("This debate", self.here), ("Opened debates", self.everywhere))
            if curve and curve.out_of
        ]
        lines.append("Right-click to type a number, or to switch it off.")
        QToolTip.showText(event.globalPos(), tooltip("\n".join(lines)), self)
        return True

    def _steps(self, curve: Curve) -> list[QPointF]:
        """The curve as points on the track.

        Of several steps within one pixel, the last is drawn.
        """
        track, shares = self.track, (np.array(curve.starts) / self.reach).clip(max=1)
        xs = (track.left() + shares ** (1 / self.power) * track.width()).round()
        low, high = self.limits
        ys = (
            track.top()
            + (high - np.array(curve.right) / curve.out_of) / (high - low) * track.height()
        )
        heights = dict(zip(xs.tolist(), ys.tolist(), strict=True))
        ends = [*list(heights)[1:], track.right()]
        pieces = zip(heights.items(), ends, strict=True)
        return [QPointF(x, y) for (start, y), end in pieces for x in (start, end)]


class ParameterSliders(QWidget):
    """The sliders that can move somebody in this debate, or that are set, beside their one axis."""

    def __init__(self, view_model: DebateViewModel) -> None:
        super().__init__()
        self._view_model = view_model
        self._drawn_for: object = None
        self._acting = {Parameter.REFERENCE, Parameter.PARTY}
        self._is_settled = False
        """Whether `_acting` is known for this debate, or is still that of the one before."""
        self.shows_all = False
        self.scales = {parameter: CurveScale(parameter) for parameter in Parameter}
        self._idle = label("No slider changes anybody's side in this debate.", "muted")
        layout = row(*map(wide, self.scales.values()), self._idle, spacing=8)
        layout.setContentsMargins(self.fontMetrics().horizontalAdvance("100%"), 0, 0, 0)
        self.setLayout(layout)
        self.setFixedHeight(self.fontMetrics().height() + CURVES_HEIGHT)
        for parameter, scale in self.scales.items():
            scale.turned.connect(partial(self._turn, parameter))
            scale.returned.connect(partial(self._turn, parameter, None))
            scale.sliderReleased.connect(view_model.let_go)
            context_menu(scale, partial(self._commands, parameter))
        view_model.changed.connect(self._follow)

    def switch_all(self) -> None:
        self.shows_all = not self.shows_all
        self._follow()

    def paintEvent(self, event: QPaintEvent) -> None:
        scale = next((it for it in self.scales.values() if it.isVisible() and it.curves), None)
        if scale and event.rect().left() < scale.x():
            with QPainter(self) as painter:
                painter.setPen(QColor(theme.colours().muted))
                ends = scale.track.bottom(), scale.track.top()
                for share, y in zip(scale.limits, ends, strict=True):
                    box = QRectF(0, y - 10, scale.x(), 20)
                    align = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
                    painter.drawText(box, align, f"{share:.0%}")

    def _commands(self, parameter: Parameter) -> list[Command]:
        view_model, kind = self._view_model, parameter.kind
        is_off = kind in view_model.scenario.off
        switched = with_kind(view_model.scenario, kind, is_on=is_off)
        state = "on" if is_off else "off"
        return [
            Command("Slider", "Type a Number…", partial(self._ask, parameter)),
            Command("Slider", "Back to Trained", self.scales[parameter].returned.emit, "Backspace"),
            Command(
                "Slider",
                f"Switch {kind.title()} Links {state.title()}",
                partial(view_model.edit, f"switching {kind} links {state}", switched),
            ),
        ]

    def _ask(self, parameter: Parameter) -> None:
        box = NumberBox(NAMES[parameter])
        box.show_number(self.scales[parameter].number)
        box.selectAll()
        parts = label(MEANINGS[parameter], wrap=True), row(box, STRETCH)
        if dialogs.form(self, NAMES[parameter], "Set", *parts, act=box.interpretText):
            self._turn(parameter, box.value())

    def _turn(self, parameter: Parameter, number: float | None) -> None:
        """Set a parameter. Moving the slider of a kind of link that is off switches it on."""
        view_model, scale = self._view_model, self.scales[parameter]
        scenario = with_kind(
            parameter.turned(view_model.scenario, number), parameter.kind, is_on=True
        )
        view_model.slide(f"setting the {NAMES[parameter].lower()}", scenario, scale.isSliderDown())
        scale.is_in_force = True
        scale.show_number(parameter.setting(view_model.outcome.inputs.builder, scenario))

    def _follow(self) -> None:
        view_model = self._view_model
        inputs, here, everywhere = (
            view_model.outcome.inputs,
            view_model.analysis.here(),
            view_model.analysis.everywhere(),
        )
        is_new_graph, self._drawn_for = inputs.trained is not self._drawn_for, inputs.trained
        self._is_settled &= not is_new_graph
        if here and not any(scale.isSliderDown() for scale in self.scales.values()):
            # While a debate is on view a slider never leaves, and never comes under the hand.
            self._acting = here.acting | (self._acting if self._is_settled else set())
            self._is_settled = True
        is_set = strengths_set(view_model.scenario)
        has_others = view_model.analysis.summed_debates != {view_model.editor.debate}
        for parameter, scale in self.scales.items():
            is_wanted = self.shows_all or parameter in self._acting or parameter in is_set
            scale.setVisible(is_wanted and parameter.bears_on(inputs.graph))
            # Until fresh curves come in, the last ones stay, or they would blink at every edit.
            if here or is_new_graph:
                scale.here = here.curves[parameter] if here else None
            if everywhere or is_new_graph:
                is_more = everywhere and has_others
                scale.everywhere = everywhere.curves[parameter] if everywhere and is_more else None
            scale.reach, scale.power = (
                parameter.reach(inputs.graph),
                _power(parameter, inputs.graph.units),
            )
            scale.trained, scale.has_votes = parameter.setting(inputs.builder), inputs.has_votes
            scale.is_in_force = parameter.kind not in view_model.scenario.off
            scale.show_number(parameter.setting(inputs.builder, view_model.scenario))
        shown = [scale for scale in self.scales.values() if not scale.isHidden()]
        self._idle.setVisible(not shown)
        limits = _limits([curve for scale in shown for curve in scale.curves])
        for scale in shown:
            scale.limits = limits
        self.setVisible(bool(view_model.outcome.sides))
        self.update()


def _limits(curves: list[Curve]) -> tuple[float, float]:
    """Round shares around the curves, at least ten points apart so that a trifle is no cliff."""
    shares = [right / it.out_of for it in curves for right in (min(it.right), max(it.right))]
    high = max(math.ceil(20 * max(shares, default=1)), 2)
    low = min(math.ceil(20 * min(shares, default=0)) - 1, high - 2)
    return max(low, 0) / 20, high / 20


def _power(parameter: Parameter, units: Units) -> float:
    """A slider's exponent. The paper's party links need one that spans a factor of 1,000."""
    if parameter is Parameter.THETA:
        return 1
    return 4 if (parameter, units) == (Parameter.PARTY, Units.SPEECHES) else 2
