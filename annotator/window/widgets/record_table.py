"""Tables of records, described by their fields."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from annotator.window.widgets.basics import tooltip
from core.base.imports import on_first_use

with on_first_use():
    from core.base import glossary

T = TypeVar("T")
Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
Role = Qt.ItemDataRole
FIGURE = Role.UserRole
"""The role that gives the (figure, colour) to draw."""

CELL_PADDING, TITLE_PADDING = 10, 14


@dataclass(frozen=True)
class Field(Generic[T]):
    title: str
    text: Callable[[T], str]
    numeric: bool = False
    stretch: bool = False
    colour: Callable[[T], QColor | None] | None = None
    sort_key: Callable[[T], Any] | None = None
    tip: Callable[[T], str] | None = None
    term: str = ""
    """The term of the glossary that explains its title."""

    @property
    def alignment(self) -> Qt.AlignmentFlag:
        side = Qt.AlignmentFlag.AlignRight if self.numeric else Qt.AlignmentFlag.AlignLeft
        return side | Qt.AlignmentFlag.AlignVCenter


class RecordModel(QAbstractTableModel, Generic[T]):
    def __init__(self, fields: Sequence[Field[T]]) -> None:
        super().__init__()
        self.fields = fields
        self.records: Sequence[T] = []

    def replace(self, records: Sequence[T]) -> None:
        self.beginResetModel()
        self.records = list(records)
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.records)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.fields)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation is Qt.Orientation.Horizontal:
            if role == Role.DisplayRole:
                return self.fields[section].title
            if role == Role.TextAlignmentRole:
                return self.fields[section].alignment
            if role == Role.ToolTipRole and (term := self.fields[section].term):
                return tooltip(glossary.meaning(term))
        return None

    def data(self, index: Index, role: int = 0) -> Any:
        field, record = self.fields[index.column()], self.records[index.row()]
        match role:
            case Role.DisplayRole:
                return field.text(record)
            case Role.TextAlignmentRole:
                return field.alignment
            case Role.ForegroundRole if field.colour:
                return field.colour(record)
            case Role.ToolTipRole if field.tip or field.stretch:
                return tooltip((field.tip or field.text)(record))
        return None


class RecordTable(QTableView, Generic[T]):
    """A table with a row for each record.

    To load rows as they scroll in, pass a subclass of `RecordModel` in place of the fields.
    """

    selected = Signal(object)
    """The current record, when the user moves to another."""
    opened = Signal(object)
    """On Return or a double click."""

    def __init__(
        self, name: str, fields: Sequence[Field[T]] | RecordModel[T], sortable: bool = False
    ) -> None:
        super().__init__()
        self.rows: RecordModel[T] = (
            fields if isinstance(fields, RecordModel) else RecordModel(fields)
        )
        self.setModel(self.rows)
        self.setAccessibleName(name)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 9)

        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setResizeContentsPrecision(60)
        header.setSectionsClickable(sortable)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(sortable)
        header.sortIndicatorChanged.connect(self._sort_again)
        for index, field in enumerate(self.rows.fields):
            if field.stretch:
                header.setSectionResizeMode(index, QHeaderView.ResizeMode.Stretch)

        self._is_quiet = False
        self.selectionModel().currentRowChanged.connect(self._announce)
        self.doubleClicked.connect(lambda: self.opened.emit(self.current()))

    def show_records(self, records: Sequence[T]) -> None:
        header = self.horizontalHeader()
        if (section := header.sortIndicatorSection()) >= 0:
            field = self.rows.fields[section]
            descending = header.sortIndicatorOrder() is Qt.SortOrder.DescendingOrder
            records = sorted(records, key=field.sort_key or field.text, reverse=descending)
        self.rows.replace(records)
        for index, field in enumerate(self.rows.fields):
            if not field.stretch:
                self.setColumnWidth(index, self._fitting_width(index))

    def current(self) -> T | None:
        index = self.currentIndex()
        return self.rows.records[index.row()] if index.isValid() else None

    def select(self, is_wanted: Callable[[T], bool]) -> bool:
        """Make the first such record current, without emitting `selected`."""
        for position, record in enumerate(self.rows.records):
            if is_wanted(record):
                self._is_quiet = True
                self.setCurrentIndex(self.rows.index(position, 0))
                self._is_quiet = False
                return True
        return False

    def fit_height(self) -> None:
        """Show every row, for a table that stands in a page that scrolls."""
        rows = self.verticalHeader().defaultSectionSize() * self.rows.rowCount()
        bar = self.horizontalScrollBar().sizeHint().height()
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedHeight(self.horizontalHeader().sizeHint().height() + rows + bar + 2)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.current() is not None:
            self.opened.emit(self.current())
        else:
            super().keyPressEvent(event)

    def _fitting_width(self, index: int) -> int:
        return max(
            self.sizeHintForColumn(index) + 12, self.horizontalHeader().sectionSizeHint(index)
        )

    def _announce(self) -> None:
        if not self._is_quiet and self.current() is not None:
            self.selected.emit(self.current())

    def _sort_again(self) -> None:
        current = self.current()
        self.show_records(self.rows.records)
        self.select(lambda record: record is current)


class FittedTable(RecordTable[T]):
    """A table that fits its width by hiding the `spare` columns, then narrowing the `wordy` ones.

    The first column takes what is left.
    """

    def __init__(
        self,
        name: str,
        fields: Sequence[Field[T]],
        wordy: Collection[int] = (),
        spare: Sequence[int] = (),
    ) -> None:
        super().__init__(name, fields, sortable=True)
        self.left_out: Collection[int] = ()
        self._wordy, self._spare = {0, *wordy}, spare
        self._wanted: dict[int, int] = {}
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def show_records(self, records: Sequence[T]) -> None:
        super().show_records(records)
        measure, self._wanted = self.fontMetrics().horizontalAdvance, {}
        for index, field in enumerate(self.rows.fields):
            if index not in self.left_out:
                cells = max(map(measure, {*map(field.text, records)}), default=0)
                title = max(map(measure, field.title.split("\n")))
                self._wanted[index] = max(cells + CELL_PADDING, title + TITLE_PADDING)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        widths, room = dict(self._wanted), self.viewport().width()
        for index in self._spare:
            if sum(widths.values()) > room:
                widths.pop(index, None)
        wordy = sorted(self._wordy & widths.keys(), key=lambda it: (it == 0, widths[it]))
        room -= sum(width for index, width in widths.items() if index not in wordy)
        for done, index in enumerate(wordy):
            widths[index] = min(widths[index], room // (len(wordy) - done)) if index else room
            room -= widths[index]
        for index in range(len(self.rows.fields)):
            self.setColumnHidden(index, index not in widths)
            self.setColumnWidth(index, max(widths.get(index, 0), 0))
