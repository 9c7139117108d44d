"""The exports of Label Studio, Prodigy and doccano."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from core.base.errors import Refusal
from core.base.wording import counted, listed
from core.coding.codebook.questions import UNNAMED, Question
from core.coding.merging.judgment_tables import answer_columns
from core.coding.merging.rows import (
    JudgmentRow,
    Naming,
    ReadingOptions,
    Source,
    duration,
    json_list,
    judgment_row,
    moment,
    refuse_spans,
)
from core.coding.merging.versions import Timing
from core.tables.grids import cell_text
from core.tables.reading import InputRow, InputTable

_SITTING = re.compile(r"(?:.*-)?\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d")
"""What Prodigy calls a session that nobody named."""


def tool_rows(
    table: InputTable,
    rows: Sequence[InputRow],
    source: Source,
    options: ReadingOptions,
    notes: list[str],
) -> list[JudgmentRow] | None:
    """The judgments in a tool's export, or None if the table is not one."""
    header = set(table.header)
    left_out: Counter[str] = Counter()
    question = partial(options.require_question, table.name)
    # By its `data`, since tasks that nobody has begun have no `annotations`.
    if "data" in header and any(row.cells.get("data", "").startswith('{"') for row in rows):
        judged = [each for row in rows for each in _task_rows(row, source, options, left_out)]
    elif {"annotation_id", "annotator", "updated_at"} <= header:
        columns = answer_columns(table, rows, options)
        asked = {column: its or question() for column, its in columns.items()}
        judged = [each for row in rows for each in _flat_annotation(row, source, asked)]
    elif "answer" in header and header & {"accept", "_task_hash"}:
        judged = [_prodigy_row(row, source, question(), left_out) for row in rows]
        _join_sessions(judged)
    elif "evaluator" not in table.columns and _is_doccano(header, rows):
        judged = [_doccano_row(row, source, question()) for row in rows]
    else:
        return None

    if left_out:
        parts = listed(counted(count, noun) for noun, count in left_out.items())
        notes.append(f"{table.name}: not read as judgments: {parts}.")
    is_timed = all(row.made_at for row in judged if row.is_given)
    source = replace(source, timing=Timing.CLOCK if is_timed else Timing.NONE, is_from_tool=True)
    for row in judged:
        row.source, row.naming = source, Naming.ACCOUNT
        if not (is_timed and row.is_given):
            row.made_at = None
    return sorted(judged, key=lambda row: row.made_at or "")


def _task_rows(
    row: InputRow, source: Source, options: ReadingOptions, left_out: Counter[str]
) -> Iterator[JudgmentRow]:
    """Of a task from Label Studio, only the annotations that were submitted."""
    try:
        cells = {name: cell_text(value) for name, value in json.loads(row.cells["data"]).items()}
        task = InputRow(row.file, row.number, cells, options.wanted.find(list(cells)))
        annotations: list[Any] = json_list(row.cells.get("annotations", "")) or []
        submitted = [each for each in annotations if not each.get("was_cancelled")]
        for annotation in submitted:
            yield from _annotation(task, source, options, annotation, left_out)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise Refusal(
            f"{row.place}, is not a task as Label Studio exports it. Export again as JSON."
        ) from error
    left_out += Counter({"skipped task": len(annotations) - len(submitted)})
    for noun in ("draft", "prediction"):
        left_out += Counter({noun: len(json_list(row.cells.get(f"{noun}s", "")) or [])})
    if not submitted:
        yield judgment_row(task, source, options.likely_question, "", "")


