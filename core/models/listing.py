"""The models that have predictions in a study, and how far the latest run has got."""

from dataclasses import dataclass

from core.base.errors import Refusal
from core.base.imports import on_first_use
from core.base.progress import Progress, silent
from core.base.wording import listed
from core.coding.codebook.questions import Question
from core.coding.store.codebook import about_each_question, load_codebook, load_question
from core.corpus.units import Unit, unit_of
from core.models.runs import Model, Purpose, Run, SawLabels, Task
from core.models.store import runs
from core.models.store.runs import count_predicted, current_run, current_runs
from core.study.file import Study

with on_first_use():
    from core.models import registry, settings
    from core.models.scoring import evaluation_tables, evaluations


def nouns(study: Study) -> dict[Task, str]:
    """What each kind of model predicts. Where articles are coded whole, their type is set apart."""
    unit = unit_of(study)
    article = "article type" if unit is Unit.DOCUMENT else "article"
    return {Task.SENTENCES: unit.noun, Task.DOCUMENTS: article, Task.STANCE: "speaker"}


def units(study: Study) -> dict[Task, str]:
    return {task: f"{noun}s" for task, noun in nouns(study).items()}


@dataclass(frozen=True)
class ListedModel:
    run: Run
    predictions: int
    unit: str

    @property
    def name(self) -> str:
        return self.run.model.name

    @property
    def origin(self) -> str:
        if self.run.model.is_chat:
            return "language model"
        return "imported" if self.run.model.is_imported else "built in"

    @property
    def remarks(self) -> str:
        """Whether it is the one that is used where none is named, and whether it is current."""
        applies = {"main": self.run.is_main, "out of date": self.run.is_stale}
        return ", ".join(remark for remark, holds in applies.items() if holds)


def list_models(study: Study) -> list[ListedModel]:
    return [
        ListedModel(run, count_predicted(study, run), unit)
        for task, unit in units(study).items()
        for run in current_runs(study, task)
        if run.purpose is Purpose.PREDICTION
    ]


def remove_model(
    study: Study, name: str, task: Task | None = None, *, progress: Progress = silent
) -> list[ListedModel]:
    """Remove the imported models with this name, and return them."""
    imported = [each for each in list_models(study) if each.run.model.is_imported]
    chosen = [
        each
        for each in imported
        if each.name.casefold() == name.strip().casefold() and task in (None, each.run.model.task)
    ]
    if not chosen:
        known = listed(f"{each.name} ({each.unit})" for each in imported) or "none"
        raise Refusal(f"{study.path} has no imported model called “{name}”. It has {known}.")
    for each in chosen:
        for its in about_each_question(study) if each.run.model.is_chat else [study]:
            runs.remove_model(its, each.run.model)
    return chosen


@dataclass(frozen=True)
class RunProgress:
    model: str
    predicted: int
    sentences: int
    question: Question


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
    sentences = settings.RunConfig.of(run).sentences
    return RunProgress(run.model.name, count_predicted(study, run), sentences, load_question(study))


def any_progress(study: Study) -> RunProgress | None:
    """That of the first question whose run is unfinished."""
    return next(filter(None, map(run_progress, about_each_question(study))), None)


def cautions(study: Study, model: Model) -> list[str]:
    """What anyone must know who reads a sentence model's predictions of this question."""
    question, spec = load_question(study), registry.find_spec(model.task, model.name)
    remarks = spec.limits_for(question) if spec else ()
    if model.is_chat and model.saw_labels is SawLabels.YES:
        remarks = (evaluations.Remark.PROMPT_EDITED,)
    in_words = (evaluation_tables.remark_in_words(each, question.unit) for each in remarks)
    said = [f"{model.name}: {each}" for each in in_words]
    if condition := load_codebook(study).asked_if_in_words(question):
        said.append(
            f"The model answers for every {question.noun}, but it counts only if {condition}."
        )
    return said


def predicting_models(study: Study) -> list[str]:
    """The names of the models that have predicted sentences, the main one first."""
    runs = [it for it in current_runs(study, Task.SENTENCES) if it.purpose is Purpose.PREDICTION]
    return [run.model.name for run in sorted(runs, key=lambda run: not run.is_main)]


def imported_runs(study: Study, task: Task) -> list[Run]:
    return [run for run in current_runs(study, task) if run.model.is_imported]


def named_run(study: Study, task: Task, name: str | None) -> Run | None:
    """The predictions of the model that a user named, or else the main model's, if there is one."""
    run = current_run(study, task, name)
    if name is not None and run is None:
        names = [
            it.model.name for it in current_runs(study, task) if it.purpose is Purpose.PREDICTION
        ]
        others = f"Choose from {listed(names, most=20)}." if names else "No model has yet."
        raise Refusal(f"No model called {name!r} has predicted the {units(study)[task]}. {others}")
    return run


def about_staleness(study: Study, task: Task, model: str | None = None) -> str:
    """A warning to go with a model's predictions if they are out of date, or else nothing."""
    run = current_run(study, task, model)
    if not (run and run.is_stale):
        return ""
    return f"The study has changed since {run.model.name} ran, so its predictions are out of date."
