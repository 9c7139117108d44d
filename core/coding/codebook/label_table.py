"""A codebook as a table, with a row for each label."""

from itertools import islice
from pathlib import Path

from core.base.errors import Refusal
from core.base.wording import listed
from core.coding.codebook.labels import (
    DEFAULT_CODEBOOK,
    Coarse,
    Codebook,
    Label,
    Meaning,
    joined_examples,
    parse_meaning,
    split_examples,
)
from core.coding.codebook.revisions import MOST_LABELS
from core.coding.merging.rows import json_list
from core.tables.columns import InputColumn
from core.tables.reading import InputRow, open_table

COLUMNS = (
    InputColumn("label", ("labels", "code", "value")),
    InputColumn("name", ("title", "display name", "full name")),
    InputColumn("key", ("hotkey", "shortcut")),
    InputColumn("definition", ("description", "definitions")),
    InputColumn("examples", ("example",)),
    InputColumn("group", ("parent", "coarse")),
    InputColumn("means"),
    InputColumn("short_name"),
)


def read_labels(path: Path) -> tuple[list[Label], list[str]]:
    """The labels as they were typed, and the columns that were not read."""
    with open_table(path, COLUMNS) as table:
        if "label" not in table.columns:
            raise Refusal(
                f"{table.name} has no column called label, only "
                f"{listed(f'“{name[:40]}”' for name in table.header)}. Give the table a header."
            )
        rows = list(islice(table.rows, MOST_LABELS + 1))
        if len(rows) > MOST_LABELS:
            raise Refusal(f"{table.name} has more than {MOST_LABELS} labels, which is the limit.")
        return [_label(row) for row in rows], [c for c in table.others if _is_filled(rows, c)]


def codebook_rows(codebook: Codebook) -> tuple[list[str], list[list[object]]]:
    """The columns and the rows of a table that `read_labels` reads back."""
    records = (
        label_record(label) | {"examples": joined_examples(label.examples)} for label in codebook
    )
    columns = [column.name for column in COLUMNS]
    return columns, [[record[name] for name in columns] for record in records]


def label_record(label: Label) -> dict[str, object]:
    return {
        "label": label.label,
        "name": label.name,
        "key": label.key,
        "definition": label.definition,
        "examples": label.examples,
        "group": label.group or None,
        "means": label.means,
        "short_name": label.short_name or None,
    }


def _is_filled(rows: list[InputRow], column: str) -> bool:
    return any(row.cells.get(column) for row in rows)


def _label(row: InputRow) -> Label:
    if not row["label"]:
        raise Refusal(f"{row.place}, has no label. Give it one, or remove the row.")
    examples = json_list(row["examples"])
    return Label(
        label=row["label"],
        name=row["name"],
        key=row["key"],
        definition=row["definition"],
        examples=split_examples(row["examples"]) if examples is None else (*map(str, examples),),
        group=row["group"],
        means=_meaning(row),
        short_name=row["short_name"],
    )


def _meaning(row: InputRow) -> Meaning | Coarse | None:
    if not row["means"]:
        return None
    if meant := DEFAULT_CODEBOOK.parse(row["means"]):
        return parse_meaning(meant)
    raise Refusal(
        f"{row.place}, has “{row['means'][:40]}” under means. Leave it empty, or write one of "
        f"the built-in models' labels: {listed([*Meaning, Coarse.OPINION], conjunction='or')}."
    )
