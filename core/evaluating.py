"""Scoring a study's models, and comparing two of them, whatever they are models of."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from core.base.errors import Refusal
from core.base.imports import on_first_use
from core.base.progress import Progress, silent
from core.base.wording import listed
from core.coding.codebook.labels import Level
from core.coding.judgments import Standard
from core.coding.standards.gold import standard_to_score_against
from core.coding.standards.settling import judged_sentences
from core.corpus.documents import DocumentKind, Split
from core.corpus.store.columns import kinds_held
from core.corpus.store.documents import article_types
from core.corpus.units import study_language, unit_of
from core.debates.stance.registry import STANCE_MODELS
from core.debates.store.debates import has_test_debates
from core.models.choosing import has_english_sentences, has_polarity, is_english
from core.models.listing import imported_runs, units
from core.models.registry import specs
from core.models.runs import READ_BY_EVALUATIONS, Task
from core.models.scoring.comparisons import ModelComparison, ModelLabels, Verdicts, compare
from core.models.scoring.evaluation_tables import PAPER_VARIANTS
from core.models.scoring.evaluations import Evaluation, Splitting
from core.models.scoring.scorer import Gold, Key, article_gold, sentence_gold
from core.models.settings import Settings
from core.models.store.evaluations import store_evaluation
from core.models.store.evaluations import stored_evaluations as stored_evaluations
from core.models.store.sentence_rows import article_names, listed_sentences
from core.models.store.staleness import current_marks
from core.study.file import Study
from core.text.languages import language_name

with on_first_use():
    from core.debates import predicting as stance
    from core.debates import scoring as speakers
    from core.models.scoring import articles, sentences, words


COMPARED_TASKS = (Task.SENTENCES, Task.DOCUMENTS, Task.STANCE)


@dataclass(frozen=True)
class EvaluationRequest:
    task: Task
    split: Splitting | None = None
    """By default, debates are scored in folds, and articles on their fixed split, if any."""
    settings: Settings = field(default_factory=Settings)
    lexicon: Path | None = None
    with_variants: bool = True
    """Whether to score the paper's models of sentences and polarity, which are slow to train."""


def evaluate(study: Study, request: EvaluationRequest, progress: Progress = silent) -> Evaluation:
    if not _has_a_model(study, request.task):
        held = f"{unit_of(study).noun}s in {language_name(study_language(study))}"
        made_for = "articles" if request.task is Task.DOCUMENTS else "sentences"
        raise Refusal(f"This task's models are for English {made_for}, and the study has {held}.")
    marks_at_start = current_marks(study, READ_BY_EVALUATIONS[request.task])
    evaluation = _score(study, request, progress)
    store_evaluation(study, evaluation, marks_at_start)
    return evaluation


def evaluate_each(
    study: Study, requests: Sequence[EvaluationRequest], progress: Progress = silent
) -> dict[Task, str]:
    """Evaluate each task that can be, and say why any other can't."""
    refusals = {}
    for request in requests:
        try:
            evaluate(study, request, progress)
        except Refusal as refusal:
            refusals[request.task] = refusal.message
    return refusals


def has_fixed_split(study: Study, task: Task) -> bool:
    """Whether the task can be scored on a test part that came with the corpus, besides in folds."""
    if task is Task.STANCE:
        return has_test_debates(study)
    return task is Task.DOCUMENTS and bool(article_types(study, Split.TEST))


def applicable_tasks(study: Study) -> set[Task]:
    """The tasks that the study's documents, question and language allow."""
    kinds = kinds_held(study)
    applies = {
        Task.SENTENCES: True,
        Task.STANCE: DocumentKind.SPEECH in kinds,
        Task.DOCUMENTS: bool(article_types(study)),
        Task.POLARITY: has_polarity(study),
        Task.WORDS: has_polarity(study),
    }
    return {task for task, does in applies.items() if does and _has_a_model(study, task)}


def _has_a_model(study: Study, task: Task) -> bool:
    """Whether any model of the task suits the study's language and unit."""
    if task is Task.DOCUMENTS:
        return is_english(study) or bool(imported_runs(study, task))
    return task in (Task.SENTENCES, Task.STANCE) or has_english_sentences(study)


