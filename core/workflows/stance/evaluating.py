"""Scoring the stance models on a study's debates."""

from dataclasses import replace

from core.records.evaluations import Evaluation, Subject, training_remark
from core.records.graph import Splitting
from core.records.progress import Progress, silent
from core.stance.registry import LINKED
from core.study.debates import all_debates
from core.study.file import Study
from core.study.graphs import text_pulls
from core.workflows.stance.finding import stance_runs
from core.workflows.stance.languages import in_main_language
from core.workflows.stance.predicting import SEED
from core.workflows.stance.settings import bill_words


def evaluate_stance(
    study: Study, split: Splitting = Splitting.FOLDS, seed: int = SEED, progress: Progress = silent
) -> Evaluation:
    """Train and score every stance model.

    It reads imported scores, but no scenario or correction.
    """
    progress("Reading the debates", 0, 0)
    from core.stance.evaluation import evaluate

    imported = {run.model.name: run.model for run in stance_runs(study) if run.model.is_imported}
    recorded = all_debates(study)
    readable = {each.debate.key for each in in_main_language(study, recorded)}
    evaluation = evaluate(
        recorded,
        split,
        bill_words=bill_words(study),
        seed=seed,
        progress=progress,
        imported={name: text_pulls(study, name) for name in sorted(imported)},
        unreadable={each.debate.key for each in recorded} - readable,
    )
    measurements = (
        replace(each, remarks=(*each.remarks, training_remark(model)))
        if each.subject is Subject.MODEL and (model := imported.get(each.name.removesuffix(LINKED)))
        else each
        for each in evaluation.measurements
    )
    return replace(evaluation, measurements=tuple(measurements))
