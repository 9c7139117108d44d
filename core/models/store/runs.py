"""Model runs. One writes in short transactions under its own id, and is then made current."""

import json
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

from core.base.errors import Refusal
from core.base.serialising import to_json
from core.coding.store.codebook import about_each_question
from core.models.runs import READ_BY_MODELS, Input, Model, Purpose, Run, SawLabels, Task
from core.models.store.staleness import current_marks, is_stale
from core.study.database import now
from core.study.file import Study

_DISCARDED_AT_ONCE = 10_000
_PAUSE_SECONDS = 0.02
_IS_MODEL = "question_id = ? AND task = ? AND name = ?"


def question_of(study: Study, task: Task) -> int:
    """The id of the question that a task's models answer, or 0 if they answer none."""
    return study.question_id if task in (Task.SENTENCES, Task.POLARITY) else 0


def _key(study: Study, model: Model) -> list[object]:
    """The values of `_IS_MODEL`."""
    return [question_of(study, model.task), model.task, model.name]


def current_runs(study: Study, *tasks: Task) -> list[Run]:
    """The current runs of these tasks, or of all tasks, the oldest first."""
    rows = study.rows(
        "SELECT * FROM current_runs WHERE question_id IN (0, ?) ORDER BY id", [study.question_id]
    )
    return _runs(study, (row for row in rows if not tasks or row["task"] in tasks))


def current_run(
    study: Study, task: Task, model: str | None = None, purpose: Purpose = Purpose.PREDICTION
) -> Run | None:
    """The run of the model with this name, in any letter case, or else of the task's main model."""
    rows = study.rows(
        """SELECT * FROM current_runs
           WHERE task = ?1 AND purpose = ?2 AND iif(?3 IS NULL, is_main, model = ?3)
             AND question_id = ?4""",
        [task, purpose, model, question_of(study, task)],
    )
    return next(iter(_runs(study, rows)), None)


def _runs(study: Study, rows: Iterable[Any]) -> list[Run]:
    has_changed = cache(lambda id, marks: is_stale(study.about(id), json.loads(marks)))
    return [
        Run(
            row["id"],
            Model(
                Task(row["task"]),
                row["model"],
                row["saw_labels"] and SawLabels(row["saw_labels"]),
                bool(row["is_chat"]),
            ),
            Purpose(row["purpose"]),
            json.loads(row["settings"]),
            row["started_at"],
            tuple(json.loads(row["classes"])),
            is_main=bool(row["is_main"]),
            is_partial=bool(row["is_partial"]),
            is_stale=has_changed(row["question_id"], row["inputs"]),
        )
        for row in rows
    ]


@dataclass(frozen=True)
class _Started:
    id: int
    model_id: int
    model: Model
    purpose: Purpose
    as_main: bool


class NewRuns:
    """A group of runs that become current together or not at all. `new_runs` makes one."""

    def __init__(self, study: Study) -> None:
        self._study = study
        self._started: list[_Started] = []
        # Taken before any model is fitted, so that what is entered meanwhile makes its run stale.
        self._marks = current_marks(study, Input)

    def start(
        self,
        model: Model,
        settings: object,
        *,
        reads: Iterable[Input] | None = None,
        classes: Sequence[str] = (),
        purpose: Purpose = Purpose.PREDICTION,
        as_main: bool = False,
        is_partial: bool = False,
    ) -> int:
        """Start a run and return its id. A task's first model always becomes its main one.

        Unless told what it `reads`, it is taken to read what a built-in model of its task does.
        """
        study = self._study
        reads = READ_BY_MODELS[model.task] if reads is None else reads
        with study.transaction():
            model_id = _model_id(study, model)
            run_id = study.insert(
                """INSERT INTO runs
                       (model_id, purpose, settings, inputs, started_at, classes, is_partial)
                   VALUES (?, ?, ?, ?, ?, ?, ?)""",
                [
                    model_id,
                    purpose,
                    to_json(settings),
                    to_json({each: self._marks[each] for each in reads}),
                    now(),
                    json.dumps(classes),
                    is_partial,
                ],
            )
        self._started.append(_Started(run_id, model_id, model, purpose, as_main))
        return run_id

    def _make_current(self) -> None:
        study = self._study
        with study.transaction():
            for run in self._started:
                study.execute(
                    "UPDATE runs SET is_current = 0 WHERE model_id = ? AND purpose = ?",
                    [run.model_id, run.purpose],
                )
                if not study.execute("UPDATE runs SET is_current = 1 WHERE id = ?", [run.id]):
                    raise Refusal("A later run of the models has replaced this one.")
                study.execute(
                    "UPDATE models SET name = ?, saw_labels = ? WHERE id = ?",
                    [run.model.name, run.model.saw_labels, run.model_id],
                )
                is_first = current_run(study, run.model.task) is None
                if run.purpose is Purpose.PREDICTION and (run.as_main or is_first):
                    set_main_model(study, run.model)

    def _replaced(self) -> list[int]:
        """The earlier runs of the same models, also those that a crash left unfinished."""
        sql = "SELECT id FROM runs WHERE model_id = ? AND purpose = ? AND id < ?"
        return [
            earlier
            for run in self._started
            for earlier in self._study.column(sql, [run.model_id, run.purpose, run.id])
        ]