def _annotation(
    task: InputRow,
    source: Source,
    options: ReadingOptions,
    annotation: dict[str, Any],
    left_out: Counter[str],
) -> Iterator[JudgmentRow]:
    """A row for each question that it answers. The note and the time go with the first."""
    person = annotation.get("completed_by")
    if isinstance(person, dict):
        person = person.get("email") or person.get("id")
    every = annotation.get("result") or []
    results = [part for part in every if "start" not in part.get("value", {})]
    if every and not any("choices" in part["value"] for part in results) and results != every:
        raise refuse_spans(task.place)
    named = {it: _question_of(it, options) for it in {part.get("from_name") for part in results}}
    if any(named.values()):  # any other control is none of the codebook's
        results = [it for it in results if named[name := it.get("from_name")] or name == "note"]
    picked = [part for part in results if "choices" in part["value"]]
    texts = [part["value"]["text"] for part in results if part.get("type") == "textarea"]
    left_out += Counter({"other answer": len(every) - len(picked) - len(texts)})
    choices: dict[int, list[object]] = {}
    for part in picked:
        question = named[part.get("from_name")] or options.require_question(source.name)
        choices.setdefault(question.id, []).extend(part["value"]["choices"])
    answers = [(it, json.dumps(choices[it.id])) for it in options.codebook if it.id in choices]
    note = " ".join(line for part in texts for line in part)
    for place, (question, label) in enumerate(answers or [(options.likely_question, "")]):
        row = judgment_row(task, source, question, cell_text(person), label, "" if place else note)
        row.seconds = None if place else duration(annotation.get("lead_time"))
        yield _timed(row, annotation.get("created_at"), annotation.get("updated_at"))


def _question_of(control: str | None, options: ReadingOptions) -> Question | None:
    return options.usual_question if control == UNNAMED else options.codebook.find(control or "")


def _flat_annotation(
    row: InputRow, source: Source, columns: Mapping[str, Question]
) -> Iterator[JudgmentRow]:
    """From Label Studio's CSV or its short JSON, where several notes are JSON in one cell."""
    note = " ".join(map(str, json_list(row["note"], "text") or [row["note"]]))
    for place, (column, question) in enumerate(columns.items()):
        judged = judgment_row(row, source, question, row["evaluator"], row[column], note)
        if place:
            judged.note, judged.seconds = "", None
        yield _timed(judged, row.cells.get("created_at"), row.cells.get("updated_at"))


def _timed(row: JudgmentRow, created: object, updated: object) -> JudgmentRow:
    row.begun_at, row.made_at = moment(created) or "", moment(updated or created)
    return row


def _prodigy_row(
    row: InputRow, source: Source, question: Question, left_out: Counter[str]
) -> JudgmentRow:
    """A Prodigy task as a row. One that was ignored or rejected has no label."""
    account = "" if _SITTING.fullmatch(row["evaluator"]) else row["evaluator"]
    if (answer := row.cells.get("answer")) != "accept":
        left_out["rejected task" if answer == "reject" else "ignored task"] += 1
        return judgment_row(row, source, question, account, "")
    label = row.cells.get("accept", row["label"])
    judged = judgment_row(row, source, question, account, label, row.cells.get("user_input", ""))
    if not judged.is_given and json_list(row.cells.get("spans", "")):
        raise refuse_spans(row.place)
    judged.made_at = moment(row.cells.get("_timestamp"))
    return judged


def _join_sessions(rows: Sequence[JudgmentRow]) -> None:
    """Give one name to a person's Prodigy sessions, such as `part1-ann` and `part2-ann`."""
    first: dict[str, str] = {}
    for row in rows:
        if person := row.evaluator.partition("-")[2]:
            row.evaluator = first.setdefault(person, row.evaluator)


def _is_doccano(header: set[str], rows: Sequence[InputRow]) -> bool:
    """Whether a table is doccano's export.

    Its JSON has the comments as a list. Its CSV is known by a block's id beside doccano's own.
    """
    return "Comments" in header and (
        {"id", "aisle_id"} <= header or any(row["note"].startswith("[") for row in rows)
    )


def _doccano_row(row: InputRow, source: Source, question: Question) -> JudgmentRow:
    """A doccano row. Its evaluator is the file's name, which is a project member's login."""
    if json_list(row.cells.get("entities", "")):
        raise refuse_spans(row.place)
    comments = json_list(row["note"])
    note = " ".join(
        str(comment.get("comment", "") if isinstance(comment, dict) else comment)
        for comment in ([row["note"]] if comments is None else comments)
    )
    label = "" if row["label"] == "[]" else row["label"]  # not yet seen, and no empty set
    return judgment_row(row, source, question, source.stem, label, note)
