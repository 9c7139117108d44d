"""Scoring the stance models on a study's debates."""

from core.records.graph import Splitting
from core.records.progress import Progress, silent
from core.records.results import Evaluation
from core.study.debates import all_debates
from core.study.file import Study
from core.workflows.stance.predicting import SEED
from core.workflows.stance.settings import bill_words


def evaluate_stance(
    study: Study, split: Splitting = Splitting.FOLDS, seed: int = SEED, progress: Progress = silent
) -> Evaluation:
    """Trains afresh, and reads no stored prediction, scenario or correction."""
    progress("Reading the debates", 0, 0)
    from core.stance.evaluation import evaluate

    return evaluate(
        all_debates(study), split, bill_words=bill_words(study), seed=seed, progress=progress
    )
