"""The latest evaluation of each task on each split, kept for Results and the report."""

import json

from core.base.serialising import from_json, to_json
from core.models.runs import Task
from core.models.scoring.evaluations import Evaluation, StoredEvaluation
from core.models.store.runs import question_of
from core.models.store.staleness import Marks, is_stale
from core.study.database import now
from core.study.file import Study


def store_evaluation(study: Study, evaluation: Evaluation, marks_at_start: Marks) -> None:
    """Replace the task's evaluation on the same split, and any that found nothing to split."""
    key = question_of(study, evaluation.task), evaluation.task, evaluation.split or ""
    with study.transaction():
        study.execute(
            "DELETE FROM evaluations WHERE question_id = ? AND task = ? AND split IN (?, '')", key
        )
        study.execute(
            "INSERT INTO evaluations (question_id, task, split, inputs, made_at, evaluation)"
            " VALUES (?, ?, ?, ?, ?, ?)",
            [*key, to_json(marks_at_start), now(), to_json(evaluation)],
        )


def stored_evaluations(study: Study) -> list[StoredEvaluation]:
    """In the order of the tasks, and within a task the oldest first."""
    rows = study.rows(
        """SELECT *, id = max(id) OVER (PARTITION BY task) AS is_latest FROM evaluations
           WHERE question_id IN (0, ?) ORDER BY id""",
        [study.question_id],
    )
    found = []
    for row in sorted(rows, key=lambda row: list(Task).index(row["task"])):
        evaluation = from_json(Evaluation, row["evaluation"])
        has_lost = evaluation.task is Task.DOCUMENTS and not row["is_latest"]
        has_changed = is_stale(study, json.loads(row["inputs"]))
        found.append(StoredEvaluation(evaluation, row["made_at"], has_changed, has_lost))
    return found