@contextmanager
def new_runs(study: Study) -> Iterator[NewRuns]:
    """Make the runs started in the block current when it ends, each replacing its own model's.

    Until then, and if the block fails, readers see the earlier runs.
    """
    runs = NewRuns(study)
    try:
        yield runs
        runs._make_current()
    except BaseException:
        with suppress(Refusal):  # on a full disk; the next run clears up instead
            for run in runs._started:
                discard_run(study, run.id)
        raise
    for earlier in runs._replaced():
        discard_run(study, earlier)


def count_predicted(study: Study, run: Run) -> int:
    """How many sentences, articles or speakers a run has a prediction for."""
    tables = {
        Task.DOCUMENTS: "document_predictions",
        Task.STANCE: "graphs JOIN graph_nodes ON graph_id = graphs.id",
    }
    table = tables.get(run.model.task, "sentence_predictions")
    return int(study.value(f"SELECT count(*) FROM {table} WHERE run_id = ?", [run.id]))


def set_main_model(study: Study, model: Model) -> None:
    with study.transaction():
        key = _key(study, model)
        study.execute("UPDATE models SET is_main = 0 WHERE question_id = ? AND task = ?", key[:2])
        study.execute(f"UPDATE models SET is_main = 1 WHERE {_IS_MODEL}", key)


def mark_complete(study: Study, run_id: int) -> None:
    """Record that a partial run has grown to cover the study."""
    study.execute("UPDATE runs SET is_partial = 0 WHERE id = ?", [run_id])


def remove_model(study: Study, model: Model) -> None:
    """Delete its runs. If it was the main model, the one that ran last takes its place."""
    with study.transaction():
        run_ids = study.column(
            f"""UPDATE runs SET is_current = 0
                WHERE model_id = (SELECT id FROM models WHERE {_IS_MODEL}) RETURNING id""",
            _key(study, model),
        )
        others = [it for it in current_runs(study, model.task) if it.purpose is Purpose.PREDICTION]
        if others and not any(run.is_main for run in others):
            set_main_model(study, others[-1].model)
    for run_id in run_ids:
        discard_run(study, run_id)


def remove_models(study: Study, must_go: Callable[[Run], bool]) -> tuple[str, ...]:
    """Remove the models that have such a run, whichever question they answer, and name them."""
    names = []
    for its in about_each_question(study):
        for run in filter(must_go, current_runs(its)):
            remove_model(its, run.model)
            names.append(run.model.name)
    return tuple(dict.fromkeys(names))


def discard_run(study: Study, run_id: int) -> None:
    """Delete a run, a slice of predictions at a time, with pauses in which a label can be saved."""
    while (
        study.execute(
            """DELETE FROM sentence_predictions WHERE run_id = ?1 AND sentence_id IN (
               SELECT sentence_id FROM sentence_predictions WHERE run_id = ?1
               ORDER BY sentence_id LIMIT ?2)""",
            [run_id, _DISCARDED_AT_ONCE],
        )
        == _DISCARDED_AT_ONCE
    ):
        time.sleep(_PAUSE_SECONDS)
    with study.transaction():
        study.execute("DELETE FROM runs WHERE id = ?", [run_id])
        study.execute("DELETE FROM models WHERE id NOT IN (SELECT model_id FROM runs)")


def _model_id(study: Study, model: Model) -> int:
    study.execute(
        """INSERT OR IGNORE INTO models (question_id, task, name, saw_labels, is_chat)
           VALUES (?, ?, ?, ?, ?)""",
        [*_key(study, model), model.saw_labels, model.is_chat],
    )
    [(model_id, is_imported)] = study.rows(
        f"SELECT id, saw_labels NOT NULL FROM models WHERE {_IS_MODEL}", _key(study, model)
    )
    if is_imported != model.is_imported:
        other = "an imported" if is_imported else "a built-in"
        raise Refusal(f"{model.name} is the name of {other} model. Import under another name.")
    return int(model_id)
