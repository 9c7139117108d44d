"""Tables of figures in which every cell leads to its sentences."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

from annotator.window import theme
from annotator.window.widgets.basics import column, label, tooltip
from annotator.window.widgets.tables import ROOT, Index, Role
from core.annotation.selections import Selection
from core.records.labels import Coarse, Label
from core.records.results import Figure, Table

SelectionAt = Callable[[int, str], Selection]
"""Takes a row's number and a column's key."""

_CLASSES: dict[str, Label | Coarse] = {each: each for kind in (Coarse, Label) for each in kind}


def class_name(name: str) -> str:
    """A label as the keys call it. Anything else, such as `all`, only gets a capital."""
    known = _CLASSES.get(name)
    return known.short_name if isinstance(known, Label) else name[:1].upper() + name[1:]


class Grid(QWidget):
    """A table with its title above and its notes below."""

    chosen = Signal(Selection)

    def __init__(self, name: str, is_shaded: bool = False, rows_are_labels: bool = False) -> None:
        super().__init__()
        self._model = _FigureModel(is_shaded, rows_are_labels)
        self._view = _FigureView(name, self._model)
        self._view.clicked.connect(self._choose)
        self._title, self._notes = label(role="heading"), label(role="small", wrap=True)
        self._selection_at: SelectionAt | None = None
        self.setLayout(column(self._title, self._view, self._notes, spacing=5))
        self.setFocusProxy(self._view)

    def show_table(self, table: Table, selection_at: SelectionAt) -> None:
        self._selection_at = selection_at
        self._title.setText(table.title)
        self._notes.setText("\n".join(table.footnotes()))
        self._notes.setVisible(bool(self._notes.text()))
        place = self._view.currentIndex()
        current = place.row(), place.column()
        self._model.replace(table)
        self._view.setCurrentIndex(self._model.index(*current))
        self._view.fit()

    def clear_selection(self) -> None:
        self._view.clearSelection()

    def _choose(self, index: Index) -> None:
        key = self._model.table.columns[index.column()].key
        if self._selection_at and key in self._model.table.rows[index.row()].cells:
            self.chosen.emit(self._selection_at(index.row(), key))


class _FigureView(QTableView):
    def __init__(self, name: str, model: QAbstractTableModel) -> None:
        super().__init__()
        self.setModel(model)
        self.setAccessibleName(name)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setCornerButtonEnabled(False)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setMaximumWidth(260)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSectionsClickable(False)
            header.setHighlightSections(False)

    def fit(self) -> None:
        """Show every row, since the tab scrolls as a whole."""
        header = self.horizontalHeader().sizeHint().height()
        self.setFixedHeight(header + self.verticalHeader().length() + 2 * self.frameWidth())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            if self.currentIndex().isValid():
                self.clicked.emit(self.currentIndex())
        else:
            super().keyPressEvent(event)


class _FigureModel(QAbstractTableModel):
    def __init__(self, is_shaded: bool, rows_are_labels: bool) -> None:
        super().__init__()
        self._is_shaded, self._rows_are_labels = is_shaded, rows_are_labels
        self.table = Table("", "", (), ())
        self._most = 1.0

    def replace(self, table: Table) -> None:
        self.beginResetModel()
        self.table = table
        cells = (cell for row in table.rows for cell in row.cells.values())
        self._most = max([1, *(cell.value or 0 for cell in cells if isinstance(cell, Figure))])
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.table.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.table.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role != Role.DisplayRole:
            return None
        if orientation is Qt.Orientation.Horizontal:
            return class_name(self.table.columns[section].title)
        name = self.table.rows[section].name
        return class_name(name) if self._rows_are_labels else name

    def data(self, index: Index, role: int = 0) -> Any:
        row, column = self.table.rows[index.row()], self.table.columns[index.column()]
        cell = row.cells.get(column.key)
        figure = cell if isinstance(cell, Figure) else Figure(None)
        match role:
            case Role.DisplayRole:
                return row.show(column)
            case Role.TextAlignmentRole:
                return Qt.AlignmentFlag.AlignCenter
            case Role.ToolTipRole if cell:
                return tooltip(f"{row.name}: {row.show(column)}\n{figure.reason}".strip())
            case Role.ForegroundRole if not figure.value:
                return QColor(theme.colours().muted)
            case Role.BackgroundRole if self._is_shaded and figure.value:
                return self._tint(column.key, row.name, figure.value)
        return None

    def _tint(self, column: str, row: str, count: float) -> QColor:
        """A label's own colour, but in the confusion matrix only where evaluators agree on it."""
        strength = 0.08 + 0.4 * (count / self._most) ** 0.5
        if column in _CLASSES and (row == column or not self._rows_are_labels):
            return theme.colour_of(_CLASSES[column], strength)
        colour = QColor(theme.colours().accent)
        colour.setAlphaF(strength)
        return colour
