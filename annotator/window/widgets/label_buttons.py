"""A question's labels as buttons, laid out for the room that they have."""

import math
from collections.abc import Collection
from enum import Enum
from functools import partial
from itertools import count

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import (
    QGridLayout,
    QLayout,
    QPushButton,
    QSizePolicy,
    QWidget,
)

from annotator.window import theme
from annotator.window.widgets.basics import (
    STRETCH,
    caption,
    column,
    row,
    tooltip,
    wide,
)
from annotator.window.widgets.eliding import Line
from annotator.window.widgets.labels import label_colour
from core.coding.codebook.labels import Label
from core.coding.codebook.questions import Question

MOST_IN_A_ROW = 8
_PADDING = 8
_NAME_BESIDE = 180  # pixels, beyond which a name gets two lines


class Room(Enum):
    """Where the labels stand: the pixels that they can count on, and the fewest columns."""

    WIDE = 1000, 4
    BESIDE = 440, 2
    SMALL = 480, 3


class LabelButtons(QWidget):
    picked = Signal(str)

    def __init__(self, question: Question, room: Room) -> None:
        super().__init__()
        self._question, self._room = question, room
        self._buttons: dict[str, _LabelButton] = {}
        self.setLayout(column(self._lay_out()))

    def show_state(self, ticks: Collection[str], disputed: Collection[str]) -> None:
        for name, button in self._buttons.items():
            button.show_state(name in ticks, name in disputed)

    def _pick(self, label: str, _checked: bool = False) -> None:
        self.picked.emit(label)

    def _lay_out(self) -> QLayout:
        question, is_small = self._question, self._room is Room.SMALL
        columns = self._columns()
        is_stacked = columns == len(question) and not question.is_multiple
        for each in question:
            self._buttons[each.label] = _LabelButton(question, each, self._room, is_stacked)
            self._buttons[each.label].clicked.connect(partial(self._pick, each.label))
        spacing = 3 if is_small else 8 if self._room is Room.WIDE else 4
        groups = question.by_group
        if is_small or columns == len(question) or not 1 < len(groups) <= len(question) / 2:
            grid = QGridLayout()
            grid.setSpacing(spacing)
            for index, button in enumerate(self._buttons.values()):
                grid.addWidget(button, *divmod(index, columns))
            return grid
        runs: list[list[QWidget]] = []
        for group, members in groups.items():
            heading = Line("small")
            heading.setText(question.name_of(group))
            runs.append([heading, *(self._buttons[each.label] for each in members)])
        stacks = _in_columns(runs, max(columns, min(len(runs), self._room.value[1] + 1) - 1))
        return row(*(wide(column(*it, STRETCH, spacing=4)) for it in stacks), spacing=spacing)

    def _columns(self) -> int:
        """How many buttons go in a row: all if their names fit, or else about equally many."""
        names = (self._question.short_name(label.label) for label in self._question)
        extra = 7 * _PADDING if self._question.is_multiple else _PADDING  # for the key and the box
        widths = [self.fontMetrics().horizontalAdvance(name) + extra for name in names]
        room, fewest = self._room.value
        if len(widths) <= MOST_IN_A_ROW and sum(widths) <= room:
            return len(widths)
        fitting = min(max(room // (max(widths) + 3 * _PADDING), fewest), MOST_IN_A_ROW)
        return math.ceil(len(widths) / math.ceil(len(widths) / fitting))


def _in_columns(runs: list[list[QWidget]], most: int) -> list[list[QWidget]]:
    """Runs in the shortest columns that hold them. Only a run that fills a column is split."""

    def packed(height: int) -> list[list[QWidget]]:
        columns: list[list[QWidget]] = []
        for run in runs:
            if columns and len(columns[-1]) + len(run) <= height:
                columns[-1] += run
            else:
                columns += [run[at : at + height] for at in range(0, len(run), height)]
        return columns

    return next(columns for columns in map(packed, count(6)) if len(columns) <= most)


class OnceButton(QPushButton):
    """A button that moves on, and so shows what is stored and counts a double click once."""

    def __init__(self, text: str = "") -> None:
        super().__init__(text, autoDefault=False)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Ignore the second click, which would answer for the next sentence unread."""

    def nextCheckState(self) -> None:
        """Don't toggle on a click."""


class _LabelButton(OnceButton):
    """A label's button. Its key is above the name if `is_stacked`, and otherwise before it."""

    def __init__(self, question: Question, label: Label, room: Room, is_stacked: bool) -> None:
        super().__init__()
        self._colour = partial(label_colour, question, label.label)
        self._key, self._name = label.key.upper(), question.short_name(label.label)
        self._is_large = room is Room.WIDE or (room is Room.BESIDE and is_stacked)
        self._is_stacked, self._is_beside = is_stacked, room is Room.BESIDE
        self._has_box = question.is_multiple
        self.is_marked = self._is_disputed = False
        self.setText(caption(self._name))
        self.setAccessibleName(f"{label.name}, key {self._key}")
        self.setToolTip(tooltip(f"{label.name} (key {self._key})\n{label.definition}".strip()))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def show_state(self, is_marked: bool, is_disputed: bool) -> None:
        self.is_marked, self._is_disputed = is_marked, is_disputed
        self.setAccessibleDescription("chosen" if is_marked else "disputed" * is_disputed)
        self.update()

    def sizeHint(self) -> QSize:
        line, name = self.fontMetrics().height(), self.fontMetrics().horizontalAdvance(self._name)
        if not self._is_stacked:
            may_wrap = self._is_beside and name > _NAME_BESIDE
            height = 2 * line + 6 if self._is_large else 2 * line + 2 if may_wrap else line + 8
            return QSize(4 * line, height)
        return QSize(name + 6, 4 * line + 4 if self._is_large else 2 * line + 8)

    def minimumSizeHint(self) -> QSize:
        return QSize(min(self.sizeHint().width(), 90), self.sizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, hue = theme.colours(), self._colour()
        is_lit = self.isDown() or self.underMouse() or self.hasFocus()
        box = QRectF(self.rect()).adjusted(1, 1, -1, -1)
        key_box, name_box, alignment = self._places(box)
        border = QPen(hue if is_lit or self._is_disputed else self._colour(0.4), 1.2)
        if self._is_disputed:
            border.setStyle(Qt.PenStyle.DashLine)
            border.setWidth(2)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setOpacity(1 if self.isEnabled() else 0.4)
            painter.setPen(border)
            painter.setBrush(self._colour(1 if self.is_marked else 0.2 if is_lit else 0.08))
            painter.drawRoundedRect(box, 6, 6)

            painter.setPen(QColor(colours.on_accent if self.is_marked else colours.text))
            painter.drawText(name_box, alignment, self._fitted(int(name_box.width())))

            painter.setPen(QColor(colours.on_accent) if self.is_marked else hue)
            if self._has_box:
                tick = QRectF(box.right() - 16, box.center().y() - 5.5, 11, 11)
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRoundedRect(tick, 2, 2)
                painter.drawText(tick, Qt.AlignmentFlag.AlignCenter, "✓" * self.is_marked)
            font = self.font()
            font.setBold(True)
            font.setPointSizeF(font.pointSizeF() * (1.5 if self._is_large else 1))
            painter.setFont(font)
            painter.drawText(key_box, Qt.AlignmentFlag.AlignCenter, self._key)

    def _fitted(self, width: int) -> str:
        """The name, on two lines where the button has room for them."""
        metrics, words = self.fontMetrics(), self._name.split(" ")
        fitting = len(words)
        if self.height() > 2 * metrics.height() and not self._is_stacked:
            while fitting > 1 and metrics.horizontalAdvance(" ".join(words[:fitting])) > width:
                fitting -= 1
        lines = filter(None, (" ".join(words[:fitting]), " ".join(words[fitting:])))
        return "\n".join(metrics.elidedText(it, Qt.TextElideMode.ElideRight, width) for it in lines)

    def _places(self, box: QRectF) -> tuple[QRectF, QRectF, Qt.AlignmentFlag]:
        """Where the key and the name go, and how the name is aligned."""
        if self._is_stacked:
            upper = box.height() * (0.58 if self._is_large else 0.48)
            key = QRectF(box.left(), box.top() + 3, box.width(), upper - 3)
            return key, box.adjusted(0, upper, 0, 0), Qt.AlignmentFlag.AlignHCenter
        width = box.height() if self._is_large else self.fontMetrics().height() + 6
        key = QRectF(box.left(), box.top(), width, box.height())
        name = box.adjusted(key.width(), 0, -18 if self._has_box else -2, 0)
        return key, name, Qt.AlignmentFlag.AlignVCenter
