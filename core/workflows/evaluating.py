"""Scoring the models on a study. The models are imported only by the task that needs them."""

from dataclasses import dataclass, field
from pathlib import Path

from core.opinion.settings import Settings
from core.records.documents import DocumentKind
from core.records.evaluations import (
    Evaluation,
    StoredEvaluation,
)
from core.records.graph import Splitting
from core.records.models import Task
from core.records.progress import Progress, silent
from core.study import evaluations
from core.study.codebook import load_codebook
from core.study.columns import kinds_held
from core.study.file import Study


@dataclass(frozen=True)
class EvaluationRequest:
    task: Task
    split: Splitting | None = None
    """By default, debates are scored in folds, and articles on their own split if they have one."""
    settings: Settings = field(default_factory=Settings)
    lexicon: Path | None = None


def evaluate(study: Study, request: EvaluationRequest, progress: Progress = silent) -> Evaluation:
    inputs_at_start = evaluations.evaluation_inputs(study, request.task)
    evaluation = _score(study, request, progress)
    evaluations.store_evaluation(study, evaluation, inputs_at_start)
    return evaluation


def stored_evaluations(study: Study) -> list[StoredEvaluation]:
    return evaluations.load_evaluations(study)


def applicable_tasks(study: Study) -> set[Task]:
    """The tasks that the study's documents and codebook allow."""
    from core.opinion.models.registry import polarity_labels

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
        from core.workflows.stance.evaluating import evaluate_stance

        split = request.split or Splitting.FOLDS
        return evaluate_stance(study, split=split, seed=settings.seed, progress=progress)

    from core.workflows.opinion import evaluating as opinion

    match request.task:
        case Task.DOCUMENTS:
            use_folds = request.split is Splitting.FOLDS
            return opinion.evaluate_documents(
                study, settings, use_folds=use_folds, progress=progress
            )
        case Task.SENTENCES:
            return opinion.evaluate_sentences(study, settings, progress=progress)
        case Task.WORDS:
            return opinion.evaluate_words(
                study, settings, lexicon=request.lexicon, progress=progress
            )
        case Task.POLARITY:
            return opinion.evaluate_polarity(study, settings, progress=progress)
