"""The latest run of a built-in sentence model, and how far it has got."""

from dataclasses import dataclass

from core.records.models import Purpose, Run, Task
from core.study.file import Study
from core.study.runs import count_predicted, current_runs
from core.system.imports import on_first_use

with on_first_use():
    from core.workflows.opinion import run_config


@dataclass(frozen=True)
class RunProgress:
    model: str
    predicted: int
    sentences: int


def last_built_in_run(study: Study) -> Run | None:
    """The latest by which a built-in model predicted the sentences."""
    runs = reversed(current_runs(study, Task.SENTENCES))
    own = (run for run in runs if run.purpose is Purpose.PREDICTION and not run.model.is_imported)
    return next(own, None)


def unfinished_run(study: Study) -> Run | None:
    run = last_built_in_run(study)
    return run if run and run.is_partial else None


def run_progress(study: Study) -> RunProgress | None:
    """How far the unfinished run has got, or None if there is no such run."""
    if not (run := unfinished_run(study)):
        return None
    sentences = run_config.RunConfig.from_json(run.settings).sentences
    return RunProgress(run.model.name, count_predicted(study, run), sentences)