def _score(study: Study, request: EvaluationRequest, progress: Progress) -> Evaluation:
    settings = request.settings
    but = [] if request.with_variants else list(PAPER_VARIANTS.get(request.task, ()))
    match request.task:
        case Task.STANCE:
            split = request.split or Splitting.FOLDS
            return stance.evaluate_stance(study, split=split, seed=settings.seed, progress=progress)
        case Task.DOCUMENTS:
            use_folds = request.split is Splitting.FOLDS
            return articles.evaluate_documents(
                study, settings, use_folds=use_folds, progress=progress
            )
        case Task.SENTENCES:
            return sentences.evaluate_sentences(study, settings, but=but, progress=progress)
        case Task.WORDS:
            return words.evaluate_words(study, settings, lexicon=request.lexicon, progress=progress)
        case Task.POLARITY:
            return sentences.evaluate_polarity(study, settings, but=but, progress=progress)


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
    """The paired test of two models. A built-in one need not have run, and nothing is stored."""

    def compared(
        item: str, gold: Gold[Key], labels_of: Callable[[str], ModelLabels[Key]]
    ) -> ModelComparison:
        if not gold.labels:
            remedy = " Label a block, or merge judgments." if gold.standard else ""
            raise Refusal(f"There is no {item} to compare the models on.{remedy}")
        first, second = labels_of(request.first), labels_of(request.second)
        if comparison := compare(gold, first, second, request.seed):
            return comparison
        raise Refusal(f"No {item} is predicted by both {first.model.name} and {second.model.name}.")

    match _task(study, request):
        case Task.STANCE:
            return compared(
                "speaker with a vote",
                speakers.speaker_gold(study),
                lambda name: speakers.speaker_labels(study, name, progress),
            )
        case Task.DOCUMENTS:
            split = articles.split_to_compare_on(study)
            comparison = compared(
                "article with a type",
                article_gold(study, article_types(study)),
                lambda name: articles.article_labels(study, name, split, request.seed, progress),
            )
            are_imported = comparison.first.is_imported and comparison.second.is_imported
            return comparison if are_imported else replace(comparison, split=split)
    judged = judged_sentences(study)
    standard = request.standard or standard_to_score_against(judged)
    return compared(
        f"{unit_of(study).noun} of {standard.full_name} at the {request.level} level",
        sentence_gold(study, judged, standard, request.level),
        lambda name: sentences.sentence_labels(study, name, progress),
    )


def differences(
    study: Study, comparison: ModelComparison
) -> tuple[Sequence[str], list[Sequence[object]]]:
    """Columns, and a row for each item that only one model gets right.

    A sentence that awaits a judgment is left out.
    """
    items = {**comparison.only_first_right, **comparison.only_second_right}
    columns: Sequence[str]
    names: Mapping[Any, Sequence[object]]
    match comparison.task:
        case Task.STANCE:
            columns, everyone = ("debate", "speaker", "name"), speakers.speaker_predictions(study)
            names = {(it.debate, it.speaker): (it.debate, it.speaker, it.name) for it in everyone}
        case Task.DOCUMENTS:
            columns = "id", "title"
            names = {id: (key, title) for id, key, title in article_names(study, list(items))}
        case _:
            columns, found = ("id", "text"), listed_sentences(study, list(items), None)
            names = {id: (it.key, it.text) for id, it in found.items()}
    return (*columns, *Verdicts._fields), [
        (*names[key], *verdicts) for key, verdicts in items.items() if key in names
    ]


def _task(study: Study, request: ComparisonRequest) -> Task:
    typed = [request.first.casefold(), request.second.casefold()]
    if typed[0] == typed[1]:
        raise Refusal(f"Both models are “{request.first}”. Name two different ones.")
    known = {task: _models(study, task) for task in COMPARED_TASKS if request.task in (None, task)}
    for task, names in known.items():
        wanted = map(speakers.without_links, typed) if task is Task.STANCE else typed
        if set(wanted) <= {name.casefold() for name in names}:
            return task
    offers = (
        f"Models of {units(study)[task]}: {listed(names, most=30)}."
        for task, names in known.items()
    )
    raise Refusal(
        f"“{request.first}” and “{request.second}” are not two models of one kind. "
        + " ".join(offers)
    )


def _models(study: Study, task: Task) -> list[str]:
    imported = [run.model.name for run in imported_runs(study, task)]
    built_in = STANCE_MODELS if task is Task.STANCE else [spec.name for spec in specs(task)]
    return [*imported, *built_in]
