"""A slider whose track is a picture, with a box in which to type the same number."""

import math

from PySide6.QtCore import QPointF, QRectF, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QDoubleSpinBox, QSlider

from annotator.window import theme

STEPS = 200
KNOB = 6
SNAP = 3
"""Pixels within which a drag is drawn to the trained value."""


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
