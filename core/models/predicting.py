"""Running the sentence models, going on with a slow one, and explaining a prediction."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from core.base.errors import MissingData
from core.base.imports import on_first_use
from core.base.progress import Progress, silent
from core.coding.store.codebook import load_question
from core.corpus.store.documents import sentence_texts
from core.corpus.store.traits import foreign_sentences
from core.models.choosing import BEST, spec_to_retrain, usual_spec
from core.models.listing import named_run, run_progress, unfinished_run
from core.models.predictions import Explanation, OpinionRun
from core.models.registry import find_spec, opinion_labels, sentence_spec
from core.models.runs import COMPARED_WITH, MAIN_MODEL, ModelChoice, Run, Task
from core.models.settings import DEFAULTS, RunConfig, Settings
from core.models.store import predictions
from core.models.store.learned import add_learned, entries_for, load_learned
from core.models.store.predictions import (
    chosen_run,
    predicted_articles,
    predicted_labels,
    rationale_of,
)
from core.models.store.runs import NewRuns, count_predicted, current_run, mark_complete, new_runs
from core.study.file import Study

with on_first_use():
    from core.models import contract, fitting, study_data
    from core.models.chat import prompt
    from core.models.store import replies

ARTICLE_COLUMNS = ("id", "title", "source", "date", "type", "predicted", "confidence")

PREDICTED_AT_ONCE = 512
_PREDICTED_TO = "(predicted to)"
"""Among what a slow run has learned: where to look for the sentences that are left."""


def predict_opinion(
    study: Study,
    model: str | None = None,
    settings: Settings = DEFAULTS,
    *,
    progress: Progress = silent,
) -> OpinionRun:
    """Label every sentence and article, and learn the lexicon. `model` may be `BEST`."""
    with new_runs(study) as runs:
        return add_opinion(study, runs, model, settings, progress)


def add_opinion(
    study: Study, runs: NewRuns, model: str | None, settings: Settings, progress: Progress
) -> OpinionRun:
    """Like `predict_opinion`, but within a group of runs that become current together."""
    question = load_question(study)
    spec = sentence_spec(model, question) if model and model != BEST else usual_spec(study)
    progress("Loading the models", 0, 0)
    data = study_data.StudyTrainingData(study, settings, progress)
    spec, why = fitting.best_model(data) if model == BEST else (spec, ())
    done = fitting.run_model(data, spec, runs)
    return replace(done, notes=(*why, *done.notes))


def retrain(
    study: Study,
    model: str | None = None,
    before: Run | None = None,
    *,
    progress: Progress = silent,
) -> OpinionRun:
    """Run a model that learns from labels, this one if it does, under the last run's settings."""
    progress("Loading the models", 0, 0)

    with new_runs(study) as runs:
        data = study_data.StudyTrainingData.as_last_run(study, progress)
        return fitting.run_model(data, spec_to_retrain(study, model), runs, before)


def compare_classifiers(
    study: Study, ids: Sequence[int], *, progress: Progress = silent
) -> dict[str, str]:
    """Store what every classifier says of these sentences, and return what any of them lacks."""
    progress("Loading the models", 0, 0)

    results = fitting.run_all_on_sentences(
        study_data.StudyTrainingData.as_last_run(study, progress), ids
    )
    return {result.spec.name: result.lack for result in results if result.lack}


def article_rows(study: Study, model: str | None = None) -> Iterator[Sequence[object]]:
    return map(tuple, predicted_articles(study, named_run(study, Task.DOCUMENTS, model)))


def predict_more(study: Study, first: Sequence[int] = ()) -> list[int]:
    """Predict a few seconds' worth of sentences, these before others, and return their ids.

    With none left, the run becomes a whole one.
    """
    if not (run := unfinished_run(study)):
        return []
    last = RunConfig.of(run).last_sentence
    only_english = not sentence_spec(run.model.name, load_question(study)).reads_any_language
    uncovered = partial(
        predictions.uncovered_sentences,
        study,
        run,
        last,
        PREDICTED_AT_ONCE,
        only_english=only_english,
    )
    place = load_learned(study, run.id, [_PREDICTED_TO]).get(_PREDICTED_TO, 0)
    if ids := uncovered(first):
        _add(study, run, ids, place)
    elif ids := uncovered(after=place) or uncovered():
        _add(study, run, ids, ids[-1])
    else:
        _complete(study, run)
    return ids


