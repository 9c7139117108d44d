"""The exports of Label Studio and Prodigy. Those of doccano are ordinary tables."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from core.corpus.columns import Wanted
from core.corpus.grids import cell_text
from core.corpus.tables import Row, Table
from core.exchange.judgment_rows import JudgmentRow, duration, json_list, judgment_row, moment
from core.records.errors import Refusal


def is_label_studio(rows: Sequence[Row]) -> bool:
    """By its `data`, since tasks that nobody has begun have no `annotations`."""
    return any(row.cells.get("data", "").startswith('{"') for row in rows)


def label_studio_rows(row: Row, wanted: Wanted) -> Iterator[JudgmentRow]:
    """Only annotations that were submitted: not drafts, skips or a model's predictions."""
    try:
        cells = {name: cell_text(value) for name, value in json.loads(row.cells["data"]).items()}
        task = Row(row.file, row.number, cells, wanted.find(list(cells)))
        annotations: list[Any] = json_list(row.cells.get("annotations", "")) or []
        submitted = [each for each in annotations if not each.get("was_cancelled")]
        yield from (_annotation(task, each) for each in submitted)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise Refusal(
            f"{row.place}, is not a task as Label Studio exports it. Export again as JSON."
        ) from error
    if not submitted:
        yield judgment_row(task, "", "")


def _annotation(task: Row, annotation: dict[str, Any]) -> JudgmentRow:
    person = annotation.get("completed_by")
    if isinstance(person, dict):
        person = person.get("email") or person.get("id")
    results = annotation.get("result") or []
    if any(part.get("from_name") == "label" for part in results):  # among several questions
        results = [part for part in results if part.get("from_name") in ("label", "note")]
    choices = [choice for part in results for choice in part["value"].get("choices", [])]
    notes = [
        line for part in results if part.get("type") == "textarea" for line in part["value"]["text"]
    ]
    row = judgment_row(task, cell_text(person), json.dumps(choices), " ".join(notes))
    time = annotation.get("updated_at") or annotation.get("created_at")
    return replace(
        row,
        seconds=duration(annotation.get("lead_time")),
        made_at=moment(time) if row.is_given else None,
    )


def is_prodigy(table: Table) -> bool:
    return "answer" in table.header and not {"accept", "_task_hash"}.isdisjoint(table.header)


def prodigy_row(row: Row) -> JudgmentRow:
    """A task that was ignored is no judgment, and neither is the rejection of a label."""
    if row.cells.get("answer") != "accept":
        return judgment_row(row, row["evaluator"], "")
    label = row.cells.get("accept", row["label"])
    judged = judgment_row(row, row["evaluator"], label, row.cells.get("user_input", ""))
    return replace(judged, made_at=moment(row.cells.get("_timestamp")) if judged.is_given else None)
