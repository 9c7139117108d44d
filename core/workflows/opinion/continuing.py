"""Going on with a slow model's run, which at first covers only some sentences. Light to import."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from core.opinion.models.registry import sentence_spec
from core.records.models import Run, Task
from core.records.opinions import OpinionRun
from core.records.progress import Progress, silent
from core.study import predictions
from core.study.codebook import load_codebook
from core.study.file import Study
from core.study.learned import load_learned
from core.study.runs import current_run, mark_complete, new_runs
from core.workflows.opinion.latest_run import run_progress, unfinished_run
from core.workflows.opinion.run_config import RunConfig

PREDICTED_AT_ONCE = 512
COMPARED_WITH = "(compared with)"
"""Among what a run has learned: the model whose labels its changes are counted from."""


def predict_more(study: Study, first: Sequence[int] = ()) -> list[int]:
    """Predict a few seconds' worth of sentences, these before others, and return their ids.

    With none left, the run becomes a whole one.
    """
    if not (run := unfinished_run(study)):
        return []
    last = RunConfig.from_json(run.settings).last_sentence
    uncovered = partial(predictions.uncovered_sentences, study, run, last, PREDICTED_AT_ONCE)
    if ids := uncovered(first) or uncovered():
        _add(study, run, ids)
    else:
        _complete(study, run)
    return ids


def predict_rest(study: Study, so_far: OpinionRun, progress: Progress = silent) -> OpinionRun:
    """Finish the run, and count what it did in all."""
    from core.workflows.opinion.articles import opinion_labels

    if not (run := unfinished_run(study)):
        return so_far
    while state := run_progress(study):
        progress(f"Predicting with {state.model}", state.predicted, state.sentences)
        predict_more(study)
    counts = predictions.label_counts(study, run)
    opinions = opinion_labels(load_codebook(study))
    articles = current_run(study, Task.DOCUMENTS)
    return replace(
        so_far,
        sentences=counts.total(),
        opinions=sum(counts[label] for label in opinions) if opinions else None,
        articles=predictions.count_article_predictions(study, articles.id) if articles else 0,
        changed=predictions.count_changed(study, run),
    )


def _add(study: Study, run: Run, ids: Sequence[int]) -> None:
    from core.opinion.models.contract import decide
    from core.workflows.opinion.stretches import StudyStretch

    codebook, learned = load_codebook(study), partial(load_learned, study, run.id)
    classifier = sentence_spec(run.model.name, codebook).load()
    found = classifier.predict_later(learned, StudyStretch(study, ids, silent))
    # A run keeps the names that the labels had when it began.
    as_stored = {codebook.current(each): each for each in run.classes}
    decided = decide(codebook, [codebook.current(each) for each in run.classes], found)
    predicted = {
        id: replace(it, label=as_stored[it.label]) for id, it in zip(ids, decided, strict=True)
    }

    with study.transaction():  # another window or a command may have gone on, or begun anew
        if (latest := unfinished_run(study)) and latest.id == run.id:
            other = learned([COMPARED_WITH]).get(COMPARED_WITH)
            before = current_run(study, Task.SENTENCES, other) if other else None
            left = predictions.uncovered_sentences(study, run, ids[-1], len(ids), ids)
            predictions.add_predictions(study, run.id, {id: predicted[id] for id in left}, before)


def _complete(study: Study, run: Run) -> None:
    from core.workflows.opinion.articles import predict_articles
    from core.workflows.opinion.training_data import StudyTrainingData

    with new_runs(study) as runs:
        predict_articles(StudyTrainingData.as_last_run(study, silent), runs, run.id)
    mark_complete(study, run.id)
