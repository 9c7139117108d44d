"""The widget that takes an answer to a question, by key, by click or by typing."""

import math
from collections.abc import Callable, Collection, Iterable
from enum import Enum
from functools import partial
from itertools import count

from PySide6.QtCore import QEvent, QObject, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import (
    QApplication,
    QGridLayout,
    QLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QSizePolicy,
    QWidget,
)

from annotator.window import theme
from annotator.window.commands import Command
from annotator.window.widgets.basics import (
    STRETCH,
    caption,
    column,
    holder,
    label,
    row,
    tooltip,
    wide,
)
from annotator.window.widgets.eliding import Line
from core.base.wording import folded
from core.coding.codebook.labels import Label
from core.coding.codebook.questions import NONE, Question
from core.coding.codebook.styles import label_style

FIND_KEY = "F"
"""Goes to the field in which a label is typed."""
_FINDING = {FIND_KEY: "Find a Label"}
MOST_IN_A_ROW = 8
_PADDING = 8
_NAME_BESIDE = 180  # pixels, beyond which a name gets two lines
_RETURN = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_UP_OR_DOWN = (Qt.Key.Key_Up, Qt.Key.Key_Down)


def key_commands(
    menu: str, questions: Iterable[Question], press: Callable[[str], None]
) -> list[Command]:
    """A command for each key of these questions, of which one at a time is on view."""
    names: dict[str, list[str]] = {}
    for question in questions:
        keyed = {each.key.upper(): each.name for each in question}
        for key, name in (_FINDING if question.is_chosen_by_typing else keyed).items():
            names.setdefault(key, []).append(name)

    def text(names: list[str]) -> str:
        first, *others = dict.fromkeys(names)
        return caption(" / ".join([first, *others[:2], *["…"][: len(others) > 2]]))

    return [
        Command(menu, text(its), partial(press, key), key, keeps_its_key=True)
        for key, its in names.items()
    ]


class Room(Enum):
    """Where the labels stand: the pixels that they can count on, and the fewest columns."""

    WIDE = 1000, 4
    BESIDE = 440, 2
    SMALL = 480, 3


