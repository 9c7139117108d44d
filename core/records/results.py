"""Tables of figures, in one shape for the command line, the Results page and the report."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from core.records.judgments import Standard
from core.records.wording import listed


class Task(StrEnum):
    DOCUMENTS = "documents"
    SENTENCES = "sentences"
    WORDS = "words"
    POLARITY = "polarity"
    STANCE = "stance"


class Unit(StrEnum):
    TEXT = "text"
    COUNT = "count"
    PERCENT = "percent"
    """A fraction from 0 to 1, shown as a percentage."""
    DECIMAL = "decimal"

    def show(self, value: float) -> str:
        if self is Unit.COUNT:
            return f"{value:,.0f}"
        return f"{value:.1%}" if self is Unit.PERCENT else f"{value:.3f}"


@dataclass(frozen=True, slots=True)
class Figure:
    """A number with its 95% interval, or the reason why it is undefined."""

    value: float | None
    interval: tuple[float, float] | None = None
    reason: str = ""

    def show(self, unit: Unit = Unit.DECIMAL) -> str:
        if self.value is None:
            return "undefined"
        if self.interval is None:
            return unit.show(self.value)
        low, high = (unit.show(end).removesuffix("%") for end in self.interval)
        return f"{unit.show(self.value)} ({low} to {high})"


@dataclass(frozen=True, slots=True)
class Column:
    key: str
    """Its name in JSON."""
    title: str
    unit: Unit = Unit.DECIMAL


@dataclass(frozen=True, slots=True)
class Errors:
    """Which errors lie behind a row, so that Review can list them."""

    task: Task
    model: str
    standard: Standard | None = None


@dataclass(frozen=True, slots=True)
class Row:
    name: str
    cells: Mapping[str, Figure | str] = field(default_factory=dict)
    note: str = ""
    """What a method lacked, or what else a reader must know about the row."""
    errors: Errors | None = None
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

    def footnotes(self) -> list[str]:
        """Each of the rows' notes once, with the rows that it is about, then the table's own."""
        about: dict[str, dict[str, None]] = {}
        for row in self.rows:
            if row.note:
                about.setdefault(row.note, {})[row.heading] = None
        lines = [f"{listed(names, most=4)}: {note}" for note, names in about.items()]
        return [*lines, self.note] if self.note else lines


@dataclass(frozen=True, slots=True)
class Plot:
    """Lines over a few ordered categories."""

    title: str
    x_title: str
    y_title: str
    categories: tuple[str, ...]
    lines: Mapping[str, tuple[float | None, ...]]


@dataclass(frozen=True, slots=True)
class Evaluation:
    task: Task
    tables: tuple[Table, ...]
    """The main table first."""
    plots: tuple[Plot, ...] = ()


@dataclass(frozen=True, slots=True)
class StoredEvaluation:
    evaluation: Evaluation
    made_at: str
    is_stale: bool
    """Whether text or labels have come in since."""
