"""An answer key as a table, with a row for each sentence."""

from collections.abc import Sequence
from pathlib import Path

from core.corpus.columns import TEXT, InputColumn
from core.corpus.input_tables import InputRow, open_table
from core.exchange.judgment_rows import tidy_label
from core.records.answers import wording_key
from core.records.codebook import Codebook
from core.records.errors import Refusal
from core.records.feedback import AgreedLabel, KeyEntry

COLUMNS = (
    InputColumn("id", ("sentence id",)),
    InputColumn("text", TEXT.aliases),
    InputColumn("label", ("answer", "correct label", "agreed label", "gold", "ruling")),
    InputColumn("reason", ("why", "explanation", "note", "comment")),
)


def key_rows(entries: Sequence[KeyEntry]) -> tuple[list[str], list[list[str]]]:
    """The columns and the rows of a table to fill in, which `read_key` reads back."""
    rows = [
        [
            it.sentence_key,
            it.text,
            *((it.agreed.label, it.agreed.reason) if it.agreed else ("", "")),
        ]
        for it in entries
    ]
    return [column.name for column in COLUMNS], rows


def read_key(path: Path, entries: Sequence[KeyEntry], codebook: Codebook) -> dict[int, AgreedLabel]:
    """By sentence. A row is known by its text, or else by its id. A blank says nothing."""
    by_text = {wording_key(entry.text): entry.sentence_id for entry in entries}
    by_id = {entry.sentence_key: entry.sentence_id for entry in entries}
    key: dict[int, AgreedLabel] = {}
    with open_table(path, COLUMNS) as table:
        if "label" not in table.columns or not {"text", "id"} & table.columns.keys():
            raise Refusal(
                f"{table.name} is no answer key. That has a header with the columns text (or id) "
                "and label, and may have reason."
            )
        for row in table.rows:
            if label := _label(row, codebook):
                id = by_text.get(wording_key(row["text"])) if row["text"] else by_id.get(row["id"])
                if id is None:
                    raise Refusal(
                        f"{row.place}, is not a sentence of this round. Remove the row, or give it "
                        "the text that the evaluators see."
                    )
                if key.setdefault(id, AgreedLabel(label, row["reason"])).label != label:
                    raise Refusal(f"{row.place}, gives a second label to a sentence. Keep one.")
    if not key:
        raise Refusal(f"{path} has no label in any row. Fill in its label column.")
    return key


def _label(row: InputRow, codebook: Codebook) -> str | None:
    label = codebook.parse(row["label"])
    if label is None and tidy_label(row["label"]):
        raise Refusal(
            f"{row.place}, has the label “{row['label'][:40]}”. The labels are {codebook.in_words}."
        )
    return label
