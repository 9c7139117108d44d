"""Beside the errors: the confusion matrix, and the groups in which the model is worst."""

from collections import Counter
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from annotator.window import theme
from annotator.window.review.lookup import Lookup
from annotator.window.review.sentences.filters import ValueBox
from annotator.window.review.sentences.wording import cell_name, group_name
from annotator.window.session import Session
from annotator.window.widgets.basics import column, label, row, tooltip, wide
from annotator.window.widgets.eliding import Line
from annotator.window.widgets.intervals import IntervalDelegate
from annotator.window.widgets.record_table import (
    FIGURE,
    Field,
    Index,
    RecordModel,
    RecordTable,
)
from core.base.wording import counted
from core.coding.codebook.labels import Level
from core.coding.codebook.questions import Question
from core.models.review.browsing import Listing
from core.models.review.errors import error_groups
from core.models.review.view import Cell, GroupErrors, GroupKind, Show, View

ABOUT_GROUPS = (
    "A coloured group has more errors than the rest beyond chance, allowing for the number of "
    "groups that were looked at. The rates have 95% intervals."
)
_ABOUT_MATRIX = "Gold labels in the rows, predictions in the columns"
_ABOUT_LABELS = "How often the model found, missed or wrongly added each label"
_TRACK, _TRACK_WIDTH = 3, 90

_BY_LABEL = ("Found", "Missed", "Added")
LETTERS_ACROSS = 48
"""If the names need more, a column is headed by its label's key."""
MOST_ROWS_ON_VIEW = 7
_WIDEST_NAME = 130


class _GroupRows(RecordModel[GroupErrors]):
    def __init__(self) -> None:
        super().__init__(
            [
                Field("Group", lambda it: group_name(it.group), stretch=True),
                Field("Wrong", lambda it: f"{it.errors:,} of {it.sentences:,}", numeric=True),
                Field("Rate", _rate, numeric=True, colour=_warning),
                Field("", lambda _: ""),
            ]
        )

    def data(self, index: Index, role: int = 0) -> Any:
        if role == FIGURE:
            found = self.records[index.row()]
            return found.rate, _warning(found) or QColor(theme.colours().muted)
        return super().data(index, role)


class Diagnosis(QWidget):
    view_wanted = Signal(View)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._listing: Listing | None = None
        self._found = Lookup(session, error_groups, self._show_groups, "slow")
        self._kind: GroupKind | None = None

        self._matrix = ConfusionMatrix()
        self._matrix.chosen.connect(self._choose_cell)
        self._heading, self._about = Line("muted"), Line("muted")
        self._kinds = ValueBox("Groups by", 11)
        self._kinds.show_values(
            [(None, "worse groups"), *((it, f"by {it}") for it in GroupKind)], None
        )
        self._kinds.chosen.connect(self._choose_kind)
        self._groups = RecordTable("Worst groups", _GroupRows())
        self._groups.horizontalHeader().setToolTip(tooltip(ABOUT_GROUPS))
        self._groups.setItemDelegateForColumn(_TRACK, IntervalDelegate(self, beside_text=False))
        self._groups.clicked.connect(self._choose_group)
        self._groups.opened.connect(self._choose_group)
        self._none = label(role="muted", wrap=True)
        self._none.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._none.hide()
        parts = row(wide(self._heading), self._kinds), wide(self._groups), wide(self._none)
        self.setLayout(column(self._about, self._matrix, *parts, spacing=3))
        self.setFocusProxy(self._matrix)

    def show_listing(self, listing: Listing) -> None:
        self._listing = listing
        self._matrix.show_listing(listing)
        self._about.setText(_ABOUT_LABELS if listing.is_by_label else _ABOUT_MATRIX)
        self._show_groups()

    def _choose_kind(self, kind: GroupKind | None) -> None:
        self._kind = kind
        self._show_groups()

    def _show_groups(self) -> None:
        if not (listing := self._listing):
            return
        kind, title = self._kind, "" if self._kind else "Where it is worst. "
        self._heading.setText(f"{title}Overall {listing.error_rate:.0%} are wrong.")
        view = View(Show.JUDGED, listing.view.model, listing.standard, listing.view.level)
        if (found := self._found.of(view, since=self._session.study.revision())) is None:
            return
        shown = [it for it in found if (it.group.kind is kind if kind else it.is_worse)]
        self._groups.show_records(shown)
        tested = sum(it.group.kind is not GroupKind.TAG for it in found)
        if kind or not tested:
            self._none.setText(f"There are no groups{f' by {kind}' * bool(kind)} to compare.")
        else:
            self._none.setText(
                f"Of {counted(tested, 'group')}, none is worse than the rest beyond chance."
            )
        self._groups.setVisible(bool(shown))
        self._none.setVisible(not shown)
        self._groups.setColumnWidth(_TRACK, _TRACK_WIDTH)
        if not self._groups.select(lambda it: it.group == listing.view.group):
            self._groups.clearSelection()

    def _choose_cell(self, cell: Cell | None) -> None:
        if self._listing:
            is_right = cell is not None and cell not in self._listing.errors
            show = Show.JUDGED if is_right else Show.ERRORS
            self.view_wanted.emit(replace(self._listing.view, cell=cell, show=show, group=None))

    def _choose_group(self) -> None:
        """List the selected group's errors. Selecting the same group again clears that filter."""
        if self._listing and (found := self._groups.current()):
            view = self._listing.view
            group = None if found.group == view.group else found.group
            self.view_wanted.emit(replace(view, group=group, cell=None, show=Show.ERRORS))


