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
    is_quoted: bool = False
    """Whether its figures come from a paper, and so are shown with the digits that they have."""


PLAIN_NAME = Column("method", "method", Unit.TEXT)
"""In a table whose rows are named by the codes that commands take."""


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
        if isinstance(cell, str):
            return cell
        if column.is_quoted and cell.value is not None:
            return f"{cell.value * 100:g}%" if column.unit is Unit.PERCENT else f"{cell.value:.2f}"
        return cell.show(column.unit)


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
    caution: str = ""
    """What must be read with the figures, even where the note is shown only on request."""

    def footnotes(self) -> list[str]:
        return list(filter(None, [self.caution, *self.row_notes(), self.note]))

    def row_notes(self) -> list[str]:
        """Each of the rows' notes once, with the rows that it is about."""
        about: dict[str, dict[str, None]] = {}
        for row in self.rows:
            if row.note:
                about.setdefault(row.note, {})[row.heading] = None
        return [f"{listed(names, most=4)}: {note}" for note, names in about.items()]

    def without_codes(self) -> "Table":
        """The table for readers: any plain names head the rows, in place of the codes."""
        if PLAIN_NAME not in self.columns:
            return self
        rows = tuple(replace(row, title=row.show(PLAIN_NAME)) for row in self.rows)
        return replace(self, columns=tuple(c for c in self.columns if c != PLAIN_NAME), rows=rows)

    def out_of_date(self, why: str) -> "Table":
        """The table, with a mark that every form of it keeps."""
        caution = f"{why} {self.caution}".strip()
        return replace(self, caution=caution, about={**self.about, "out_of_date": why})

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
        note = "\n".join([*self.row_notes(), self.note]).strip()
        return replace(self, columns=columns, rows=rows, note=note)


@dataclass(frozen=True, slots=True)
class Plot:
    """Lines over a few ordered categories."""

    title: str
    x_title: str
    y_title: str
    categories: tuple[str, ...]
    lines: Mapping[str, tuple[float | None, ...]]
    note: str = ""

    @property
    def caption(self) -> str:
        return f"{self.title}. {self.note}".strip()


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
    table = table.without_codes()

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
