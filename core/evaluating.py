"""Scoring a study's models, and comparing two of them, whatever they are models of."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from core.base.errors import Refusal
from core.base.imports import on_first_use
from core.base.progress import Progress, silent
from core.base.wording import listed
from core.coding.codebook.labels import Level
from core.coding.judgments import Standard
from core.coding.store.codebook import load_codebook
from core.corpus.documents import DocumentKind
from core.corpus.store.columns import kinds_held
from core.debates.graph import Splitting
from core.debates.stance.registry import STANCE_MODELS
from core.models.registry import polarity_labels, specs
from core.models.runs import Task
from core.models.scoring.evaluations import Evaluation, StoredEvaluation
from core.models.settings import Settings
from core.models.store import runs
from core.models.store.runs import current_runs
from core.models.store.sentence_rows import article_names, listed_sentences
from core.study.file import Study

with on_first_use():
    from core.debates import predicting as stance
    from core.debates import scoring
    from core.models.scoring import articles, comparisons, sentences, words


COMPARED_TASKS = {Task.SENTENCES: "sentences", Task.DOCUMENTS: "articles", Task.STANCE: "speakers"}


@dataclass(frozen=True)
class EvaluationRequest:
    task: Task
    split: Splitting | None = None
    """By default, debates are scored in folds, and articles on their own split if they have one."""
    settings: Settings = field(default_factory=Settings)
    lexicon: Path | None = None


def evaluate(study: Study, request: EvaluationRequest, progress: Progress = silent) -> Evaluation:
    inputs_at_start = runs.evaluation_inputs(study, request.task)
    evaluation = _score(study, request, progress)
    runs.store_evaluation(study, evaluation, inputs_at_start)
    return evaluation


def stored_evaluations(study: Study) -> list[StoredEvaluation]:
    return runs.load_evaluations(study)


def applicable_tasks(study: Study) -> set[Task]:
    """The tasks that the study's documents and codebook allow."""
    kinds, codebook = kinds_held(study), load_codebook(study)
    has_polarity = len(polarity_labels(codebook)) > 1
    applies = {
        Task.SENTENCES: True,
        Task.STANCE: DocumentKind.SPEECH in kinds,
        Task.DOCUMENTS: DocumentKind.ARTICLE in kinds,
        Task.POLARITY: has_polarity,
        Task.WORDS: has_polarity,
    }
    return {task for task, does in applies.items() if does}


def _score(study: Study, request: EvaluationRequest, progress: Progress) -> Evaluation:
    settings = request.settings
    if request.task is Task.STANCE:
        split = request.split or Splitting.FOLDS
        return stance.evaluate_stance(study, split=split, seed=settings.seed, progress=progress)

    match request.task:
        case Task.DOCUMENTS:
            use_folds = request.split is Splitting.FOLDS
            return articles.evaluate_documents(
                study, settings, use_folds=use_folds, progress=progress
            )
        case Task.SENTENCES:
            return sentences.evaluate_sentences(study, settings, progress=progress)
        case Task.WORDS:
            return words.evaluate_words(study, settings, lexicon=request.lexicon, progress=progress)
        case Task.POLARITY:
            return sentences.evaluate_polarity(study, settings, progress=progress)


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
) -> "comparisons.ModelComparison":
    first, second, seed = request.first, request.second, request.seed
    match _task(study, request):
        case Task.STANCE:
            return scoring.compare_speakers(study, first, second, seed, progress=progress)
        case Task.DOCUMENTS:
            return articles.compare_articles(study, first, second, seed, progress=progress)
    standard, level = request.standard, request.level
    return sentences.compare_sentences(
        study, first, second, seed, standard, level, progress=progress
    )


def differences(
    study: Study, comparison: "comparisons.ModelComparison"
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
        wanted = map(scoring.without_links, typed) if task is Task.STANCE else typed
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
