"""The seven keys, as buttons and as commands."""

from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from annotator.window import theme
from annotator.window.commands import Command
from annotator.window.widgets.basics import row
from core.records.labels import Label


class LabelKeys(QWidget):
    chosen = Signal(Label)

    def __init__(self, large: bool = False) -> None:
        super().__init__()
        self.buttons = {label: _LabelButton(label, large) for label in Label}
        for label, button in self.buttons.items():
            button.clicked.connect(partial(self._choose, label))
        self.setLayout(row(*self.buttons.values(), spacing=8 if large else 3))

    def commands(self, menu: str) -> list[Command]:
        """They act only while the keys are on view and enabled."""
        return [
            Command(menu, label.full_name, partial(self._choose, label), str(label.key))
            for label in Label
        ]

    def mark(self, current: Label | None) -> None:
        for label, button in self.buttons.items():
            button.is_marked = label is current
            button.setAccessibleDescription("chosen" if button.is_marked else "")
            button.update()

    def _choose(self, label: Label, _checked: bool = False) -> None:
        if self.isVisible() and self.isEnabled():
            self.chosen.emit(label)


class _LabelButton(QAbstractButton):
    def __init__(self, label: Label, large: bool) -> None:
        super().__init__()
        self._label = label
        self._is_large = large
        self.is_marked = False
        self.setText(label.short_name)
        self.setAccessibleName(f"{label.full_name}, key {label.key}")
        self.setToolTip(f"{label.full_name} (key {label.key})")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.MinimumExpanding, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        if self._is_large:
            return QSize(metrics.horizontalAdvance("Uncertain") + 24, 4 * metrics.height() + 4)
        return QSize(metrics.horizontalAdvance(self.text()) + 6, 2 * metrics.height() + 8)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The second click would label the next sentence, unread."""

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, hue = theme.colours(), theme.colour_of(self._label)
        is_lit = self.isDown() or self.underMouse() or self.hasFocus()
        box = QRectF(self.rect()).adjusted(1, 1, -1, -1)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setOpacity(1 if self.isEnabled() else 0.4)
            painter.setPen(QPen(hue if is_lit else theme.colour_of(self._label, 0.4), 1.2))
            tint = 1 if self.is_marked else 0.2 if is_lit else 0.08
            painter.setBrush(theme.colour_of(self._label, tint))
            painter.drawRoundedRect(box, 6, 6)

            painter.setPen(QColor(colours.on_accent if self.is_marked else colours.text))
            lower = box.adjusted(0, box.height() * (0.58 if self._is_large else 0.48), 0, 0)
            painter.drawText(lower, Qt.AlignmentFlag.AlignHCenter, self.text())

            font = self.font()
            font.setBold(True)
            font.setPointSizeF(font.pointSizeF() * (1.5 if self._is_large else 1))
            painter.setFont(font)
            painter.setPen(QColor(colours.on_accent) if self.is_marked else hue)
            upper = QRectF(box.left(), box.top() + 3, box.width(), lower.top() - box.top() - 3)
            painter.drawText(upper, Qt.AlignmentFlag.AlignCenter, str(self._label.key))
