"""The latest evaluation of each task, kept for the Results page and the report."""

import json
from dataclasses import asdict
from typing import Any

from core.records.judgments import Standard
from core.records.results import (
    Column,
    Errors,
    Evaluation,
    Figure,
    Plot,
    Row,
    StoredEvaluation,
    Table,
    Task,
    Unit,
)
from core.study.database import now
from core.study.file import Study
from core.study.runs import RunKind, inputs


def inputs_of(study: Study, task: Task) -> str:
    return inputs(study, RunKind.STANCE if task is Task.STANCE else RunKind.OPINION)


def store_evaluation(study: Study, evaluation: Evaluation, inputs_at_start: str) -> None:
    study.execute(
        "INSERT OR REPLACE INTO evaluations (task, inputs, made_at, result) VALUES (?, ?, ?, ?)",
        [evaluation.task, inputs_at_start, now(), json.dumps(asdict(evaluation))],
    )


def load_evaluations(study: Study) -> list[StoredEvaluation]:
    rows = {row["task"]: row for row in study.rows("SELECT * FROM evaluations")}
    return [
        StoredEvaluation(
            _evaluation(json.loads(row["result"])),
            row["made_at"],
            is_stale=row["inputs"] != inputs_of(study, task),
        )
        for task in Task
        if (row := rows.get(task))
    ]


def _evaluation(stored: dict[str, Any]) -> Evaluation:
    tables, plots = map(_table, stored["tables"]), map(_plot, stored["plots"])
    return Evaluation(Task(stored["task"]), tuple(tables), tuple(plots))


def _table(stored: dict[str, Any]) -> Table:
    columns = (Column(it["key"], it["title"], Unit(it["unit"])) for it in stored["columns"])
    rows = map(_row, stored["rows"])
    return Table(stored["key"], stored["title"], tuple(columns), tuple(rows), stored["note"])


def _row(stored: dict[str, Any]) -> Row:
    cells = {key: _cell(cell) for key, cell in stored["cells"].items()}
    errors = None
    if lead := stored["errors"]:
        standard = Standard(lead["standard"]) if lead["standard"] else None
        errors = Errors(Task(lead["task"]), lead["model"], standard)
    return Row(stored["name"], cells, stored["note"], errors, stored.get("title", ""))


def _cell(stored: str | dict[str, Any]) -> Figure | str:
    if isinstance(stored, str):
        return stored
    interval = stored["interval"]
    return Figure(stored["value"], interval and tuple(interval), stored["reason"])


def _plot(stored: dict[str, Any]) -> Plot:
    lines = {name: tuple(values) for name, values in stored["lines"].items()}
    categories = tuple(stored["categories"])
    return Plot(stored["title"], stored["x_title"], stored["y_title"], categories, lines)
