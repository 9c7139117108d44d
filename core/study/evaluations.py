"""The latest evaluation of each task, kept for the Results page and the report."""

import json
from typing import Any

from core.records.estimates import Estimate
from core.records.evaluations import Evaluation, Measurement, Remark, StoredEvaluation, Subject
from core.records.models import Task
from core.study.database import now
from core.study.file import Study
from core.study.runs import current_runs, inputs


def evaluation_inputs(study: Study, task: Task) -> str:
    """A mark of what an evaluation would read now: the study, and its imported models."""
    runs = current_runs(study, Task.SENTENCES if task is Task.POLARITY else task)
    return " ".join([inputs(study, task), *(str(run.id) for run in runs if run.model.is_imported)])


def store_evaluation(study: Study, evaluation: Evaluation, inputs_at_start: str) -> None:
    task = evaluation.task
    with study.transaction():
        study.execute("DELETE FROM evaluations WHERE task = ?", [task])
        study.execute(
            "INSERT INTO evaluations (task, inputs, made_at, settings) VALUES (?, ?, ?, ?)",
            [task, inputs_at_start, now(), json.dumps(evaluation.settings)],
        )
        study.execute_many(
            """INSERT INTO measurements
                   (task, subject, name, scope, figures, remarks, failure, predictions_of)
               VALUES (?, ?, ?, ?, ?, ?, ?, ?)""",
            ((task, *_columns(each)) for each in evaluation.measurements),
        )


def load_evaluations(study: Study) -> list[StoredEvaluation]:
    rows = {row["task"]: row for row in study.rows("SELECT * FROM evaluations")}
    return [
        StoredEvaluation(
            Evaluation(task, _measurements(study, task), json.loads(row["settings"])),
            row["made_at"],
            is_stale=row["inputs"] != evaluation_inputs(study, task),
        )
        for task in Task
        if (row := rows.get(task))
    ]


def _columns(measurement: Measurement) -> tuple[str, ...]:
    figures = {key: [it.value, *(it.interval or ())] for key, it in measurement.figures.items()}
    return (
        measurement.subject,
        measurement.name,
        *map(json.dumps, (measurement.scope, figures, measurement.remarks)),
        measurement.failure,
        measurement.predictions_of,
    )


def _measurements(study: Study, task: Task) -> tuple[Measurement, ...]:
    rows = study.rows("SELECT * FROM measurements WHERE task = ? ORDER BY id", [task])
    return tuple(map(_measurement, rows))


def _measurement(row: Any) -> Measurement:
    figures = {
        key: Estimate(value, (interval[0], interval[1]) if interval else None)
        for key, (value, *interval) in json.loads(row["figures"]).items()
    }
    return Measurement(
        Subject(row["subject"]),
        row["name"],
        figures,
        json.loads(row["scope"]),
        tuple(map(Remark, json.loads(row["remarks"]))),
        row["failure"],
        row["predictions_of"],
    )
