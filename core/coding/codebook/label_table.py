"""A codebook as a table, with a row for each label."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from core.base.errors import Refusal
from core.base.wording import folded, listed, spelling
from core.coding.codebook.checking import Fault, parse_condition
from core.coding.codebook.labels import (
    Coarse,
    Label,
    Meaning,
    joined_examples,
    parse_meaning,
    split_examples,
)
from core.coding.codebook.questions import DEFAULT_QUESTION, UNNAMED, Codebook, Kind, Question
from core.tables.columns import InputColumn, WantedColumns
from core.tables.json_files import json_list
from core.tables.mapping import TableMapping
from core.tables.reading import InputRow, open_table

_OF_QUESTIONS = (
    InputColumn("question", ("variable", "question name")),
    InputColumn("kind", ("type", "scale", "level")),
    InputColumn("wording", ("question text", "question wording", "prompt")),
    InputColumn("asked_if", ("only if", "condition", "filter")),
)
_OF_LABELS = (
    InputColumn("label", ("labels", "code", "value")),
    InputColumn("name", ("title", "display name", "full name")),
    InputColumn("key", ("hotkey", "shortcut")),
    InputColumn("definition", ("description", "definitions")),
    InputColumn("examples", ("example",)),
    InputColumn("group", ("parent", "coarse")),
    InputColumn("means"),
    InputColumn("short_name"),
)
_OFF_SCALE = InputColumn("off_scale", ("off the scale", "missing"))
COLUMNS = (*_OF_QUESTIONS, *_OF_LABELS, _OFF_SCALE)

_KINDS = {"": Kind.SINGLE, "nominal": Kind.SINGLE, "multi": Kind.MULTIPLE} | {it: it for it in Kind}
_MARKS = dict.fromkeys(("yes", "y", "true", "x", "1"), True)
_MARKS |= dict.fromkeys(("", "no", "n", "false", "0"), False)
_MOST_ROWS = 5000


@dataclass(frozen=True)
class TypedCodebook:
    """A table's questions as they were typed."""

    questions: Sequence[Question]
    rows: Sequence[Sequence[InputRow]]
    """Each question's."""
    unread_columns: Sequence[str]

    def place_of(self, fault: Fault) -> str:
        return self.rows[fault.question][fault.label or 0].place


def read_questions(path: Path, mapping: TableMapping) -> TypedCodebook:
    """A row without a question's name belongs to the question above it."""
    with open_table(path, COLUMNS, mapping) as table:
        WantedColumns(COLUMNS, mapping.columns).find_all(table.name, table.header)
        table.require("label")
        rows = list(islice(table.rows, _MOST_ROWS + 1))
        if not 0 < len(rows) <= _MOST_ROWS:
            raise Refusal(f"{table.name} must have 2 to {_MOST_ROWS:,} labels, one in each row.")
        by_question: dict[str, list[InputRow]] = {}
        name = ""
        for row in rows:
            name = spelling(row["question"]) or row["question"] or name
            by_question.setdefault(name, []).append(row)
        if "" in by_question and len(by_question) > 1:
            raise Refusal(f"{rows[0].place}, names no question. Say which its label belongs to.")
        questions = list(map(_question, by_question.values()))
        labelled = [
            [it for it in its if not _is_heading(it)] or its for its in by_question.values()
        ]
        unread = [column for column in table.others if any(it.cells.get(column) for it in rows)]
        return TypedCodebook(questions, labelled, unread)


def _question(rows: Sequence[InputRow]) -> Question:
    kind, wording, asked_if = (_stating(rows, name) for name in ("kind", "wording", "asked_if"))
    if folded(kind["kind"]) not in _KINDS:
        raise Refusal(
            f"{kind.place}, has the kind “{kind['kind'][:40]}”. "
            f"Write {listed(Kind, conjunction='or')}."
        )
    try:
        condition = parse_condition(asked_if["asked_if"])
    except Refusal as refusal:
        raise Refusal(f"{asked_if.place}: {refusal.message}") from refusal
    return Question(
        tuple(_label(row) for row in rows if not _is_heading(row)),
        name=rows[0]["question"] or UNNAMED,
        kind=_KINDS[folded(kind["kind"])],
        wording=wording["wording"],
        asked_if=condition,
    )


def _stating(rows: Sequence[InputRow], column: str) -> InputRow:
    """The row that gives one of a question's details. Others may repeat it, or leave it empty."""
    first, *others = [row for row in rows if row[column]] or rows
    for row in others:
        if folded(row[column]) != folded(first[column]):
            raise Refusal(
                f"{row.place}, has “{row[column][:40]}” under {column}, but its question has "
                f"“{first[column][:40]}”. Give it once, on the question's first row."
            )
    return first


def _is_heading(row: InputRow) -> bool:
    """Whether a row holds only a question's details, with its labels in the rows below."""
    return bool(row["question"]) and not any(row[column.name] for column in _OF_LABELS)


def _is_off_scale(row: InputRow) -> bool:
    mark = _MARKS.get(folded(row["off_scale"]).removesuffix(".0"))
    if mark is None:
        raise Refusal(
            f"{row.place}, has “{row['off_scale'][:40]}” under off_scale. Write yes, or nothing."
        )
    return mark


def codebook_rows(codebook: Codebook) -> tuple[list[str], list[list[object]]]:
    """The columns and the rows of a table that `read_questions` reads back."""
    records = codebook_records(codebook)
    for record, label in zip(records, chain(*codebook), strict=True):
        record["examples"] = joined_examples(label.examples)
        if "off_scale" in record:
            record["off_scale"] = "yes" if label.is_off_scale else None
    return list(records[0]), [list(record.values()) for record in records]


def codebook_records(codebook: Codebook) -> list[dict[str, object]]:
    """A record for each label. One question that has only labels gets no columns of its own."""
    if codebook.is_only_labels:
        return [_label_record(label) for label in codebook.first]
    return [
        {
            "question": question.name,
            "kind": question.kind,
            "wording": question.wording or None,
            "asked_if": question.asked_if and str(question.asked_if),
            **_label_record(label),
            "off_scale": label.is_off_scale,
        }
        for question in codebook
        for label in question
    ]


def _label_record(label: Label) -> dict[str, object]:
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
        is_off_scale=_is_off_scale(row),
    )


def _meaning(row: InputRow) -> Meaning | Coarse | None:
    if not row["means"]:
        return None
    if meant := DEFAULT_QUESTION.parse(row["means"]):
        return parse_meaning(meant)
    raise Refusal(
        f"{row.place}, has “{row['means'][:40]}” under means. Leave it empty, or write one of "
        f"the built-in models' labels: {listed([*Meaning, Coarse.OPINION], conjunction='or')}."
    )
