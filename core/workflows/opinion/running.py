"""One run of a sentence model over a whole study, with the lexicon and the articles."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial

from core.opinion.models.contract import Classifier, check_needs, classify, decide, fit
from core.opinion.models.registry import ModelSpec
from core.records.errors import MissingData
from core.records.labels import Level
from core.records.models import Run, Task
from core.records.opinions import OpinionRun, Prediction, ScoreChange
from core.records.progress import tracked
from core.records.wording import counted
from core.reporting.evaluations.rows import remark_in_words
from core.study import learned, predictions, training
from core.study.file import Study
from core.study.lexicon import add_lexicon
from core.study.runs import NewRuns, current_run
from core.study.traits import foreign_languages
from core.study.vectors import sentences_with_vectors
from core.workflows.opinion.articles import opinion_labels, predict_articles
from core.workflows.opinion.continuing import COMPARED_WITH
from core.workflows.opinion.seen import scorable_labels, unseen_by
from core.workflows.opinion.standards import golds
from core.workflows.opinion.stretches import MeasuredStretch, StudyStretch
from core.workflows.opinion.training_data import LEXICON, StudyTrainingData

FIRST_FEW = 200
"""Review opens on these where nothing is judged."""


def run_model(
    data: StudyTrainingData, spec: ModelSpec, runs: NewRuns, before: Run | None = None
) -> OpinionRun:
    """Run a model and make it the main one. Changes count from `before`, or the last main run."""
    study, codebook = data.study, data.codebook
    try:
        check_needs(spec, data)  # before the corpus is read
        cues_run = _read_corpus(data, runs)
        classifier = fit(spec, data)
    except MissingData as lack:
        message = f"{spec.name} can't be trained on {study.path}. {lack.message}"
        raise MissingData(message, lack.hint) from None

    before = before or current_run(study, Task.SENTENCES)
    only = _at_first(data, classifier)
    is_partial = only is not None and len(only) + len(data.foreign) < data.config.sentences
    run_id = runs.start(
        spec.model,
        data.config.as_json(),
        classes=classifier.classes,
        as_main=True,
        is_partial=is_partial,
    )
    learned.add_learned(study, run_id, classifier.learned())
    if is_partial and before and before.model != spec.model:
        learned.add_learned(study, run_id, {COMPARED_WITH: before.model.name})
    held_out = data.readable(spec, classify(classifier, codebook, data.sentences()))
    counts: Counter[str] = Counter()
    changed = 0
    for stretch in _predict_stretches(data, classifier, cues_run, only):
        predicted = data.readable(spec, stretch)
        predicted |= {id: held_out[id] for id in predicted.keys() & held_out.keys()}
        changed += predictions.add_predictions(study, run_id, predicted, before)
        counts.update(each.label for each in predicted.values())
    articles, article_notes = predict_articles(data, runs, None if is_partial else run_id)

    opinions = opinion_labels(codebook)
    scored = {id: held_out[id].label for id in unseen_by(study, spec.model, held_out)}
    earlier = scorable_labels(study, before, scored) if before else {}
    unread = 0 if spec.reads_any_language else len(data.foreign)
    return OpinionRun(
        model=spec.name,
        sentences=counts.total(),
        opinions=sum(counts[label] for label in opinions) if opinions else None,
        articles=articles,
        words=len(data.lexicon().entries),
        learned_from=classifier.learned_from,
        changed=changed,
        scores=tuple(_score_changes(data, earlier, scored)),
        notes=(
            *map(remark_in_words, classifier.remarks),
            *article_notes,
            *_language_notes(study, spec, unread),
        ),
        not_english=unread,
    )


def _language_notes(study: Study, spec: ModelSpec, unread: int) -> Iterator[str]:
    if unread:
        documents = counted(foreign_languages(study).total(), "document")
        yield (
            f"{spec.name} is for English, so it left {counted(unread, 'sentence')} in {documents} "
            "in other languages unpredicted."
        )


def _read_corpus(data: StudyTrainingData, runs: NewRuns) -> int:
    """Return the run that holds the cues and the lexicon: a new one if the corpus has changed."""
    if run := data.reusable(LEXICON):
        return run.id
    run_id = runs.start(LEXICON, data.config.as_json())
    lexicon = data.learn_lexicon(partial(learned.add_cues, data.study, run_id))
    add_lexicon(data.study, run_id, lexicon.entries)
    return run_id


def _at_first(data: StudyTrainingData, classifier: Classifier) -> set[int] | None:
    """For a slow model: the labelled sentences, those that it has read before, and the first few.

    None for a model that covers any study at once.
    """
    if not (embedder := classifier.embedder()):
        return None
    study = data.study
    read = sentences_with_vectors(study, embedder.edition)
    return {*data.folds, *read, *training.first_sentence_ids(study, FIRST_FEW)} - data.foreign


def _predict_stretches(
    data: StudyTrainingData, classifier: Classifier, cues_run: int, only: set[int] | None
) -> Iterator[dict[int, Prediction]]:
    study = data.study
    stretches = learned.measured_stretches(study, cues_run)
    for first, last in tracked(stretches, "Predicting sentences", data.progress):
        ids = training.sentence_ids(study, first, last)
        if only is None:
            stretch: StudyStretch = MeasuredStretch(study, ids, data.progress, cues_run, first)
        else:
            stretch = StudyStretch(study, [id for id in ids if id in only], data.progress)
        if stretch.ids:
            predicted = decide(
                data.codebook, classifier.classes, classifier.predict_stretch(stretch)
            )
            yield dict(zip(stretch.ids, predicted, strict=True))


def _score_changes(
    data: StudyTrainingData, before: Mapping[int, str], after: Mapping[int, str]
) -> Iterator[ScoreChange]:
    """Macro-F1 on each standard. The earlier one is given only if it is on the same sentences."""
    for gold in golds(data, Level.COARSE):
        if new := gold.score(after):
            old = gold.score(before)
            earlier = old.macro_f1.value if old and old.count == new.count else None
            yield ScoreChange(gold.standard, new.count, earlier, new.macro_f1.value)
