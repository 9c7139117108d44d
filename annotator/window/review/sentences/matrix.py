"""The confusion matrix: a row for each gold label, and a column for each predicted one."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from annotator.window import theme
from annotator.window.review.sentences.wording import cell_name
from annotator.window.widgets.basics import tooltip
from core.records.codebook import Codebook
from core.records.labels import Level
from core.records.wording import counted
from core.review.filters import Cell
from core.workflows.review.listing import Listing

LETTERS_ACROSS = 48
"""If the names need more, a column is headed by its label's key."""
MOST_ROWS_ON_VIEW = 7
_WIDEST_NAME = 130


class ConfusionMatrix(QTableWidget):
    chosen = Signal(object)
    """Emitted with the selected cell, or with None when the user deselects it."""

    def __init__(self) -> None:
        super().__init__()
        self._labels: list[str] = []
        self._cell: Cell | None = None
        self._shown: object = None
        self.setAccessibleName("Confusion matrix")
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSectionsClickable(False)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.cellClicked.connect(self._choose)

    def show_listing(self, listing: Listing) -> None:
        if (shown := (listing.confusion, listing.codebook, theme.is_dark())) != self._shown:
            self._shown = shown
            self._fill(listing)
        self._cell = cell = listing.view.cell
        if cell and set(cell) <= set(self._labels):
            self.setCurrentCell(self._labels.index(cell[0]), self._labels.index(cell[1]))
        else:
            self.clearSelection()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentRow() >= 0:
            self._choose(self.currentRow(), self.currentColumn())
        else:
            super().keyPressEvent(event)

    def _fill(self, listing: Listing) -> None:
        codebook, used = listing.codebook, {label for cell in listing.confusion for label in cell}
        labels = [it for it in (*codebook.classes(Level.FINE), *codebook.groups) if it in used]
        self._labels = labels
        self.clear()
        self.setRowCount(len(labels))
        self.setColumnCount(len(labels))
        self._name_the_labels(codebook)
        widest = self.fontMetrics().horizontalAdvance(f"{max(listing.confusion.values()):,}")
        self.horizontalHeader().setMinimumSectionSize(widest + 10)

        most = max((listing.confusion[cell] for cell in listing.errors), default=1)
        for cell, count in listing.confusion.items():
            about = f"{cell_name(codebook, cell)}: {counted(count, 'sentence')}"
            item = _item(f"{count:,}", tooltip(about))
            item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
            if cell in listing.errors:
                tint = QColor(theme.colours().warning)
                tint.setAlphaF(0.08 + 0.3 * count / most)
                item.setBackground(tint)
            self.setItem(labels.index(cell[0]), labels.index(cell[1]), item)
        rows = min(len(labels), MOST_ROWS_ON_VIEW) * self.verticalHeader().defaultSectionSize()
        self.setFixedHeight(rows + self.horizontalHeader().sizeHint().height() + 2)

    def _name_the_labels(self, codebook: Codebook) -> None:
        names = [codebook.short_name(label) for label in self._labels]
        keys = {label.label: label.key.upper() for label in codebook}
        is_crowded = len(names) * max(map(len, names)) > LETTERS_ACROSS
        for at, (label, name) in enumerate(zip(self._labels, names, strict=True)):
            key, tip = keys.get(label, name[:2]), tooltip(codebook.name(label))
            across, down = (key, f"{key}  {name}") if is_crowded else (name, name)
            down = self.fontMetrics().elidedText(down, Qt.TextElideMode.ElideRight, _WIDEST_NAME)
            self.setHorizontalHeaderItem(at, _item(across, tip))
            self.setVerticalHeaderItem(at, _item(down, tip))

    def _choose(self, row: int, column: int) -> None:
        cell = self._labels[row], self._labels[column]
        self.chosen.emit(None if cell == self._cell else cell)


def _item(text: str, tip: str) -> QTableWidgetItem:
    item = QTableWidgetItem(text)
    item.setToolTip(tip)
    return item
