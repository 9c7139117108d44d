"""Scoring the models on a study. The models are imported only by the task that needs them."""

from dataclasses import dataclass, field
from pathlib import Path

from core.opinion.settings import Settings
from core.records.graph import Splitting
from core.records.progress import Progress, silent
from core.records.results import Evaluation, StoredEvaluation, Task
from core.study import evaluations
from core.study.file import Study


@dataclass(frozen=True)
class Trial:
    task: Task
    split: Splitting | None = None
    """By default, debates are scored in folds, and articles on their own split if they have one."""
    settings: Settings = field(default_factory=Settings)
    lexicon: Path | None = None


def evaluate(study: Study, trial: Trial, progress: Progress = silent) -> Evaluation:
    inputs_at_start = evaluations.inputs_of(study, trial.task)
    evaluation = _score(study, trial, progress)
    evaluations.store_evaluation(study, evaluation, inputs_at_start)
    return evaluation


def stored_evaluations(study: Study) -> list[StoredEvaluation]:
    return evaluations.load_evaluations(study)


def _score(study: Study, trial: Trial, progress: Progress) -> Evaluation:
    settings = trial.settings
    if trial.task is Task.STANCE:
        from core.workflows.stance.evaluating import evaluate_stance

        split = trial.split or Splitting.FOLDS
        return evaluate_stance(study, split=split, seed=settings.seed, progress=progress)

    from core.workflows.opinion import evaluating as opinion

    match trial.task:
        case Task.DOCUMENTS:
            use_folds = trial.split is Splitting.FOLDS
            return opinion.evaluate_documents(
                study, settings, use_folds=use_folds, progress=progress
            )
        case Task.SENTENCES:
            return opinion.evaluate_sentences(study, settings, progress=progress)
        case Task.WORDS:
            return opinion.evaluate_words(study, settings, lexicon=trial.lexicon, progress=progress)
        case Task.POLARITY:
            return opinion.evaluate_polarity(study, settings, progress=progress)
