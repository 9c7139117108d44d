"""Which models a study can run, and which it has."""

from core.base.errors import Refusal
from core.base.wording import listed
from core.coding.store.codebook import load_question
from core.corpus.units import study_language
from core.models.listing import last_built_in_run
from core.models.registry import ModelSpec, default_spec, find_spec, specs
from core.models.runs import Purpose, Run, Task
from core.models.store.runs import current_run, current_runs
from core.study.file import Study
from core.text.languages import ENGLISH

_ITEMS = {Task.SENTENCES: "sentences", Task.DOCUMENTS: "articles"}


def sentence_models(study: Study) -> tuple[list[str], str]:
    """The built-in models that apply to the study's codebook, and the default among them."""
    question = load_question(study)
    names = [spec.name for spec in specs(Task.SENTENCES, question)]
    return names, usual_spec(study).name


def usual_spec(study: Study) -> ModelSpec:
    """The default sentence model, for the study's codebook and language."""
    question = load_question(study)
    if study_language(study) == ENGLISH:
        return default_spec(Task.SENTENCES, question)
    return next(it for it in specs(Task.SENTENCES, question) if it.reads_any_language)


def compared_specs(study: Study, task: Task) -> list[ModelSpec]:
    """The built-in models that an evaluation runs."""
    question = load_question(study)
    return [
        spec
        for spec in specs(task, question)
        if not spec.on_request
        or spec in (default_spec(task, question), usual_spec(study))
        or current_run(study, Task.SENTENCES, spec.name)
    ]


def spec_to_retrain(study: Study, wanted: str | None = None) -> ModelSpec:
    """The first that learns from labels: the one wanted, the one that ran last, the default."""
    question, run = load_question(study), last_built_in_run(study)
    for name in filter(None, [wanted, run.model.name if run else None]):
        spec = find_spec(Task.SENTENCES, name)
        if spec and spec.is_taught and spec.applies_to(question):
            return spec
    return usual_spec(study)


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
        raise Refusal(f"No model called {name!r} has predicted the {_ITEMS[task]}. {others}")
    return run
