"""One table of figures in its card, with the headline figure drawn beside its number."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QTabBar, QWidget

from annotator.window import theme
from annotator.window.session import Session
from annotator.window.widgets.basics import button, card, label, row
from annotator.window.widgets.intervals import FIGURE, IntervalDelegate
from annotator.window.widgets.record_table import Field, Index, RecordModel, RecordTable
from annotator.window.widgets.saving import save_table
from core.records.estimates import Estimate, Unit
from core.reporting.tables import Column, ErrorsLink, Row, Table

STANDARD = "standard"


def table_card(table: Table, session: Session) -> QWidget:
    """The card for a table. If it covers several standards, tabs show one at a time."""
    standards = list(dict.fromkeys(filter(None, (each.cells.get(STANDARD) for each in table.rows))))
    view = _FigureTable(
        table, [it for it in table.columns if it.key != STANDARD], session.errors_wanted.emit
    )
    tabs = QTabBar(expanding=False)
    tabs.setAccessibleName(f"Standard for {table.title}")
    for standard in map(str, standards):
        tabs.addTab(f"Standard {standard.upper()}" if len(standard) == 1 else standard.title())

    def show_rows() -> None:
        shown = (None, "", *standards[tabs.currentIndex() :][:1])
        view.show_rows([each for each in table.rows if each.cells.get(STANDARD) in shown])

    show_rows()
    tabs.currentChanged.connect(show_rows)
    title = row(label(table.title, "heading", wrap=True), spacing=16)
    title.setStretch(0, 1)
    if any(each.errors for each in table.rows):
        title.addWidget(label("Click a blue row for its errors", "small"))
    if standards:
        title.addWidget(tabs)
    title.addWidget(button("Export…", lambda: save_table(session, view, table), "link"))
    return card(title, view, *(label(line, "small", wrap=True) for line in table.footnotes()))


class _Figures(RecordModel[Row]):
    def __init__(self, table: Table, columns: list[Column]) -> None:
        name = Field[Row]("", lambda it: it.name, colour=_name_colour, tip=lambda it: it.note)
        super().__init__([name, *map(_field, columns), Field("", lambda _: "", stretch=True)])
        self.headline = next((it for it in columns if _has_intervals(table, it)), None)

    def data(self, index: Index, role: int = 0) -> Any:
        if role != FIGURE:
            return super().data(index, role)
        cell = self.headline and self.records[index.row()].cells.get(self.headline.key)
        is_drawn = isinstance(cell, Estimate) and cell.value is not None
        return (cell, QColor(theme.colours().accent)) if is_drawn else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        is_plot = section == len(self.fields) - 1 and role == Qt.ItemDataRole.DisplayRole
        if is_plot and self.headline:
            return f"     {self.headline.title}, on a scale from 0 to 1"
        return super().headerData(section, orientation, role)


class _FigureTable(RecordTable[Row]):
    def __init__(
        self, table: Table, columns: list[Column], open_errors: Callable[[ErrorsLink], object]
    ) -> None:
        super().__init__(table.title, _Figures(table, columns))
        self._open_errors = open_errors
        self.setItemDelegateForColumn(len(columns) + 1, IntervalDelegate(self, beside_text=False))
        self.opened.connect(self._open)
        self.clicked.connect(self._open)

    def show_rows(self, rows: list[Row]) -> None:
        self.show_records(rows)
        self.fit_height()

    def _open(self) -> None:
        if (chosen := self.current()) and chosen.errors:
            self._open_errors(chosen.errors)


def _field(column: Column) -> Field[Row]:
    return Field(
        column.title,
        partial(Row.show, column=column),
        numeric=column.unit is not Unit.TEXT,
        tip=partial(_reason, column=column),
    )


def _has_intervals(table: Table, column: Column) -> bool:
    cells = (each.cells.get(column.key) for each in table.rows)
    return any(isinstance(cell, Estimate) and cell.interval for cell in cells)


def _name_colour(figures: Row) -> QColor | None:
    """A row that leads to its errors looks like a link."""
    return QColor(theme.colours().accent) if figures.errors else None


def _reason(figures: Row, column: Column) -> str:
    cell = figures.cells.get(column.key)
    return (cell.reason if isinstance(cell, Estimate) else "") or figures.note
