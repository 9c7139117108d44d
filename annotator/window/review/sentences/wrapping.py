"""Rows as high as their wrapped text, in a table that may hold millions of them."""

from PySide6.QtCore import QEvent, QObject, QSize
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QTableView

from annotator.window.widgets.record_table import Index

_PADDING = QSize(0, 5)
_SLACK = 2
"""A style may leave the text a pixel or two less than it measured with."""


class WrappedRows(QStyledItemDelegate):
    """Only the rows on and near the screen are measured. The others keep the usual height."""

    def __init__(self, table: QTableView, text_column: int) -> None:
        super().__init__(table)
        self._table, self._column = table, text_column
        self._fitted: set[int] = set()
        self._width = 0
        self._is_fitting = False
        table.setWordWrap(True)
        table.setItemDelegateForColumn(text_column, self)
        table.verticalScrollBar().valueChanged.connect(self.fit)
        table.model().modelReset.connect(self._fitted.clear)
        table.model().dataChanged.connect(lambda: self._fitted.clear())
        table.viewport().installEventFilter(self)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return super().sizeHint(option, index) + _PADDING

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.Paint:  # Qt stretches the column late, and may not say so
            self.fit()
        return False

    def fit(self) -> None:
        top = self._table.verticalScrollBar().value()
        self._fit(range(top - 2, top + self._rows_on_screen()))

    def fit_above(self, row: int) -> None:
        """Measure the rows above one before jumping to it, since they decide its position."""
        self._fit(range(row - self._rows_on_screen(), row + 1))

    def _rows_on_screen(self) -> int:
        """The most rows that can be on screen."""
        usual = self._table.verticalHeader().defaultSectionSize()
        return self._table.viewport().height() // usual + 2

    def _fit(self, rows: range) -> None:
        if self._is_fitting:  # a new height can move the scroll bar
            return
        table, option = self._table, QStyleOptionViewItem()
        if (width := table.columnWidth(self._column)) != self._width:
            self._width = width
            self._fitted.clear()
        table.initViewItemOption(option)
        option.features |= QStyleOptionViewItem.ViewItemFeature.WrapText
        option.rect = table.viewport().rect()
        option.rect.setWidth(width - _SLACK)
        usual, model = table.verticalHeader().defaultSectionSize(), table.model()
        self._is_fitting = True
        try:
            for row in range(max(rows.start, 0), min(rows.stop, model.rowCount())):
                if row not in self._fitted:
                    self._fitted.add(row)
                    wanted = self.sizeHint(option, model.index(row, self._column)).height()
                    table.setRowHeight(row, max(wanted, usual))
        finally:
            self._is_fitting = False
