"""A table of figures as rows of numbers, or as LaTeX."""

import re

from core.records.estimates import Estimate, Unit
from core.reporting.tables import Row, Table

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
