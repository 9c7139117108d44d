"""Tables of judgments: long, with a row for each, or wide, with a column for each evaluator."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from core.corpus.tables import Row, Table
from core.exchange.judgment_rows import JudgmentRow, json_list, judgment_row, tidy_label
from core.records.errors import Refusal
from core.records.labels import Label, parse_label
from core.records.wording import listed, spelling

_NO_EVALUATOR = re.compile(
    r"|aisleid|before|after|index|row|(?:unnamed|column)\d+|source|topic|title|date|type|split"
    r"|url|round|outlet|publisher|author|speaker|year|genre|section|language"
    r"|(?:gold|majority|final|adjudicated|consensus|predicted|prediction)(?:label)?"
)


def table_rows(table: Table, rows: list[Row], notes: list[str]) -> list[JudgmentRow]:
    """Read a table whichever its shape, adding to `notes` what was left out."""
    if not table.columns and rows:
        table, rows = _with_header(table, rows)
    if "label" in table.columns or "evaluator" in table.columns:
        return _long(table, rows, notes)
    return _wide(table, rows, notes)


def _long(table: Table, rows: Sequence[Row], notes: list[str]) -> list[JudgmentRow]:
    table.require("label")
    if "id" not in table.columns:
        table.require("text")
    if "evaluator" not in table.columns:
        _check_other_labels(table, rows, notes)
    judged = [judgment_row(row, row["evaluator"], row["label"], _note(row)) for row in rows]
    if any(row.evaluator for row in judged):
        for row in judged:
            if row.label and not row.evaluator:
                raise Refusal(f"{row.place}, has a label but no evaluator. Fill in the name.")
    return judged


def _note(row: Row) -> str:
    comments = json_list(row["note"])  # doccano's
    if comments is None:
        return row["note"]
    return " ".join(str(c.get("comment", "") if isinstance(c, dict) else c) for c in comments)


def _check_other_labels(table: Table, rows: Sequence[Row], notes: list[str]) -> None:
    label = table.columns["label"]
    labels = set(_values(rows, label))
    alike = [name for name in _candidates(table, rows) if labels & set(_values(rows, name))]
    if len(alike) > 1:
        raise Refusal(
            f"{table.name} has labels in “{label}”, and also in {_quoted(alike)}. If those are "
            f"evaluators, add --column label=- to leave “{label}” out. Otherwise remove them."
        )
    if alike:
        notes.append(
            f"{table.name}: only “{label}” was read, although “{alike[0]}” holds labels too. "
            "If they are two evaluators, add --column label=-."
        )


def _wide(table: Table, rows: Sequence[Row], notes: list[str]) -> list[JudgmentRow]:
    values = {name: set(_values(rows, name)) for name in _candidates(table, rows)}
    columns_with = Counter(value for column in values.values() for value in column)
    evaluators = [
        name
        for name, column in values.items()
        if any(columns_with[value] > 1 or isinstance(value, Label) for value in column)
    ]
    if not evaluators:
        if _is_unlabelled_block(table):
            return [judgment_row(row, "", "") for row in rows]
        table.require("label")
    for name in [name for name in values if name not in evaluators]:
        if len(values[name]) < len(_values(rows, name)):  # as labels do, its values repeat
            raise Refusal(
                f"{table.name} has a column “{name}” with none of the other columns' labels. "
                "If it is an evaluator's, spell its labels like theirs. Otherwise remove it."
            )
    if left_out := [name for name in table.others if name not in evaluators]:
        notes.append(f"{table.name}: not read as evaluators: {_quoted(left_out)}.")
    return [
        replace(
            judgment_row(row, name, row.cells.get(name, "")),
            place=f"{row.place}, column “{name}”",
            item="" if table.columns.keys() & {"id", "text"} else row.place,
            seconds=None,
        )
        for row in rows
        for name in evaluators
        if row.cells.get(name) or row is rows[0]  # the first row gives the evaluators' order
    ]


def _is_unlabelled_block(table: Table) -> bool:
    return "aisleid" in map(spelling, table.others)


def _candidates(table: Table, rows: Sequence[Row]) -> list[str]:
    """The other columns, but for those that describe the sentence or number the rows."""

    def never_repeats(values: Sequence[object]) -> bool:
        return len(set(values)) == len(values) > len(Label)

    return [
        name
        for name in table.others
        if not _NO_EVALUATOR.fullmatch(spelling(name)) and not never_repeats(_values(rows, name))
    ]


def _values(rows: Sequence[Row], column: str) -> list[Label | str]:
    cells = Counter(row.cells.get(column, "") for row in rows)
    return [
        value
        for cell, count in cells.items()
        if (label := tidy_label(cell))
        for value in [parse_label(label) or label.casefold()] * count
    ]


def _with_header(table: Table, rows: list[Row]) -> tuple[Table, list[Row]]:
    """For a table with no known names: its first full row names evaluators, or is a judgment."""
    start = next((n for n, row in enumerate(rows) if sum(map(bool, row.cells.values())) > 1), 0)
    first, *rest = rows = rows[start:]
    recurring = [
        column
        for column, cell in first.cells.items()
        if cell and any(row.cells.get(column) == cell for row in rest)
    ]
    if len(recurring) > 1:
        columns = _triple_columns(table, rows)
        return replace(table, columns=columns), [replace(row, columns=columns) for row in rows]
    names = {column: first.cells.get(column) or f"column {column}" for column in table.header}
    if len(set(names.values())) < len(names):
        raise Refusal(f"{first.place}, has the same name twice. Give each column its own.")
    renamed = [replace(row, cells={names[c]: v for c, v in row.cells.items()}) for row in rest]
    return replace(table, header=tuple(names.values())), renamed


def _triple_columns(table: Table, rows: Sequence[Row]) -> dict[str, str]:
    """Evaluator and item in either order, and then the label, as NLTK has them."""
    pairs = {(row.cells.get("1"), row.cells.get("2")) for row in rows}
    if not any(row.cells.get("3") for row in rows) or (
        any(row.cells.get("4") for row in rows) or len(pairs) < 0.8 * len(rows)
    ):
        raise Refusal(
            f"{table.name} seems to have no header. Add a first row with the names of the "
            "evaluators, or with the words id, evaluator and label."
        )
    evaluator, item = sorted("12", key=lambda column: len({r.cells.get(column) for r in rows}))
    return {"evaluator": evaluator, "id": item, "label": "3"}


def _quoted(names: Sequence[str]) -> str:
    return listed(f"“{name}”" for name in names)
