"""The exports of Label Studio, Prodigy, doccano and Argilla."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from core.base.errors import Refusal
from core.base.wording import counted, listed
from core.coding.codebook.questions import SEPARATOR, UNNAMED, Question
from core.coding.merging.judgment_tables import table_rows
from core.coding.merging.layouts import named_answers
from core.coding.merging.rows import (
    JudgmentRow,
    ReadingOptions,
    Source,
    duration,
    judgment_row,
    moment,
    note_of,
    refuse_spans,
)
from core.coding.merging.versions import Timing
from core.coding.rounds.protocol import tidy_name
from core.tables.grids import cell_text
from core.tables.json_files import json_list, json_value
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
    has_tasks = "data" in header and any(it.cells.get("data", "").startswith('{"') for it in rows)
    if has_tasks or {"result", "task", "completed_by"} <= header:
        tasks = rows if has_tasks else map(_stored_task, rows)
        judged = [each for row in tasks for each in _task_rows(row, source, options, left_out)]
    elif {"fields", "responses"} <= header or any(it.endswith(".responses.users") for it in header):
        judged = _argilla_rows(table, rows, source, options, notes)
        source = judged[0].source if judged else source
    elif {"annotation_id", "annotator", "updated_at"} <= header:
        if not (columns := named_answers(table, rows, options)):
            return None
        asked = {each.ours: each.question or question() for each in columns}
        judged = [each for row in rows for each in _flat_annotation(row, source, asked)]
    elif "answer" in header and header & {"accept", "_task_hash"}:
        judged = [_prodigy_row(row, source, question(), left_out) for row in rows]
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
        row.source, row.account = source, tidy_name(row.evaluator)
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


def _stored_task(row: InputRow) -> InputRow:
    """One annotation as Label Studio's cloud storage holds it, turned into a task that has it."""
    annotation = {name: json_value(cell) for name, cell in row.cells.items()}
    task = annotation["task"]
    data = json.dumps(task.get("data") if isinstance(task, dict) else None)
    return replace(row, cells={"data": data, "annotations": json.dumps([annotation])})


def _argilla_rows(
    table: InputTable,
    rows: Sequence[InputRow],
    source: Source,
    options: ReadingOptions,
    notes: list[str],
) -> list[JudgmentRow]:
    """Argilla's records, as a table with a row for each user and a column for each question."""
    long = []
    for row in rows:
        record = {name: json_value(cell) for name, cell in row.cells.items()}
        try:
            shown = record.get("fields") or {n: it for n, it in record.items() if "." not in n}
            by_user: dict[str, dict[str, object]] = {}
            for name, user, value in _responses(record):
                about = {"id": record.get("id"), **shown, "evaluator": user}
                by_user.setdefault(user, about)[name] = value
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise Refusal(f"{row.place}, is not a record as Argilla exports it.") from error
        long += [(row, {n: cell_text(it) for n, it in own.items()}) for own in by_user.values()]
    header = tuple(dict.fromkeys(name for _, cells in long for name in cells))
    columns = options.wanted.find(header)
    flat = [InputRow(row.file, row.number, cells, columns) for row, cells in long]
    table = replace(table, header=header, columns=columns)
    return table_rows(table, flat, {"": source}, options, notes) if flat else []


def _responses(record: Mapping[str, Any]) -> Iterator[tuple[str, str, object]]:
    """Each submitted answer's question, user and value, from a nested record or a flat one."""
    for name, given in (record.get("responses") or {}).items():
        submitted = (it for it in given if it.get("status", "submitted") == "submitted")
        yield from ((name, it["user_id"], it["value"]) for it in submitted)
    for column, users in record.items():
        if column.endswith(".responses.users") and users:
            name = column.removesuffix(".responses.users")
            states = record.get(f"{name}.responses.status") or ["submitted"] * len(users)
            for user, value, state in zip(users, record[f"{name}.responses"], states, strict=True):
                if state == "submitted":
                    yield name, user, value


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
    for part in results if any(named.values()) or not picked else ():
        if (number := part["value"].get("rating", part["value"].get("number"))) is not None:
            picked.append(part | {"value": {"choices": [number]}})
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
    """From Label Studio's CSV or its short JSON."""
    for place, (column, question) in enumerate(columns.items()):
        judged = judgment_row(row, source, question, row["evaluator"], row[column], note_of(row))
        if place:
            judged.note, judged.seconds = "", None
        yield _timed(judged, row.cells.get("created_at"), row.cells.get("updated_at"))


def _timed(row: JudgmentRow, created: object, updated: object) -> JudgmentRow:
    row.begun_at, row.made_at = moment(created) or "", moment(updated or created)
    return row


def _prodigy_row(
    row: InputRow, source: Source, question: Question, left_out: Counter[str]
) -> JudgmentRow:
    """A Prodigy task as a row. To reject a proposed label is to say that it is not so."""
    account = "" if _SITTING.fullmatch(row["evaluator"]) else row["evaluator"]
    answer = row.cells.get("answer")
    is_denied = answer == "reject" and row["label"] and not row.cells.get("accept")
    if answer != "accept" and not is_denied:
        left_out["rejected task" if answer == "reject" else "ignored task"] += 1
        return judgment_row(row, source, question, account, "")
    label = f"not {row['label']}" if is_denied else row.cells.get("accept") or row["label"]
    judged = judgment_row(row, source, question, account, label, row.cells.get("user_input", ""))
    if not judged.is_given and json_list(row.cells.get("spans", "")):
        raise refuse_spans(row.place)
    judged.made_at = moment(row.cells.get("_timestamp"))
    return judged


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
    label = "" if row["label"] == "[]" else row["label"]  # not yet seen, and no empty set
    if not label.startswith("["):
        label = label.replace("#", SEPARATOR)  # which its CSV puts between several
    return judgment_row(row, source, question, source.stem, label, note_of(row))
