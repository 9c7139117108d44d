"""A button that limits one column to some of its values, which are ticked in a list."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QListWidget, QListWidgetItem, QPushButton

from annotator.window.session import Session
from annotator.window.widgets.basics import STRETCH, button, caption, column, label, row, tooltip
from core.records.slices import Slice
from core.records.wording import folded, listed
from core.workflows.corpus.searching import value_counts

MOST_LISTED = 200
WIDEST_CAPTION = 170
VALUE = Qt.ItemDataRole.UserRole


def column_title(name: str) -> str:
    return name[:1].upper() + name[1:]


class ValueFilter(QPushButton):
    chosen = Signal(str, list)
    """The column, and its ticked values."""

    def __init__(self, session: Session, name: str, current: Callable[[], Slice]) -> None:
        super().__init__(autoDefault=False)
        self.setCheckable(True)
        self._session, self._name, self._current = session, name, current
        self.setAccessibleName(f"Filter by {name}")
        self._list = ValueList(self, name)
        self._list.ticked.connect(lambda values: self.chosen.emit(name, values))
        self.clicked.connect(self.open)
        self.show_choice()

    @property
    def is_open(self) -> bool:
        return self._list.isVisible()

    def show_choice(self) -> None:
        values = self._current().values_of(self._name)
        text = column_title(self._name) + (f": {listed(values, 3, 'or')}" if values else "")
        fitted = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, WIDEST_CAPTION)
        self.setText(f"{caption(fitted)} ▾")
        self.setToolTip(tooltip(text if values else ""))
        self.setChecked(bool(values))

    def open(self) -> None:
        self.show_choice()  # a click must not light the button
        chosen = self._current()
        self._list.start(chosen.values_of(self._name))
        self._list.move(self.mapToGlobal(self.rect().bottomLeft()))
        self._list.show()
        self._session.ask(value_counts, chosen, self._name, on_done=self._list.offer)


class ValueList(QFrame):
    ticked = Signal(list)

    def __init__(self, parent: QPushButton, name: str) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setProperty("role", "card")
        self._counts: Mapping[str, int] = {}
        self._ticked: set[str] = set()
        self._find = QLineEdit(placeholderText="Find a value")
        self._find.setAccessibleName(f"Find a {name}")
        self._values = QListWidget()
        self._values.setAccessibleName(f"Values of {name}")
        self._values.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._note = label(role="small")
        footer = row(self._note, STRETCH, button("Any", self._untick_all, "link"))
        self.setLayout(column(self._find, self._values, footer, spacing=6, margin=8))
        self.resize(320, 340)
        self._find.textChanged.connect(self._fill)
        self._values.itemChanged.connect(self._tick)

    def start(self, ticked: tuple[str, ...]) -> None:
        self._ticked, self._counts = set(ticked), {}
        self._find.clear()
        self._find.setFocus()
        self._values.clear()
        self._note.setText("Counting…")

    def offer(self, counts: Mapping[str, int]) -> None:
        self._counts = dict.fromkeys(self._ticked, 0) | dict(counts)
        self._fill()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        item = self._values.currentItem()
        if event.key() == Qt.Key.Key_Down:
            self._values.setFocus()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if item and (self._find.text() or not self._ticked):
                item.setCheckState(Qt.CheckState.Checked)
            self.close()
        else:
            super().keyPressEvent(event)

    def _fill(self) -> None:
        """List the values: the ticked ones first, and then the commonest."""
        typed = folded(self._find.text())
        values = [value for value in self._counts if not typed or typed in folded(value)]
        values.sort(key=lambda value: (value not in self._ticked, -self._counts[value]))
        with QSignalBlocker(self._values):
            self._values.clear()
            for value in values[:MOST_LISTED]:
                item = QListWidgetItem(f"{value[:200]}  ({self._counts[value]:,})", self._values)
                item.setData(VALUE, value)
                is_ticked = value in self._ticked
                item.setCheckState(Qt.CheckState.Checked if is_ticked else Qt.CheckState.Unchecked)
            self._values.setCurrentRow(0)
        hidden = len(values) - MOST_LISTED
        self._note.setText(f"{hidden:,} more: type to find them" if hidden > 0 else "")

    def _tick(self, item: QListWidgetItem) -> None:
        self._ticked ^= {item.data(VALUE)}
        self.ticked.emit(sorted(self._ticked))

    def _untick_all(self) -> None:
        self.ticked.emit([])
        self.close()
