"""The search box, the filters and the dates, which together choose a slice."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QFrame,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QPushButton,
    QWidget,
)

from annotator.window.session import Session
from annotator.window.widgets.basics import (
    STRETCH,
    button,
    caption,
    choice,
    column,
    label,
    row,
    tooltip,
    wide,
)
from core.base.errors import Refusal
from core.base.wording import folded, listed
from core.corpus.documents import CORPUS_KINDS, DocumentKind
from core.corpus.searching import typed_slice, value_counts
from core.corpus.slices import KIND, SPEECH_COLUMNS, Slice
from core.text.queries import SYNTAX

PAUSE_MS = 250
HINT = 'Search, as in: immigra* OR "border wall" -mexico'
KINDS = {DocumentKind.ARTICLE: "Articles", DocumentKind.SPEECH: "Speeches", "": "Both"}
USUAL_FILTERS = {
    DocumentKind.ARTICLE: ("source", "type"),
    DocumentKind.SPEECH: ("party", "speaker"),
    "": ("source",),
}

MOST_LISTED = 200
WIDEST_CAPTION = 170
VALUE = Qt.ItemDataRole.UserRole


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


class SliceBar(QWidget):
    changed = Signal()
    refused = Signal(str)
    """Emitted with the reason when the typed search is invalid. `slice` keeps its last value."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.slice = Slice()
        self._columns: Sequence[str] = ()
        self._filters: dict[str, ValueFilter] = {}
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._pause.timeout.connect(self._read_fields)

        self.search = self._field("Search the corpus", HINT)
        self.search.setToolTip(tooltip(SYNTAX))
        self.search.setMinimumWidth(200)
        self._since, self._until = self._field("From", "From"), self._field("To", "To")
        for field in (self._since, self._until):
            field.setToolTip("A year, a month or a day, such as 2020 or 2020-06-30")
            field.setFixedWidth(self.fontMetrics().horizontalAdvance("0000-00-00") + 16)
        self._kind = choice("Kind of document", [(text, str(it)) for it, text in KINDS.items()])
        self._kind.activated.connect(self._choose_kind)
        self._more, self._menu = button("More ▾", self._offer_columns), QMenu(self)
        self._more.setAccessibleName("Filter by another column")
        self._clear = button("Clear", self.clear, "link")
        self._buttons = row(spacing=6)
        dates = row(self._since, label("–", "muted"), self._until, spacing=4)
        parts = self._kind, self._buttons, self._more, dates, self._clear
        self.setLayout(row(wide(self.search), *parts, spacing=6))
        self.setFocusProxy(self.search)

    @property
    def columns(self) -> list[str]:
        """The columns that the chosen kind of document can have."""
        if self._kind.currentData() == DocumentKind.ARTICLE and self._kind.isVisibleTo(self):
            return [name for name in self._columns if name not in SPEECH_COLUMNS]
        return list(self._columns)

    def show_kinds(self, kinds: Sequence[DocumentKind]) -> None:
        self._kind.setVisible(len(kinds) > 1)
        if len(kinds) == 1:
            self._kind.setCurrentIndex(self._kind.findData(str(kinds[0])))
        self.slice = self.slice.where(KIND, self._chosen_kinds())

    def show_columns(self, columns: Sequence[str]) -> None:
        self._columns = columns
        self._show_filters()

    def choose(self, chosen: Slice) -> None:
        self.slice = replace(chosen, only_matching=False)
        self._kind.setCurrentIndex(self._kind.findData(chosen.kind))
        typed = {self.search: chosen.query, self._since: chosen.since, self._until: chosen.until}
        for field, text in typed.items():
            field.setText(text)
        self._announce()

    def clear(self) -> None:
        self.choose(Slice().where(KIND, self.slice.values_of(KIND)))

    def _field(self, name: str, hint: str) -> QLineEdit:
        field = QLineEdit(placeholderText=hint)
        field.setAccessibleName(name)
        field.textEdited.connect(lambda: self._pause.start())
        field.returnPressed.connect(self._read_fields)
        return field

    def _read_fields(self) -> None:
        self._pause.stop()
        try:
            typed = typed_slice(self.search.text(), (), self._since.text(), self._until.text())
        except Refusal as refusal:
            self.refused.emit(refusal.message)
            return
        self.slice = replace(self.slice, query=typed.query, since=typed.since, until=typed.until)
        self._announce()

    def _chosen_kinds(self) -> list[str]:
        return [kind] if (kind := self._kind.currentData()) else list(CORPUS_KINDS)

    def _choose_kind(self) -> None:
        """Switch the kind, and clear the filters, which would match nothing of the other kind."""
        self.slice = replace(self.slice, filters=())
        self._filter(KIND, self._chosen_kinds())

    def _filter(self, name: str, values: list[str]) -> None:
        self.slice = self.slice.where(name, values)
        self._announce()

    def _announce(self) -> None:
        self._show_filters()
        self.changed.emit()

    def _show_filters(self) -> None:
        usual = [name for name in USUAL_FILTERS[self._kind.currentData()] if name in self._columns]
        in_use = [it.column for it in self.slice.filters if it.column != KIND]
        for name in (*usual, *in_use):
            self._button(name)
        for name, each in self._filters.items():
            each.show_choice()
            each.setVisible(name in (*usual, *in_use) or each.is_open)
        self._menu.clear()
        for name in self.columns:
            if name not in (*usual, *in_use) and folded(name) != "date":
                self._menu.addAction(caption(column_title(name)), partial(self._add_filter, name))
        self._more.setHidden(self._menu.isEmpty())
        self._clear.setEnabled(self.slice.is_narrowed)

    def _button(self, name: str) -> ValueFilter:
        if name not in self._filters:
            self._filters[name] = added = ValueFilter(self._session, name, lambda: self.slice)
            added.chosen.connect(self._filter)
            self._buttons.addWidget(added)
            self.setTabOrder(self._more.previousInFocusChain() or self._kind, added)
        return self._filters[name]

    def _offer_columns(self) -> None:
        self._menu.popup(self._more.mapToGlobal(self._more.rect().bottomLeft()))

    def _add_filter(self, name: str) -> None:
        added = self._button(name)
        added.show()
        QTimer.singleShot(0, added, added.open)  # once the layout has given it a place


def column_title(name: str) -> str:
    return name[:1].upper() + name[1:]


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