def predict_rest(study: Study, so_far: OpinionRun, progress: Progress = silent) -> OpinionRun:
    """Finish the run, and count what it did in all."""
    if not (run := unfinished_run(study)):
        return so_far
    while state := run_progress(study):
        progress(f"Predicting with {state.model}", state.predicted, state.sentences)
        predict_more(study)
    counts = predictions.label_counts(study, run)
    opinions = opinion_labels(load_question(study))
    articles = current_run(study, Task.DOCUMENTS)
    return replace(
        so_far,
        sentences=counts.total(),
        opinions=sum(counts[label] for label in opinions) if opinions else None,
        articles=count_predicted(study, articles) if articles else 0,
        changed=predictions.count_changed(study, run),
    )


def _add(study: Study, run: Run, ids: Sequence[int], place: int) -> None:
    question, learned = load_question(study), partial(load_learned, study, run.id)
    classifier = sentence_spec(run.model.name, question).load()
    found = classifier.predict_later(
        learned, lambda it: study_data.stored_vectors(study, it, ids, silent)
    )
    # A run keeps the names that the labels had when it began.
    as_stored = {question.current(each): each for each in run.classes}
    if question.is_multiple and any(now != then for now, then in as_stored.items()):
        raise MissingData(
            "The labels have changed since these predictions began. Retrain to go on."
        )
    decided = contract.decide(question, [question.current(each) for each in run.classes], found)
    predicted = {
        id: replace(it, label=as_stored.get(it.label, it.label))
        for id, it in zip(ids, decided, strict=True)
    }

    with study.transaction():  # another window or a command may have gone on, or begun anew
        if (latest := unfinished_run(study)) and latest.id == run.id:
            other = learned([COMPARED_WITH]).get(COMPARED_WITH)
            before = current_run(study, Task.SENTENCES, other) if other else None
            left = predictions.uncovered_sentences(study, run, ids[-1], len(ids), ids)
            predictions.add_predictions(study, run.id, {id: predicted[id] for id in left}, before)
            add_learned(study, run.id, {_PREDICTED_TO: place})


def _complete(study: Study, run: Run) -> None:

    with new_runs(study) as runs:
        fitting.predict_articles(
            study_data.StudyTrainingData.as_last_run(study, silent), runs, run.id
        )
    mark_complete(study, run.id)


def explain_sentence(
    study: Study, sentence_id: int, model: ModelChoice = MAIN_MODEL
) -> Explanation:
    """Explain a prediction. This imports the model's code, so call it in the background."""
    run = chosen_run(study, model)
    rationale = rationale_of(study, run, sentence_id) if run else ""
    if rationale or model.of_articles:
        return Explanation(rationale=rationale)
    label = predicted_labels(study, run, [sentence_id]).get(sentence_id) if run else None
    if run and run.model.is_chat and (asked := replies.why_unanswered(study, run, sentence_id)):
        failure, reply = asked
        said = f"It replied {prompt.quoted_reply(reply)}" * bool(reply)
        gave = f"{run.model.name} gave no {'reason' if label else 'answer'}."
        return Explanation(note=" ".join(filter(None, [gave, failure, said])))
    if not run or not label:
        spec = find_spec(run.model.task, run.model.name) if run else None
        if run and spec and not spec.reads_any_language and sentence_id in foreign_sentences(study):
            return Explanation(note=f"{run.model.name} is for English, and this document is not.")
        return Explanation(note=f"This {load_question(study).noun} has no prediction yet.")
    name = run.model.name
    if run.model.is_imported:
        return Explanation(note=f"{name} has no explanation: only its predictions were imported.")
    unexplained = Explanation(note=f"{name} has no explanation for its predictions.")
    spec = find_spec(run.model.task, name)
    if not spec or not run.settings:  # the run kept nothing to explain from
        return unexplained

    [text] = sentence_texts(study, sentence_id, sentence_id)
    sentence = contract.PredictedSentence(
        sentence_id,
        text,
        label,
        name,
        load_question(study),
        RunConfig.of(run).settings,
        partial(load_learned, study, run.id),
        partial(entries_for, study),
    )
    return spec.load().explain(sentence) or unexplained
