"""A table of figures, as the Results and Agreement pages show it."""

from functools import partial

from PySide6.QtGui import QColor

from annotator.window import theme
from annotator.window.widgets.tables import Field, RecordTable
from core.records.results import Column, Figure, Row, Table, Unit


def figure_table(table: Table) -> RecordTable[Row]:
    fields = [Field[Row]("", lambda row: row.name, colour=_name_colour, tip=lambda row: row.note)]
    fields += [
        Field(
            column.title,
            partial(Row.show, column=column),
            numeric=column.unit is not Unit.TEXT,
            tip=partial(_reason, column=column),
        )
        for column in table.columns
    ]
    view = RecordTable(table.title, fields)
    view.show_records(table.rows)
    view.fit_height()
    return view


def _name_colour(row: Row) -> QColor | None:
    """A row that leads to its errors looks like a link."""
    return QColor(theme.colours().accent) if row.errors else None


def _reason(row: Row, column: Column) -> str:
    cell = row.cells.get(column.key)
    return (cell.reason if isinstance(cell, Figure) else "") or row.note
