"""Tables of judgments in which no column has a name that Aisle knows."""

from collections.abc import Sequence
from dataclasses import replace

from core.corpus.input_tables import InputRow, InputTable
from core.records.errors import Refusal


def with_header(table: InputTable, rows: list[InputRow]) -> tuple[InputTable, list[InputRow]]:
    """Give a table a header, from its first full row if that names the evaluators.

    If that row is a judgment, the columns are taken for evaluator, item and label.
    """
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


def _triple_columns(table: InputTable, rows: Sequence[InputRow]) -> dict[str, str]:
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
