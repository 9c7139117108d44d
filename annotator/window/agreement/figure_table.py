"""Tables of figures in which every cell leads to its sentences."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

from annotator.window import theme
from annotator.window.widgets.basics import column, label, tooltip
from annotator.window.widgets.labels import label_colour
from annotator.window.widgets.record_table import FIGURE, ROOT, Index, IntervalDelegate, Role
from core.coding.codebook.questions import Question
from core.coding.standards.selections import Selection
from core.statistics.estimates import Estimate, Unit
from core.tables.results import Column, Row, Table

SelectionAt = Callable[[int, str], Selection]
"""Takes a row's number and a column's key."""

_PLAIN_ROW_NAMES = """
QHeaderView::section:vertical { border: none; padding: 0 8px 0 2px; color: palette(text); }
QHeaderView::section:horizontal { padding-left: 2px; padding-right: 2px; }
QTableCornerButton::section { border: none; background: palette(base); }
"""


def is_drawn(column: Column) -> bool:
    """Whether a column's figures are also drawn. Counts never are, whatever their key."""
    return column.key in ("share", "alone", "kappa") and column.unit is not Unit.COUNT


class EstimateModel(QAbstractTableModel):
    def __init__(self, is_shaded: bool, rows_are_labels: bool) -> None:
        super().__init__()
        self._is_shaded, self._rows_are_labels = is_shaded, rows_are_labels
        self.table = Table("", "", (), ())
        self.question = Question(())
        self.is_swapped = False
        """Whether the table's rows and columns were swapped to make it fit."""
        self._most = 1.0

    def replace(self, table: Table) -> None:
        self.beginResetModel()
        self.table = table
        cells = (cell for row in table.rows for cell in row.cells.values())
        self._most = max([1, *(cell.value or 0 for cell in cells if isinstance(cell, Estimate))])
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.table.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.table.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        match orientation, role:
            case Qt.Orientation.Horizontal, Role.DisplayRole:
                return self.table.columns[section].title
            case Qt.Orientation.Horizontal, Role.TextAlignmentRole:
                return _alignment(self.table.columns[section])
            case Qt.Orientation.Vertical, Role.DisplayRole:
                return self.table.rows[section].heading
            case Qt.Orientation.Vertical, Role.ToolTipRole:
                return tooltip(self.table.rows[section].heading)
        return None

    def data(self, index: Index, role: int = 0) -> Any:
        row, column = self.table.rows[index.row()], self.table.columns[index.column()]
        cell = row.cells.get(column.key)
        figure = cell if isinstance(cell, Estimate) else Estimate(None)
        match role:
            case Role.DisplayRole:
                return row.show(column)
            case Role.TextAlignmentRole:
                return _alignment(column)
            case Role.ToolTipRole if cell:
                return tooltip(f"{row.heading}: {row.show(column)}\n{figure.reason}".strip())
            case Role.ForegroundRole if cell == Estimate(0) or figure.reason:
                return QColor(theme.colours().muted)
            case Role.ForegroundRole if column.key == "alone" and row.note:
                return self._ink(row)
            case Role.BackgroundRole if self._is_shaded and figure.value:
                return self._tint(column.key, row.name, figure.value)
        if role == FIGURE and is_drawn(column) and figure.value is not None:
            return figure, self._ink(row)
        return None

    def _ink(self, row: Row) -> QColor:
        if self._rows_are_labels:
            return label_colour(self.question, row.name)
        return QColor(theme.colours().warning if row.note else theme.colours().accent)

    def _tint(self, column: str, row: str, count: float) -> QColor:
        """A count's shade. It has a label's colour, except where two labels are confused."""
        strength = 0.08 + 0.4 * (count / self._most) ** 0.5
        if self.is_swapped:
            column, row = row, column
        if column in self.question and (row == column or not self._rows_are_labels):
            return label_colour(self.question, column, strength)
        colour = QColor(theme.colours().accent)
        colour.setAlphaF(strength)
        return colour


def _alignment(column: Column) -> Qt.AlignmentFlag:
    if is_drawn(column):
        return Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
    return Qt.AlignmentFlag.AlignCenter


