"""Choosing one of many labels by typing part of it."""

from collections.abc import Collection

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import (
    QKeyEvent,
    QKeySequence,
)
from PySide6.QtWidgets import (
    QApplication,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QSizePolicy,
    QWidget,
)

from annotator.window.widgets.basics import (
    column,
    holder,
    label,
    row,
    wide,
)
from annotator.window.widgets.label_buttons import Room
from core.base.wording import folded
from core.coding.codebook.labels import Label
from core.coding.codebook.questions import Question

FIND_KEY = "F"
"""Goes to the field in which a label is typed."""
RETURN = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_UP_OR_DOWN = (Qt.Key.Key_Up, Qt.Key.Key_Down)


class LabelFinder(QWidget):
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
            if is_the_pages or is_arrow or key in (Qt.Key.Key_Escape, *RETURN):
                event.setAccepted(not is_the_pages)
                return True
        elif event.type() is QEvent.Type.KeyPress:
            if key in _UP_OR_DOWN:
                QApplication.sendEvent(self._list, event)
            elif key in RETURN and not event.isAutoRepeat():
                self._pick(self._list.currentItem())
            elif key == Qt.Key.Key_Escape:
                self.left.emit() if is_empty else self._field.clear()
            return key in (*_UP_OR_DOWN, *RETURN, Qt.Key.Key_Escape)
        return False

    def _fill(self) -> None:
        groups, heavy = self._question.by_group, self.font()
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
