"""Tables of figures in which every cell leads to its sentences."""

from collections.abc import Callable
from dataclasses import replace
from itertools import filterfalse
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QPoint, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

from annotator.window import theme
from annotator.window.commands import Commands, context_menu
from annotator.window.widgets.basics import Part, column, label, row, toggle, tooltip, wide
from annotator.window.widgets.intervals import IntervalDelegate
from annotator.window.widgets.labels import label_colour
from annotator.window.widgets.record_table import FIGURE, ROOT, Index, Role
from core.base.glossary import glossary, meaning
from core.coding.agreement.wording import NOT_TIMED
from core.coding.codebook.questions import Question
from core.coding.standards.selections import Selection
from core.statistics.estimates import Estimate, Unit
from core.tables.results import Column, Row, Table

SelectionAt = Callable[[int, str], Selection]
"""Takes a row's number and a column's key."""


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
                named = self.table.rows[section]
                return self._explanation(named.heading) or tooltip(
                    ": ".join(filter(None, [named.heading, named.note]))
                )
            case Qt.Orientation.Horizontal, Role.ToolTipRole:
                return self._explanation(self.table.columns[section].title)
        return None

    def _explanation(self, title: str) -> str:
        """The glossary's, unless one of the user's labels happens to be called so."""
        is_term = title in glossary() and not self.question.parse(title)
        return tooltip(meaning(title)) if is_term else ""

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


def _without_empty_columns(table: Table) -> Table:
    """Without those that have no figure in any row, apart from the first and that of α."""

    def is_empty(column: Column) -> bool:
        shown = {row.show(column) for row in table.rows}
        return shown - {""} in ({NOT_TIMED}, {Estimate(None).show()}) and column.key != "alpha"

    return replace(table, columns=(*table.columns[:1], *filterfalse(is_empty, table.columns[1:])))


class TitledTable(QWidget):
    """A table below its title. Cautions about its rows are in view, and its method on request."""

    chosen = Signal(Selection)
    row_entered = Signal(str)
    row_chosen = Signal(str)

    def __init__(
        self,
        name: str,
        *tools: Part,
        is_shaded: bool = False,
        rows_are_labels: bool = False,
        has_cautions: bool = False,
    ) -> None:
        """`tools` stand beside the title. Unless it `has_cautions`, its rows' notes are method."""
        super().__init__()
        self._has_cautions = has_cautions
        self._model = EstimateModel(is_shaded, rows_are_labels)
        self._view = _EstimateView(name, self._model)
        names = self._view.verticalHeader()
        if rows_are_labels:  # unlike two evaluators' names, a label is known by its start
            names.setTextElideMode(Qt.TextElideMode.ElideRight)
        names.sectionClicked.connect(lambda at: self._choose(self._model.index(at, 0)))
        self._view.clicked.connect(self._choose)
        self._view.selectionModel().currentChanged.connect(self._enter)
        self._title = label(role="heading")
        self._cautions, self._method = (
            label(role="small", wrap=True),
            label(role="small", wrap=True),
        )
        self._about = toggle("About", self._show_method, "link")
        self._about.setAccessibleName(f"About “{name}”")
        self._selection_at: SelectionAt | None = None
        self._given = self._model.table
        """The table as it was given, before it was fitted."""
        heading = row(wide(self._title), self._about, *tools, spacing=4)
        self.setLayout(column(heading, self._method, self._view, self._cautions, spacing=5))
        self.setFocusProxy(self._view)

    def show_table(self, table: Table, selection_at: SelectionAt | None = None) -> None:
        shape = Qt.CursorShape.PointingHandCursor if selection_at else Qt.CursorShape.ArrowCursor
        self._view.viewport().setCursor(shape)
        self._selection_at, self._given = selection_at, _without_empty_columns(table)
        self._model.is_swapped = self._given.is_too_wide
        self._title.setText(table.title)
        cautions = replace(table, note="").footnotes() if self._has_cautions else []
        self._cautions.setText("\n".join(cautions))
        self._cautions.setVisible(bool(cautions))
        self._method.setText("\n".join(table.footnotes()[len(cautions) :]))
        self._about.setVisible(bool(self._method.text()))
        self._show_method()
        place = self._view.currentIndex()
        current = place.row(), place.column()
        self._model.replace(self._given.fitted())
        self._view.setCurrentIndex(self._model.index(*current))
        self._view.fit()

    def offer_on_rows(self, commands: Commands) -> None:
        """Give each row a menu, on its name as on its figures."""
        names = self._view.verticalHeader()

        def enter(at: QPoint) -> None:
            self._view.setFocus()
            self._view.setCurrentIndex(self._model.index(names.logicalIndexAt(at), 0))

        names.customContextMenuRequested.connect(enter)
        for part in (names, self._view):
            context_menu(part, commands)

    def _show_method(self) -> None:
        self._method.setVisible(self._about.isChecked() and bool(self._method.text()))

    def set_question(self, question: Question) -> None:
        self._model.question = question

    def select_row(self, name: str) -> None:
        """Mark a whole row. From then on, rows are chosen whole."""
        self._view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        names = [row.name for row in self._given.rows]
        if name in names:
            self._view.selectRow(names.index(name))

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
        self.setProperty("role", "figures")
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        self.verticalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            header.setResizeContentsPrecision(60)
            header.setSectionsClickable(header is self.verticalHeader())
            header.setHighlightSections(False)

    def fit(self) -> None:
        """Size the table to show every figure and every row, since the tab scrolls as a whole."""
        self._fitted_width = self.width() * self.isVisible()
        if not self._fitted_width:  # measuring is slow, and most tables are on hidden tabs
            return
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
            self.fit()

    def showEvent(self, event: QShowEvent) -> None:
        if self.width() != self._fitted_width:
            self.fit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            if self.currentIndex().isValid():
                self.clicked.emit(self.currentIndex())
        else:
            super().keyPressEvent(event)