def _rate(found: GroupErrors) -> str:
    low, high = (100 * end for end in found.rate.interval or (0, 1))
    return f"{found.rate.value:.0%} ({low:.0f} to {high:.0f})"


def _warning(found: GroupErrors) -> QColor | None:
    return QColor(theme.colours().warning) if found.is_worse else None


class ConfusionMatrix(QTableWidget):
    """The matrix or, where one makes no sense, a row for each label, the most mistaken first."""

    chosen = Signal(object)
    """Emitted with the selected cell, or with None when the user deselects it."""

    def __init__(self) -> None:
        super().__init__()
        self._cells: list[list[Cell]] = []
        self._places: dict[Cell, tuple[int, int]] = {}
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
        if (shown := (listing.confusion, listing.question, theme.is_dark())) != self._shown:
            self._shown = shown
            self._fill(listing)
        self._cell = cell = listing.view.cell
        if cell in self._places:
            self.setCurrentCell(*self._places[cell])
        else:
            self.clearSelection()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentRow() >= 0:
            self._choose(self.currentRow(), self.currentColumn())
        else:
            super().keyPressEvent(event)

    def _fill(self, listing: Listing) -> None:
        question, used = listing.question, {label for cell in listing.confusion for label in cell}
        labels = [it for it in (*question.classes(Level.FINE), *question.groups) if it in used]
        if listing.is_by_label:
            counts = Counter(listing.confusion)
            labels.sort(key=lambda it: -counts[Cell(it, "")] - counts[Cell("", it)])
            self._cells = [[Cell(it, it), Cell(it, ""), Cell("", it)] for it in labels]
        else:
            self._cells = [[Cell(gold, predicted) for predicted in labels] for gold in labels]
        self._places = {
            cell: (down, across)
            for down, cells in enumerate(self._cells)
            for across, cell in enumerate(cells)
        }
        self.clear()
        self.setRowCount(len(labels))
        self.setColumnCount(len(_BY_LABEL if listing.is_by_label else labels))
        self._name_the_labels(question, labels, listing.is_by_label)
        widest = self.fontMetrics().horizontalAdvance(f"{max(listing.confusion.values()):,}")
        self.horizontalHeader().setMinimumSectionSize(widest + 10)

        most = max((listing.confusion[cell] for cell in listing.errors), default=1)
        for cell in listing.confusion.keys() & self._places:
            count = listing.confusion[cell]
            about = f"{cell_name(question, cell)}: {counted(count, question.noun)}"
            item = _item(f"{count:,}", tooltip(about))
            item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
            if cell.is_error:
                tint = QColor(theme.colours().warning)
                tint.setAlphaF(0.08 + 0.3 * count / most)
                item.setBackground(tint)
            self.setItem(*self._places[cell], item)
        rows = min(len(labels), MOST_ROWS_ON_VIEW) * self.verticalHeader().defaultSectionSize()
        self.setFixedHeight(rows + self.horizontalHeader().sizeHint().height() + 2)

    def _name_the_labels(self, question: Question, labels: list[str], is_by_label: bool) -> None:
        names = [question.short_name(label) for label in labels]
        keys = {label.label: label.key.upper() for label in question}
        is_crowded = len(names) * max(map(len, names), default=0) > LETTERS_ACROSS
        for at, (each, name) in enumerate(zip(labels, names, strict=True)):
            key, tip = keys.get(each) or name[:2], tooltip(question.name_of(each))
            across, down = (
                (key, f"{key}  {name}") if is_crowded and not is_by_label else (name, name)
            )
            down = self.fontMetrics().elidedText(down, Qt.TextElideMode.ElideRight, _WIDEST_NAME)
            self.setVerticalHeaderItem(at, _item(down, tip))
            if not is_by_label:
                self.setHorizontalHeaderItem(at, _item(across, tip))
        if is_by_label:
            self.setHorizontalHeaderLabels(_BY_LABEL)

    def _choose(self, row: int, column: int) -> None:
        cell = self._cells[row][column]
        self.chosen.emit(None if cell == self._cell else cell)


def _item(text: str, tip: str) -> QTableWidgetItem:
    item = QTableWidgetItem(text)
    item.setToolTip(tip)
    return item