class LabelKeys(QWidget):
    """Takes an answer to any question: by a key or a click, by ticks and Return, or by typing."""

    chosen = Signal(str)
    ticked = Signal(str)
    """The set so far, after a label of a `multiple` question was ticked or unticked."""

    def __init__(
        self, question: Question, room: Room = Room.SMALL, home: QWidget | None = None
    ) -> None:
        """`home` has the focus between answers. Return ends a set there, also an empty one."""
        super().__init__()
        self.question = Question(())
        self.buttons: dict[str, _LabelButton] = {}
        self._room, self._home = room, home
        self._body = QWidget()
        self._layout = column(self._body)
        self.setLayout(self._layout)
        self.set_question(question)
        if home:
            home.installEventFilter(self)

    @property
    def is_in_use(self) -> bool:
        return self.isVisible() and self.isEnabled()

    @property
    def unsaved(self) -> str | None:
        """The set that is ticked, if the ticks have changed since `mark`."""
        return None if self._ticks == self._marked else self.question.joined(self._ticks)

    @property
    def typing_place(self) -> QWidget:
        """What should have the focus when an answer is awaited."""
        return self._finder or self._home or self

    def set_question(self, question: Question) -> None:
        """Show a question's labels. The page must then announce that its commands have changed."""
        if question == self.question:
            return
        self.question, self.buttons = question, {}
        self._finder = _Finder(question, self._room) if question.is_chosen_by_typing else None
        self._done = OnceButton()
        self._done.clicked.connect(self._end)
        self._summary = Line("muted")
        if self._finder:
            self._finder.picked.connect(self._choose)
            self._finder.ended.connect(self._end)
            self._finder.left.connect(self._go_home)
        ending = holder(row(wide(self._summary), self._done))
        parts = [wide(self._finder or self._buttons()), ending]
        if self._room is Room.BESIDE:  # where the last labels may have to be scrolled to
            parts.reverse()
        body = holder(column(*parts, spacing=6))
        ending.setVisible(question.is_multiple)
        self._body.hide()
        self._body.deleteLater()
        self._body = body
        self._layout.addWidget(body)
        self.mark(None)

    def commands(self, menu: str) -> list[Command]:
        """A command for each key. They act only while the labels are visible and enabled."""
        return key_commands(menu, [self.question], self.press)

    def mark(
        self, answer: str | None, ticks: str | None = None, disputed: Collection[str] = ()
    ) -> None:
        """Show the stored answer. A set can start from other `ticks`, with some labels in doubt."""
        start = ticks or answer
        self._answer, self._disputed = answer, disputed
        self._marked = self._ticks = frozenset(self.question.labels_in(start) if start else ())
        self._show_ticks()

    def press(self, key: str) -> None:
        if self._finder:
            if key == FIND_KEY and self.is_in_use:
                self._finder.setFocus()
        elif label := next((it.label for it in self.question if it.key.upper() == key), None):
            self._choose(label)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        return event.type() is QEvent.Type.KeyPress and self._takes_return(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.setAccepted(self._takes_return(event))

    def _takes_return(self, event: QEvent) -> bool:
        if not (isinstance(event, QKeyEvent) and event.key() in _RETURN and self.is_in_use):
            return False
        if self.question.is_multiple and not event.isAutoRepeat():
            self._end()
        return self.question.is_multiple

    def _choose(self, label: str, _checked: bool = False) -> None:
        if not self.is_in_use:
            return
        if self.question.is_multiple:
            self._ticks ^= {label}
            self._show_ticks()
            if not self.isAncestorOf(QApplication.focusWidget() or self._body.window()):
                self.typing_place.setFocus()  # so that Return ends the set
            self.ticked.emit(self.question.joined(self._ticks))
        else:
            self._give(label)

    def _end(self) -> None:
        if self.question.is_multiple:
            self._give(self.question.joined(self._ticks))

    def _give(self, answer: str) -> None:
        if self._finder:
            self._go_home()
        self.chosen.emit(answer)

    def _go_home(self) -> None:
        (self._home or self).setFocus()

    def _show_ticks(self) -> None:
        for name, button in self.buttons.items():
            button.show_state(name in self._ticks, name in self._disputed)
        if self._finder:
            self._finder.show_state(self._ticks, self._disputed)
        if self.question.is_multiple:
            ticked = self.question.joined(self._ticks)
            nothing = "None applies." if self._answer == NONE else "Tick all that apply."
            self._summary.setText(self.question.short_name(ticked) if self._ticks else nothing)
            self._done.setText("Return  Done" if self._ticks else "Return  None of these")

    def _buttons(self) -> QLayout:
        question, is_small = self.question, self._room is Room.SMALL
        columns = self._columns()
        is_stacked = columns == len(question) and not question.is_multiple
        for each in question:
            self.buttons[each.label] = _LabelButton(question, each, self._room, is_stacked)
            self.buttons[each.label].clicked.connect(partial(self._choose, each.label))
        spacing = 3 if is_small else 8 if self._room is Room.WIDE else 4
        groups = _by_group(question)
        if is_small or columns == len(question) or not 1 < len(groups) <= len(question) / 2:
            grid = QGridLayout()
            grid.setSpacing(spacing)
            for index, button in enumerate(self.buttons.values()):
                grid.addWidget(button, *divmod(index, columns))
            return grid
        runs: list[list[QWidget]] = []
        for group, members in groups.items():
            heading = Line("small")
            heading.setText(question.name_of(group))
            runs.append([heading, *(self.buttons[each.label] for each in members)])
        stacks = _in_columns(runs, max(columns, min(len(runs), self._room.value[1] + 1) - 1))
        return row(*(wide(column(*it, STRETCH, spacing=4)) for it in stacks), spacing=spacing)

    def _columns(self) -> int:
        """How many buttons go in a row: all if their names fit, or else about equally many."""
        names = (self.question.short_name(label.label) for label in self.question)
        extra = 7 * _PADDING if self.question.is_multiple else _PADDING  # for the key and the box
        widths = [self.fontMetrics().horizontalAdvance(name) + extra for name in names]
        room, fewest = self._room.value
        if len(widths) <= MOST_IN_A_ROW and sum(widths) <= room:
            return len(widths)
        fitting = min(max(room // (max(widths) + 3 * _PADDING), fewest), MOST_IN_A_ROW)
        return math.ceil(len(widths) / math.ceil(len(widths) / fitting))


def _by_group(question: Question) -> dict[str, list[Label]]:
    groups: dict[str, list[Label]] = {}
    for each in question:
        groups.setdefault(each.group, []).append(each)
    return groups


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
        self._hues = label_style(question, label.label).hues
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

    def _colour(self, alpha: float = 1.0) -> QColor:
        colour = QColor(self._hues[theme.is_dark()])
        colour.setAlphaF(alpha)
        return colour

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


class _Finder(QWidget):
    """Many labels under their groups, a field that narrows them, and the definition of one."""

    picked = Signal(str)
    ended = Signal()
    """Return was pressed with no label in hand."""
    left = Signal()

    def __init__(self, question: Question, room: Room) -> None:
        super().__init__()
        self._question, self._is_small = question, room is Room.SMALL
        self._ticks: Collection[str] = ()
        self._field = QLineEdit()
        self._field.setAccessibleName("Find a label")
        self._list = QListWidget()
        self._list.setUniformItemSizes(True)
        self._list.setAccessibleName("Labels that match")
        self._list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._list.setMouseTracking(True)
        self._definition = label(role="muted", wrap=True)
        self._definition.setAlignment(Qt.AlignmentFlag.AlignTop)
        line = self.fontMetrics().height()
        for part in (self._list, self._definition):  # nothing moves while the user types
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._list.setMinimumHeight(4 * line)
        self._definition.setMinimumHeight((2 if self._is_small else 5) * line)
        if room is Room.WIDE:
            self._results = holder(row(wide(self._list), wide(self._definition), spacing=16))
        else:
            self._results = holder(column(wide(self._list), self._definition, spacing=4))
        if room is not Room.BESIDE:
            self._results.setFixedHeight((7 if self._is_small else 11) * line)
        self.setLayout(column(self._field, wide(self._results), spacing=4))
        self.setFocusProxy(self._field)
        self._results.setHidden(self._is_small)  # there, only while the field has the focus

        self._rows: dict[str, QListWidgetItem] = {}
        self._headings: dict[str, QListWidgetItem] = {}
        self._fill()
        self._field.textChanged.connect(self._narrow)
        self._field.installEventFilter(self)
        self._list.currentItemChanged.connect(self._define)
        self._list.itemEntered.connect(self._define)
        self._list.itemClicked.connect(self._pick)

    def show_state(self, ticks: Collection[str], disputed: Collection[str]) -> None:
        self._ticks = ticks
        for name, item in self._rows.items():
            tick = "✓" if name in ticks else "\N{EN SPACE}\N{THIN SPACE}"
            doubt = "  (disputed)" * (name in disputed)
            item.setText(f"{tick} {_full_name(self._question[name])}{doubt}")
        self._field.clear()
        self._narrow()
        chosen = "" if self._question.is_multiple else "".join(map(self._question.name_of, ticks))
        prompt = f"{FIND_KEY}  Type part of a label. Return chooses it, and Esc leaves."
        self._field.setPlaceholderText(f"{FIND_KEY}  ✓ {chosen}" if chosen else prompt)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if self._is_small and event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            self._results.setVisible(self._field.hasFocus())
        if not isinstance(event, QKeyEvent):
            return False
        key, is_empty = event.key(), not self._field.text()
        if event.type() is QEvent.Type.ShortcutOverride:
            # An empty field has no use for the arrows or for undo, so the page keeps them.
            is_arrow = key in (Qt.Key.Key_Left, Qt.Key.Key_Right, *_UP_OR_DOWN)
            is_the_pages = is_empty and (is_arrow or event.matches(QKeySequence.StandardKey.Undo))
            if is_the_pages or is_arrow or key in (Qt.Key.Key_Escape, *_RETURN):
                event.setAccepted(not is_the_pages)
                return True
        elif event.type() is QEvent.Type.KeyPress:
            if key in _UP_OR_DOWN:
                QApplication.sendEvent(self._list, event)
            elif key in _RETURN and not event.isAutoRepeat():
                self._pick(self._list.currentItem())
            elif key == Qt.Key.Key_Escape:
                self.left.emit() if is_empty else self._field.clear()
            return key in (*_UP_OR_DOWN, *_RETURN, Qt.Key.Key_Escape)
        return False

    def _fill(self) -> None:
        groups, heavy = _by_group(self._question), self.font()
        heavy.setBold(True)
        for group, members in groups.items():
            if len(groups) > 1:
                heading = QListWidgetItem(self._question.name_of(group) or "Others", self._list)
                heading.setFlags(Qt.ItemFlag.NoItemFlags)
                heading.setFont(heavy)
                self._headings[group] = heading
            for each in members:
                self._rows[each.label] = QListWidgetItem(self._list)
                self._rows[each.label].setData(Qt.ItemDataRole.UserRole, each.label)

    def _narrow(self) -> None:
        typed = self._field.text()
        found = matching(self._question, typed) if typed.strip() else list(self._question)
        labels, groups = {each.label for each in found}, {each.group for each in found}
        for rows, wanted in ((self._rows, labels), (self._headings, groups)):
            for name, item in rows.items():
                item.setHidden(name not in wanted)
        self._list.setCurrentRow(-1)
        self._list.scrollToTop()
        if typed.strip() and found:
            self._list.setCurrentItem(self._rows[found[0].label])
        else:
            self._definition.setText("" if found else "No label matches.")

    def _define(self, item: QListWidgetItem | None) -> None:
        if name := item and item.data(Qt.ItemDataRole.UserRole):
            it = self._question[name]
            said = ": ".join(filter(None, (it.name, it.definition)))
            self._definition.setText(" ".join([said, *(f"“{each}”" for each in it.examples)]))

    def _pick(self, item: QListWidgetItem | None) -> None:
        if name := item and item.data(Qt.ItemDataRole.UserRole):
            self.picked.emit(name)
        elif not (item or self._field.text().strip()):
            self.ended.emit()


def _full_name(label: Label) -> str:
    """Its name, after its code if it has one, since coders learn those."""
    is_code = label.label not in label.name and any(map(str.isdigit, label.label))
    return f"{label.label}  {label.name}" if is_code else label.name


def matching(question: Question, typed: str) -> list[Label]:
    """The labels that hold every word that was typed, the best first."""
    whole, words = folded(typed), folded(typed).split()

    def rank(label: Label) -> int | None:
        names = [folded(each) for each in label.names]
        own = " ".join(names)
        with_group = f"{own} {folded(label.group)}"
        tests = (
            whole in names,
            any(each.startswith(whole) for each in names),
            all(f" {word}" in f" {own}" for word in words),
            all(word in with_group for word in words),
            all(word in f"{with_group} {folded(label.definition)}" for word in words),
        )
        return tests.index(True) if any(tests) else None

    ranks = {each: place for each in question if (place := rank(each)) is not None}
    by_name = [each for each in ranks if ranks[each] < 4]  # definitions are the last resort
    return sorted(by_name or ranks, key=ranks.__getitem__)