class TitledTable(QWidget):
    """A table with its title above and its notes below."""

    chosen = Signal(Selection)
    row_entered = Signal(str)
    row_chosen = Signal(str)

    def __init__(self, name: str, is_shaded: bool = False, rows_are_labels: bool = False) -> None:
        super().__init__()
        self._model = EstimateModel(is_shaded, rows_are_labels)
        self._view = _EstimateView(name, self._model)
        if rows_are_labels:  # unlike two evaluators' names, a label is known by its start
            self._view.verticalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self._view.clicked.connect(self._choose)
        self._view.selectionModel().currentChanged.connect(self._enter)
        self._title, self._notes = label(role="heading"), label(role="small", wrap=True)
        self._selection_at: SelectionAt | None = None
        self._given = self._model.table
        """The table as it was given, before it was fitted."""
        self.setLayout(column(self._title, self._view, self._notes, spacing=5))
        self.setFocusProxy(self._view)

    def show_table(self, table: Table, selection_at: SelectionAt | None = None) -> None:
        shape = Qt.CursorShape.PointingHandCursor if selection_at else Qt.CursorShape.ArrowCursor
        self._view.viewport().setCursor(shape)
        self._selection_at, self._given = selection_at, table
        self._model.is_swapped = table.is_too_wide
        table = table.fitted()
        self._title.setText(table.title)
        self._notes.setText("\n".join(table.footnotes()))
        self._notes.setVisible(bool(self._notes.text()))
        place = self._view.currentIndex()
        current = place.row(), place.column()
        self._model.replace(table)
        self._view.setCurrentIndex(self._model.index(*current))
        self._view.fit()

    def set_question(self, question: Question) -> None:
        self._model.question = question

    def select_row(self, name: str) -> None:
        """Mark a whole row. From then on rows are chosen whole, and by their names too."""
        view = self._view
        if view.selectionBehavior() is not view.SelectionBehavior.SelectRows:
            view.setSelectionBehavior(view.SelectionBehavior.SelectRows)
            view.verticalHeader().setSectionsClickable(True)
            view.verticalHeader().sectionClicked.connect(
                lambda it: self._choose(self._model.index(it, 0))
            )
        view.setCursor(Qt.CursorShape.PointingHandCursor)
        view.viewport().unsetCursor()
        view.selectRow([row.name for row in self._given.rows].index(name))

    def clear_selection(self) -> None:
        self._view.clearSelection()

    def _enter(self, index: Index) -> None:
        if index.isValid() and self._view.hasFocus():
            row, _ = self._place(index)
            self.row_entered.emit(self._given.rows[row].name)

    def _choose(self, index: Index) -> None:
        row, key = self._place(index)
        self.row_entered.emit(self._given.rows[row].name)
        self.row_chosen.emit(self._given.rows[row].name)
        if self._selection_at and key in self._given.rows[row].cells:
            self.chosen.emit(self._selection_at(row, key))

    def _place(self, index: Index) -> tuple[int, str]:
        """A cell's row and the key of its column, in the table as it was given."""
        row, column = index.row(), index.column()
        if self._model.is_swapped:
            row, column = column, row
        return row, self._given.columns[column].key


class _EstimateView(QTableView):
    def __init__(self, name: str, model: EstimateModel) -> None:
        super().__init__()
        self._figures = model
        self._fitted_width = 0
        self.setModel(model)
        self.setAccessibleName(name)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.horizontalHeader().setMinimumSectionSize(0)
        self.setWordWrap(False)
        self.setCornerButtonEnabled(False)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setItemDelegate(IntervalDelegate(self))
        self.setStyleSheet(_PLAIN_ROW_NAMES)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        self.verticalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            header.setResizeContentsPrecision(60)
            header.setSectionsClickable(False)
            header.setHighlightSections(False)

    def fit(self) -> None:
        """Size the table to show every figure and every row, since the tab scrolls as a whole."""
        columns, header = self._figures.table.columns, self.horizontalHeader()
        header.setVisible(len(columns) > 1)
        needs = [
            max(self.sizeHintForColumn(index) + 6, header.sectionSizeHint(index))
            for index in range(len(columns))
        ]
        names = self.verticalHeader()
        room = self.width() - 2 * self.frameWidth()
        if sum(needs) + names.sizeHint().width() > room:  # do without padding before scrolling
            needs = [self._tightest(index) for index in range(len(columns))]
        names.setFixedWidth(min(names.sizeHint().width(), max(room - sum(needs), 100)))

        spare = room - names.width() - sum(needs)
        sharers = [i for i, each in enumerate(columns) if is_drawn(each)] or range(len(columns))
        for index, need in enumerate(needs):
            self.setColumnWidth(index, need + (index in sharers) * max(spare, 0) // len(sharers))

        above = header.sizeHint().height() if len(columns) > 1 else 0
        below = self.horizontalScrollBar().sizeHint().height() if spare < 0 else 0
        self.setFixedHeight(above + names.length() + below + 2 * self.frameWidth())

    def _tightest(self, index: int) -> int:
        table = self._figures.table
        column = table.columns[index]
        if column.unit is not Unit.COUNT:
            return max(
                self.sizeHintForColumn(index), self.horizontalHeader().sectionSizeHint(index)
            )
        texts = "00", column.title, *(row.show(column) for row in table.rows)
        return max(map(self.fontMetrics().horizontalAdvance, texts)) + 8

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.width() != self._fitted_width:
            self._fitted_width = self.width()
            self.fit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            if self.currentIndex().isValid():
                self.clicked.emit(self.currentIndex())
        else:
            super().keyPressEvent(event)
