"""Tables of results, in one shape for the window, the command line and the report, or as LaTeX."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from core.base.wording import listed
from core.statistics.estimates import Estimate, Unit

_MOST_COUNT_COLUMNS = 9

_LATEX = {
    **{mark: f"\\{mark}" for mark in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "[": "{[}",  # after a line's end, it would start an option
    "*": "{*}",
    "`": "",
    "\n": " ",
    **{mark: f"${mark}$" for mark in "<>|"},
    "α": r"$\alpha$",
    "ε": r"$\varepsilon$",
    "θ": r"$\theta$",
    "κ": r"$\kappa$",
    "μ": r"$\mu$",
    "⇒": r"$\Rightarrow$",
    "−": "$-$",
}
_SPECIAL = re.compile("|".join(map(re.escape, _LATEX)))


@dataclass(frozen=True, slots=True)
class Column:
    key: str
    """Its name in JSON."""
    title: str
    unit: Unit = Unit.DECIMAL


@dataclass(frozen=True, slots=True)
class Row:
    name: str
    cells: Mapping[str, Estimate | str] = field(default_factory=dict)
    note: str = ""
    """What a method lacked, or what else a reader must know about the row."""
    link: object = None
    """What lies behind the row, if the window can show that."""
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


def as_numbers(table: Table) -> tuple[list[str], list[list[object]]]:
    """Columns and rows, unrounded. An interval's ends follow its figure, as `_low` and `_high`."""
    with_intervals = {
        key
        for row in table.rows
        for key, cell in row.cells.items()
        if isinstance(cell, Estimate) and cell.interval
    }
    columns = [
        column.key + ending
        for column in table.columns
        for ending in (("", "_low", "_high") if column.key in with_intervals else ("",))
    ]

    def cells(row: Row) -> list[object]:
        found: list[object] = []
        for column in table.columns:
            cell = row.cells.get(column.key)
            estimate = cell if isinstance(cell, Estimate) else Estimate(None)
            is_count = column.unit is Unit.COUNT and estimate.value is not None
            value = round(estimate.value or 0) if is_count else estimate.value
            found.append(cell if isinstance(cell, str) else value)
            found += (estimate.interval or (None, None)) if column.key in with_intervals else ()
        return [row.heading, *found, row.note, *table.about.values()]

    return ["name", *columns, "note", *table.about], [cells(row) for row in table.rows]


def as_latex(table: Table) -> str:
    """A `table` environment, which needs the package booktabs."""

    def line(*cells: str) -> str:
        return "    " + " & ".join(map(_escaped, cells)) + r" \\"

    alignments = "".join("l" if column.unit is Unit.TEXT else "r" for column in table.columns)
    caption = " ".join([f"{table.title}.", *table.footnotes()])
    lines = [
        r"% Needs \usepackage{booktabs}",
        r"\begin{table}",
        r"  \centering",
        rf"  \caption{{{_escaped(caption)}}}",
        rf"  \begin{{tabular}}{{l{alignments}}}",
        r"    \toprule",
        line("", *(column.title for column in table.columns)),
        r"    \midrule",
        *(line(row.heading, *map(row.show, table.columns)) for row in table.rows),
        r"    \bottomrule",
        r"  \end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _escaped(text: str) -> str:
    return _SPECIAL.sub(lambda found: _LATEX[found[0]], text)
