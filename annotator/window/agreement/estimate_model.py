"""What each cell of a table of figures shows."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor

from annotator.window import theme
from annotator.window.label_styles import label_colour
from annotator.window.widgets.basics import tooltip
from annotator.window.widgets.intervals import FIGURE
from annotator.window.widgets.record_table import ROOT, Index, Role
from core.records.codebook import Codebook
from core.records.estimates import Estimate, Unit
from core.reporting.tables import Column, Row, Table


def is_drawn(column: Column) -> bool:
    """Whether a column's figures are also drawn. Counts never are, whatever their key."""
    return column.key in ("share", "alone", "kappa") and column.unit is not Unit.COUNT


class EstimateModel(QAbstractTableModel):
    def __init__(self, is_shaded: bool, rows_are_labels: bool) -> None:
        super().__init__()
        self._is_shaded, self._rows_are_labels = is_shaded, rows_are_labels
        self.table = Table("", "", (), ())
        self.codebook = Codebook(())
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
            return label_colour(self.codebook, row.name)
        return QColor(theme.colours().warning if row.note else theme.colours().accent)

    def _tint(self, column: str, row: str, count: float) -> QColor:
        """A count's shade. It has a label's colour, except where two labels are confused."""
        strength = 0.08 + 0.4 * (count / self._most) ** 0.5
        if self.is_swapped:
            column, row = row, column
        if column in self.codebook and (row == column or not self._rows_are_labels):
            return label_colour(self.codebook, column, strength)
        colour = QColor(theme.colours().accent)
        colour.setAlphaF(strength)
        return colour


def _alignment(column: Column) -> Qt.AlignmentFlag:
    if is_drawn(column):
        return Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
    return Qt.AlignmentFlag.AlignCenter
