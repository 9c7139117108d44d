"""Tables of figures, in one shape for the command line, the Results page and the report."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from core.records.estimates import Estimate, Unit
from core.records.judgments import Standard
from core.records.labels import Level
from core.records.models import Task
from core.records.wording import listed

_MOST_COUNT_COLUMNS = 9


@dataclass(frozen=True, slots=True)
class Column:
    key: str
    """Its name in JSON."""
    title: str
    unit: Unit = Unit.DECIMAL


@dataclass(frozen=True, slots=True)
class ErrorsLink:
    """Which errors lie behind a row, so that Review can list them."""

    task: Task
    model: str
    standard: Standard | None = None
    level: Level | None = None
    """Given where it is not the task's usual one."""


@dataclass(frozen=True, slots=True)
class Row:
    name: str
    cells: Mapping[str, Estimate | str] = field(default_factory=dict)
    note: str = ""
    """What a method lacked, or what else a reader must know about the row."""
    errors: ErrorsLink | None = None
    title: str = ""
    """What a reader sees, where that is not the name."""

    @property
    def heading(self) -> str:
        return self.title or self.name

    def show(self, column: Column) -> str:
        cell = self.cells.get(column.key, "")
        return cell if isinstance(cell, str) else cell.show(column.unit)


@dataclass(frozen=True, slots=True)
class Table:
    key: str
    title: str
    columns: tuple[Column, ...]
    rows: tuple[Row, ...]
    note: str = ""
    is_diagnostic: bool = False
    """Of use in checking a method, and so shown only on request."""
    about: Mapping[str, str] = field(default_factory=dict)
    """What the title says, as columns for a file of numbers, which has no title."""

    def footnotes(self) -> list[str]:
        """Each of the rows' notes once, with the rows that it is about, then the table's own."""
        about: dict[str, dict[str, None]] = {}
        for row in self.rows:
            if row.note:
                about.setdefault(row.note, {})[row.heading] = None
        lines = [f"{listed(names, most=4)}: {note}" for note, names in about.items()]
        return [*lines, self.note] if self.note else lines

    @property
    def is_too_wide(self) -> bool:
        """Whether it is a table of counts that fits a page better with its columns as rows."""
        are_counts = all(column.unit is Unit.COUNT for column in self.columns)
        return are_counts and len(self.columns) > max(_MOST_COUNT_COLUMNS, len(self.rows))

    def fitted(self) -> "Table":
        """The table itself or, if it is too wide, with its rows and columns swapped."""
        if not self.is_too_wide:
            return self
        columns = tuple(Column(row.name, row.heading, Unit.COUNT) for row in self.rows)
        rows = tuple(
            Row(it.key, {row.name: row.cells.get(it.key, "") for row in self.rows}, title=it.title)
            for it in self.columns
        )
        return replace(self, columns=columns, rows=rows, note="\n".join(self.footnotes()))


@dataclass(frozen=True, slots=True)
class Plot:
    """Lines over a few ordered categories."""

    title: str
    x_title: str
    y_title: str
    categories: tuple[str, ...]
    lines: Mapping[str, tuple[float | None, ...]]
