"""Comparing two models that a user named, whatever they are models of."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.opinion.models.registry import specs
from core.records.comparisons import ModelComparison
from core.records.errors import Refusal
from core.records.judgments import Standard
from core.records.labels import Level
from core.records.models import Task
from core.records.progress import Progress, silent
from core.records.wording import listed
from core.stance.registry import STANCE_MODELS
from core.study.file import Study
from core.study.runs import current_runs
from core.study.sentence_rows import article_names, listed_sentences
from core.system.imports import on_first_use

with on_first_use():
    from core.workflows.comparing import articles as of_articles
    from core.workflows.comparing import sentences as of_sentences
    from core.workflows.comparing import speakers as of_speakers

COMPARED_TASKS = {Task.SENTENCES: "sentences", Task.DOCUMENTS: "articles", Task.STANCE: "speakers"}


@dataclass(frozen=True)
class ComparisonRequest:
    first: str
    second: str
    task: Task | None = None
    """None for the first task that has models of both names."""
    standard: Standard | None = None
    level: Level = Level.COARSE
    seed: int = 0


def compare_models(
    study: Study, request: ComparisonRequest, progress: Progress = silent
) -> ModelComparison:
    first, second, seed = request.first, request.second, request.seed
    match _task(study, request):
        case Task.STANCE:
            return of_speakers.compare_speakers(study, first, second, seed, progress=progress)
        case Task.DOCUMENTS:
            return of_articles.compare_articles(study, first, second, seed, progress=progress)
    standard, level = request.standard, request.level
    return of_sentences.compare_sentences(
        study, first, second, seed, standard, level, progress=progress
    )


def differences(
    study: Study, comparison: ModelComparison
) -> tuple[Sequence[str], list[Sequence[object]]]:
    """Columns, and a row for each item that only one model gets right.

    A sentence that awaits a judgment is left out.
    """
    items = (*comparison.test.only_first_right, *comparison.test.only_second_right)
    columns: Sequence[str]
    names: dict[object, Sequence[object]]
    if comparison.task is Task.STANCE:
        columns = "debate", "speaker", "name"
        names = {(it.cluster, it.id): (it.cluster, it.id, it.name) for it in items}
        keys: list[object] = list(names)
    else:
        keys, ids = [it.id for it in items], [int(it.id) for it in items]
        if comparison.task is Task.DOCUMENTS:
            columns = "id", "title"
            names = {id: (key, title) for id, key, title in article_names(study, ids)}
        else:
            columns = "id", "text"
            names = {id: (it.key, it.text) for id, it in listed_sentences(study, ids, None).items()}
    named = ((names.get(key), it) for key, it in zip(keys, items, strict=True))
    rows: list[Sequence[object]] = [
        (*name, it.gold, it.first, it.second) for name, it in named if name
    ]
    return (*columns, "gold", "first", "second"), rows


def _task(study: Study, request: ComparisonRequest) -> Task:
    typed = [request.first.casefold(), request.second.casefold()]
    if typed[0] == typed[1]:
        raise Refusal(f"Both models are “{request.first}”. Name two different ones.")
    known = {task: _models(study, task) for task in COMPARED_TASKS if request.task in (None, task)}
    for task, names in known.items():
        wanted = map(of_speakers.without_links, typed) if task is Task.STANCE else typed
        if set(wanted) <= {name.casefold() for name in names}:
            return task
    offers = (
        f"Models of {COMPARED_TASKS[task]}: {listed(names, most=30)}."
        for task, names in known.items()
    )
    raise Refusal(
        f"“{request.first}” and “{request.second}” are not two models of one kind. "
        + " ".join(offers)
    )


def _models(study: Study, task: Task) -> list[str]:
    imported = [run.model.name for run in current_runs(study, task) if run.model.is_imported]
    built_in = STANCE_MODELS if task is Task.STANCE else [spec.name for spec in specs(task)]
    return [*imported, *built_in]
