"""What each cell of a table of figures shows."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor

from annotator.window import theme
from annotator.window.widgets.basics import tooltip
from annotator.window.widgets.intervals import FIGURE
from annotator.window.widgets.tables import ROOT, Index, Role
from core.records.labels import Coarse, Label
from core.records.results import Figure, Row, Table

DRAWN = ("share", "alone", "kappa")
"""The columns whose figures are also drawn."""

_CLASSES: dict[str, Label | Coarse] = {each: each for kind in (Coarse, Label) for each in kind}


class FigureModel(QAbstractTableModel):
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
        match orientation, role:
            case Qt.Orientation.Horizontal, Role.DisplayRole:
                return self.table.columns[section].title
            case Qt.Orientation.Horizontal, Role.TextAlignmentRole:
                return _alignment(self.table.columns[section].key)
            case Qt.Orientation.Vertical, Role.DisplayRole:
                return self.table.rows[section].heading
        return None

    def data(self, index: Index, role: int = 0) -> Any:
        row, column = self.table.rows[index.row()], self.table.columns[index.column()]
        cell = row.cells.get(column.key)
        figure = cell if isinstance(cell, Figure) else Figure(None)
        match role:
            case Role.DisplayRole:
                return row.show(column)
            case Role.TextAlignmentRole:
                return _alignment(column.key)
            case Role.ToolTipRole if cell:
                return tooltip(f"{row.heading}: {row.show(column)}\n{figure.reason}".strip())
            case Role.ForegroundRole if cell == Figure(0) or figure.reason:
                return QColor(theme.colours().muted)
            case Role.ForegroundRole if column.key == "alone" and row.note:
                return self._ink(row)
            case Role.BackgroundRole if self._is_shaded and figure.value:
                return self._tint(column.key, row.name, figure.value)
        if role == FIGURE and column.key in DRAWN and figure.value is not None:
            return figure, self._ink(row)
        return None

    def _ink(self, row: Row) -> QColor:
        if self._rows_are_labels:
            return theme.colour_of(_CLASSES[row.name])
        return QColor(theme.colours().warning if row.note else theme.colours().accent)

    def _tint(self, column: str, row: str, count: float) -> QColor:
        """A label's own colour, but in the confusion matrix only where evaluators agree on it."""
        strength = 0.08 + 0.4 * (count / self._most) ** 0.5
        if column in _CLASSES and (row == column or not self._rows_are_labels):
            return theme.colour_of(_CLASSES[column], strength)
        colour = QColor(theme.colours().accent)
        colour.setAlphaF(strength)
        return colour


def _alignment(column_key: str) -> Qt.AlignmentFlag:
    if column_key in DRAWN:
        return Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
    return Qt.AlignmentFlag.AlignCenter
