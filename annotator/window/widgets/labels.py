"""A codebook's labels on screen: their colours and symbols, and their keys as buttons."""

import math
from collections import Counter
from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QGridLayout, QSizePolicy, QWidget

from annotator.window import theme
from annotator.window.commands import Command
from annotator.window.widgets.basics import bold, caption, coloured, tooltip
from core.coding.codebook.labels import Label
from core.coding.codebook.questions import Question
from core.coding.codebook.styles import label_style

_MOST_IN_A_ROW = 8
_WIDE, _NARROW = 1000, 480  # pixels that large and small buttons can count on
_PADDING = 8


def label_colour(question: Question, label: str, alpha: float = 1.0) -> QColor:
    """A label's colour in the current theme. A low `alpha` gives a tint to put behind text."""
    colour = QColor(label_style(question, label).hues[theme.is_dark()])
    colour.setAlphaF(alpha)
    return colour


def label_symbol(question: Question, label: str) -> str:
    return label_style(question, label).symbol


def marked(question: Question, label: str | None) -> str:
    return f"{label_symbol(question, label)} {question.short_name(label)}" if label else ""


def labelled(question: Question, label: str, text: str = "") -> str:
    """Rich text in the label's colour."""
    return coloured(bold(text or marked(question, label)), label_colour(question, label))


def tallied(question: Question, labels: Iterable[str]) -> dict[str, str]:
    """Each label's name with its count, as in `Negative ×2` or `Fact`, the commonest first."""
    return {
        label: question.short_name(label) + (f" ×{count}" if count > 1 else "")
        for label, count in Counter(labels).most_common()
    }


class LabelKeys(QWidget):
    chosen = Signal(str)

    def __init__(self, question: Question, large: bool = False) -> None:
        super().__init__()
        self.question = Question(())
        self.buttons: dict[str, _LabelButton] = {}
        self._is_large = large
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(8 if large else 3)
        self.set_question(question)

    def set_question(self, question: Question) -> None:
        """Show a codebook's keys. The page must then announce that its commands have changed."""
        if question == self.question:
            return
        self.question = question
        for old in self.buttons.values():
            self._grid.removeWidget(old)
            old.hide()
            old.deleteLater()
        columns = self._columns()
        is_stacked = columns == len(question)
        self.buttons = {}
        for index, label in enumerate(question):
            button = _LabelButton(question, label, self._is_large, is_stacked)
            button.clicked.connect(partial(self._choose, label.label))
            self._grid.addWidget(button, *divmod(index, columns))
            self.buttons[label.label] = button

    def commands(self, menu: str) -> list[Command]:
        """A command for each key. They act only while the buttons are visible and enabled."""
        return [
            Command(
                menu,
                caption(label.name),
                partial(self._choose, label.label),
                label.key.upper(),
                keeps_its_key=True,
            )
            for label in self.question
        ]

    def mark(self, current: str | None) -> None:
        for label, button in self.buttons.items():
            button.is_marked = label == current
            button.setAccessibleDescription("chosen" if button.is_marked else "")
            button.update()

    def _columns(self) -> int:
        """How many buttons go in a row: all if their names fit, or else about equally many."""
        names = (self.question.short_name(label.label) for label in self.question)
        widths = [self.fontMetrics().horizontalAdvance(name) + _PADDING for name in names]
        room = _WIDE if self._is_large else _NARROW
        if len(widths) <= _MOST_IN_A_ROW and sum(widths) <= room:
            return len(widths)
        fitting = min(max(room // (max(widths) + 3 * _PADDING), 4), _MOST_IN_A_ROW)
        return math.ceil(len(widths) / math.ceil(len(widths) / fitting))

    def _choose(self, label: str, _checked: bool = False) -> None:
        if self.isVisible() and self.isEnabled():
            self.chosen.emit(label)


class _LabelButton(QAbstractButton):
    """A label's button. Its key is above the name if `is_stacked`, and otherwise before it."""

    def __init__(self, question: Question, label: Label, large: bool, is_stacked: bool) -> None:
        super().__init__()
        self._colour = partial(label_colour, question, label.label)
        self._key, self._name = label.key.upper(), question.short_name(label.label)
        self._is_large, self._is_stacked = large, is_stacked
        self.is_marked = False
        self.setText(caption(self._name))
        self.setAccessibleName(f"{label.name}, key {self._key}")
        self.setToolTip(tooltip(f"{label.name} (key {self._key})\n{label.definition}".strip()))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        line, name = self.fontMetrics().height(), self.fontMetrics().horizontalAdvance(self._name)
        if not self._is_stacked:
            return QSize(4 * line, 2 * line + 6 if self._is_large else line + 8)
        return QSize(name + 6, 4 * line + 4 if self._is_large else 2 * line + 8)

    def minimumSizeHint(self) -> QSize:
        return QSize(min(self.sizeHint().width(), 90), self.sizeHint().height())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Ignore the second click, which would label the next sentence unread."""

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, hue = theme.colours(), self._colour()
        is_lit = self.isDown() or self.underMouse() or self.hasFocus()
        box = QRectF(self.rect()).adjusted(1, 1, -1, -1)
        key_box, name_box, alignment = self._places(box)
        name = self.fontMetrics().elidedText(
            self._name, Qt.TextElideMode.ElideRight, int(name_box.width())
        )
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setOpacity(1 if self.isEnabled() else 0.4)
            painter.setPen(QPen(hue if is_lit else self._colour(0.4), 1.2))
            painter.setBrush(self._colour(1 if self.is_marked else 0.2 if is_lit else 0.08))
            painter.drawRoundedRect(box, 6, 6)

            painter.setPen(QColor(colours.on_accent if self.is_marked else colours.text))
            painter.drawText(name_box, alignment, name)

            font = self.font()
            font.setBold(True)
            font.setPointSizeF(font.pointSizeF() * (1.5 if self._is_large else 1))
            painter.setFont(font)
            painter.setPen(QColor(colours.on_accent) if self.is_marked else hue)
            painter.drawText(key_box, Qt.AlignmentFlag.AlignCenter, self._key)

    def _places(self, box: QRectF) -> tuple[QRectF, QRectF, Qt.AlignmentFlag]:
        """Where the key and the name go, and how the name is aligned."""
        if self._is_stacked:
            upper = box.height() * (0.58 if self._is_large else 0.48)
            key = QRectF(box.left(), box.top() + 3, box.width(), upper - 3)
            return key, box.adjusted(0, upper, 0, 0), Qt.AlignmentFlag.AlignHCenter
        key = QRectF(box.left(), box.top(), box.height(), box.height())
        return key, box.adjusted(key.width(), 0, -2, 0), Qt.AlignmentFlag.AlignVCenter
