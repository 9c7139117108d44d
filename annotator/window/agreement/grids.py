"""Tables of figures in which every cell leads to its sentences."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

from annotator.window.agreement.grid_model import DRAWN, FigureModel
from annotator.window.widgets.basics import column, label
from annotator.window.widgets.intervals import IntervalDelegate
from annotator.window.widgets.tables import Index
from core.annotation.selections import Selection
from core.records.results import Table

SelectionAt = Callable[[int, str], Selection]
"""Takes a row's number and a column's key."""

_PLAIN_ROW_NAMES = """
QHeaderView::section:vertical { border: none; padding: 0 8px 0 2px; color: palette(text); }
QTableCornerButton::section { border: none; background: palette(base); }
"""


class Grid(QWidget):
    """A table with its title above and its notes below."""

    chosen = Signal(Selection)

    def __init__(self, name: str, is_shaded: bool = False, rows_are_labels: bool = False) -> None:
        super().__init__()
        self._model = FigureModel(is_shaded, rows_are_labels)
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
    def __init__(self, name: str, model: FigureModel) -> None:
        super().__init__()
        self._figures = model
        self._fitted_width = 0
        self.setModel(model)
        self.setAccessibleName(name)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setCornerButtonEnabled(False)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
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
        """Clip no figure, and show every row, since the tab scrolls as a whole."""
        columns, header = self._figures.table.columns, self.horizontalHeader()
        header.setVisible(len(columns) > 1)
        needs = [
            max(self.sizeHintForColumn(index) + 6, header.sectionSizeHint(index))
            for index in range(len(columns))
        ]
        names = self.verticalHeader()
        room = self.width() - 2 * self.frameWidth()
        names.setFixedWidth(min(names.sizeHint().width(), max(room - sum(needs), 100)))

        spare = room - names.width() - sum(needs)
        sharers = [i for i, each in enumerate(columns) if each.key in DRAWN] or range(len(columns))
        for index, need in enumerate(needs):
            self.setColumnWidth(index, need + (index in sharers) * max(spare, 0) // len(sharers))

        above = header.sizeHint().height() if len(columns) > 1 else 0
        below = self.horizontalScrollBar().sizeHint().height() if spare < 0 else 0
        self.setFixedHeight(above + names.length() + below + 2 * self.frameWidth())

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
