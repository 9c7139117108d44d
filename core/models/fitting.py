"""Fitting built-in models to a study, and storing what they predict. It is slow to import.

One model runs over every sentence and article, or all models over a few sentences.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from core.base.errors import MissingData
from core.base.progress import tracked
from core.base.wording import counted, listed
from core.coding.codebook.labels import Coarse, Level
from core.corpus.store import traits
from core.corpus.store.documents import (
    article_ids,
    document_texts,
    first_sentence_ids,
    sentence_ids_between,
)
from core.corpus.store.traits import foreign_languages
from core.corpus.units import Unit, unit_of
from core.models.choosing import compared_specs, contenders, usual_spec
from core.models.contract import Classifier, check_needs, classify, decide, fit
from core.models.listing import cautions
from core.models.opinion.articles import (
    ArticlePredictor,
    CountedArticles,
    article_prediction,
    sample_by_type,
)
from core.models.predictions import OpinionRun, Prediction, article_class
from core.models.registry import ModelSpec, default_spec, opinion_labels
from core.models.runs import COMPARED_WITH, READ_BY_MODELS, Purpose, Run, Task
from core.models.scanning import unpacked
from core.models.scoring.evaluation_tables import remark_in_words
from core.models.scoring.scorer import scorable_labels, unseen_by
from core.models.store import learned, predictions
from core.models.store.learned import add_learned, add_lexicon, sentences_with_vectors
from core.models.store.predictions import add_predictions, covered_sentences
from core.models.store.runs import (
    NewRuns,
    count_predicted,
    current_run,
    current_runs,
    discard_run,
    new_runs,
)
from core.models.study_data import LEXICON, StudyTrainingData, load_tagged
from core.models.training_data import TaggedSentence
from core.study.file import Study

FIRST_FEW = 200
"""Review opens on these where nothing is judged."""

FEWEST_TO_SCORE = 30
"""With fewer, the scores would say less than what is known of the models from other data."""

_BATCH = 200
_FEWEST_OF_A_CLASS = 10
_BY_SENTENCES = "Too few articles have a type, so each is called what most of its sentences are."


def best_model(data: StudyTrainingData) -> tuple[ModelSpec, Sequence[str]]:
    """The usual model or an encoder, whichever scores best when held out, and notes that say why.

    The winner of a close contest may owe its place to chance, so its score is a little too high.
    """
    study, usual = data.study, usual_spec(data.study)
    if not (encoders := [spec for spec in contenders(study) if spec.is_here]):
        return usual, ()
    data.progress("Comparing the models", 0, 0)
    gold = max(data.golds(Level.COARSE).values(), key=lambda it: len(it.labels))
    said, lacks = {}, []
    for spec in (*encoders, usual):
        try:
            _, found = data.shared(_tried, spec)
        except MissingData as lack:
            lacks.append(lack.message)
        else:
            said[spec] = {id: found[id].label for id in unseen_by(study, spec.model, found)}

    shared = [id for id in gold.labels if all(id in labels for labels in said.values())]
    if len(said) < 2 or len(shared) < FEWEST_TO_SCORE:
        return next(iter(said), usual), lacks if said else ()
    scores = {it: gold.headline({id: said[it][id] for id in shared}) or 0 for it in said}
    best, *others = sorted(scores, key=lambda it: -scores[it])
    judged = counted(len(shared), f"judged {data.question.noun}")
    rivals = listed(f"{scores[it]:.2f} for {it.name}" for it in others)
    figures = f"macro-F1 {scores[best]:.2f}, against {rivals}"
    return best, [f"{best.name} did best on {judged}, held out: {figures}.", *lacks]


def _tried(
    data: StudyTrainingData, spec: ModelSpec, sentences: Sequence[TaggedSentence] | None = None
) -> tuple[Classifier, dict[int, Prediction]]:
    """The fitted model, and what it says of these sentences or else of the labelled ones."""
    classifier = fit(spec, data)
    found = classify(classifier, data.question, data.labelled if sentences is None else sentences)
    return classifier, data.readable(spec, found)


def run_model(
    data: StudyTrainingData, spec: ModelSpec, runs: NewRuns, before: Run | None = None
) -> OpinionRun:
    """Run a model and make it the main one. Changes count from `before`, or the last main run."""
    study, question = data.study, data.question
    if not spec.reads_any_language and 0 < len(data.foreign) == data.config.sentences:
        raise MissingData(
            f"{spec.name} is for English, and the study has none. Choose words or multilingual."
        )
    try:
        check_needs(spec, data)  # before the corpus is read
        cues_run = _read_corpus(data, runs)
        classifier, held_out = data.shared(_tried, spec)
    except MissingData as lack:
        message = f"{spec.name} can't be trained on {study.path}. {lack.message}"
        raise MissingData(message, lack.hint) from None

    before = before or current_run(study, Task.SENTENCES)
    unread = set() if spec.reads_any_language else data.foreign
    only = _at_first(data, classifier)
    is_partial = only is not None and len(only | unread) < data.config.sentences
    run_id = runs.start(
        spec.model,
        data.config,
        classes=classifier.classes,
        as_main=True,
        is_partial=is_partial,
    )
    add_learned(study, run_id, classifier.learned())
    if is_partial and before and before.model != spec.model:
        add_learned(study, run_id, {COMPARED_WITH: before.model.name})
    counts: Counter[str] = Counter()
    changed = 0
    for stretch in _predict_stretches(data, classifier, cues_run, only and only - unread):
        predicted = data.readable(spec, stretch)
        predicted |= {id: held_out[id] for id in predicted.keys() & held_out.keys()}
        changed += predictions.add_predictions(study, run_id, predicted, before)
        counts.update(each.label for each in predicted.values())
    articles, article_notes = predict_articles(data, runs, None if is_partial else run_id)

    opinions = opinion_labels(question)
    scored = {id: held_out[id].label for id in unseen_by(study, spec.model, held_out)}
    earlier = scorable_labels(study, before, scored) if before else {}
    golds = data.golds(Level.COARSE).values()
    return OpinionRun(
        model=spec.name,
        sentences=counts.total(),
        opinions=sum(counts[label] for label in opinions) if opinions else None,
        articles=articles,
        words=len(data.lexicon().entries),
        learned_from=classifier.learned_from,
        changed=changed,
        scores=tuple(filter(None, (gold.change(earlier, scored) for gold in golds))),
        notes=(
            *(remark_in_words(each, question.unit) for each in classifier.remarks),
            *cautions(study, spec.model),
            *article_notes,
            *_language_notes(study, spec, len(unread)),
        ),
        not_english=len(unread),
    )


def _language_notes(study: Study, spec: ModelSpec, unread: int) -> Iterator[str]:
    if unread:
        unit, left = unit_of(study), counted(foreign_languages(study).total(), "document")
        if unit is not Unit.DOCUMENT:
            left = f"{counted(unread, unit.noun)} in {left}"
        yield f"{spec.name} is for English, so it left {left} in other languages unpredicted."


def _read_corpus(data: StudyTrainingData, runs: NewRuns) -> int:
    """Return the run that holds the cues and the lexicon: a new one if the corpus has changed."""
    if run := data.reusable(LEXICON):
        return run.id
    run_id = runs.start(LEXICON, data.config)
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
    return {*data.folds, *read, *first_sentence_ids(study, FIRST_FEW)}


def _predict_stretches(
    data: StudyTrainingData, classifier: Classifier, cues_run: int, only: set[int] | None
) -> Iterator[dict[int, Prediction]]:
    study = data.study
    stretches = learned.measured_stretches(study, cues_run)
    for first, last in tracked(stretches, f"Predicting {data.question.noun}s", data.progress):
        ids = [id for id in sentence_ids_between(study, first, last) if only is None or id in only]
        if not ids:
            continue
        if classifier.reads_cues:
            found = classifier.predict_by_cues(unpacked(learned.load_cues(study, cues_run, first)))
        else:
            found = classifier.predict(load_tagged(study, ids))
        yield dict(zip(ids, decide(data.question, classifier.classes, found), strict=True))


def predict_articles(
    data: StudyTrainingData, runs: NewRuns, sentence_run: int | None
) -> tuple[int, list[str]]:
    """Predict the articles. Return how many have a prediction, and any notes for the user.

    Without types to learn from, they wait for a `sentence_run` that covers the study. Only the
    first question's counts, since all the questions share the articles' model.
    """
    study, spec = data.study, default_spec(Task.DOCUMENTS, data.question)
    has_types = _has_both_classes(data)
    if has_types and (run := data.reusable(spec.model)):
        return count_predicted(study, run), []

    predictor = _predictor(data, spec) if has_types else None
    opinions = opinion_labels(data.question)
    is_first = study.question_id == study.about(0).question_id
    if not predictor and not (opinions and sentence_run and is_first):
        return 0, []
    reads = READ_BY_MODELS[Task.DOCUMENTS if predictor else Task.SENTENCES]
    run_id = runs.start(spec.model, data.config, reads=reads, as_main=True)
    foreign = traits.foreign_documents(study) if predictor else set()
    ids = [id for id in article_ids(study) if id not in foreign]
    # A reprint of a training article is predicted as that one is, by a fit that saw neither.
    trained_on = {data.story(id): id for id in sample_by_type(data.types, data.settings.seed)}
    count = 0
    for start in tracked(range(0, len(ids), _BATCH), "Predicting articles", data.progress):
        batch = ids[start : start + _BATCH]
        if predictor:
            texts = document_texts(study, (trained_on.get(data.story(id), id) for id in batch))
            chances = dict(zip(batch, predictor.opinion(texts), strict=True))
        elif sentence_run:
            chances = predictions.label_shares(study, sentence_run, opinions, batch[0], batch[-1])
        predicted = {id: article_prediction(chance) for id, chance in chances.items()}
        predictions.add_article_predictions(study, run_id, predicted)
        count += len(predicted)
    is_plain = predictor or not ids or data.question.unit is Unit.DOCUMENT
    notes = [] if is_plain else [data.question.unit.reword(_BY_SENTENCES)]
    return count, notes


def _has_both_classes(data: StudyTrainingData) -> bool:
    classes = [article_class(kind) for kind in data.types.values()]
    return min(classes.count(Coarse.FACT), classes.count(Coarse.OPINION)) >= _FEWEST_OF_A_CLASS


def _predictor(data: StudyTrainingData, spec: ModelSpec) -> ArticlePredictor | None:
    types = data.types
    ids = sample_by_type(types, data.settings.seed)
    try:
        articles = CountedArticles(
            spec.load(),
            document_texts(data.study, ids),
            [types[id].is_opinion for id in ids],
            [data.story(id) for id in ids],
            data.settings.seed,
            data.progress,
        )
        return ArticlePredictor(articles)
    except MissingData:  # the articles of one class are all copies of one
        return None


@dataclass(frozen=True)
class ModelResult:
    """What a model said of the sentences, or what it lacked."""

    spec: ModelSpec
    classifier: Classifier | None = None
    predicted: Mapping[int, Prediction] = field(default_factory=dict)
    lack: str = ""


def run_all(
    data: StudyTrainingData,
    task: Task,
    sentences: Sequence[TaggedSentence],
    but: Sequence[str] = (),
) -> list[ModelResult]:
    """Run each built-in model on the sentences, and store its predictions as its evaluation run."""
    specs = [spec for spec in compared_specs(data.study, task) if spec.name not in but]
    results = []
    for done, spec in enumerate(specs):
        data.progress(f"Running {spec.name}", done, len(specs))
        try:
            results.append(ModelResult(spec, *_tried(data, spec, sentences)))
        except MissingData as lack:
            results.append(ModelResult(spec, lack=lack.message))
    _store(data, results)
    return results


def run_all_on_sentences(
    data: StudyTrainingData, asked: Iterable[int] = (), but: Sequence[str] = ()
) -> list[ModelResult]:
    """Run each sentence model on the labelled sentences, these, and those asked about before."""
    study, ids = data.study, set(asked)
    for run in current_runs(study, Task.SENTENCES):
        if run.purpose is Purpose.EVALUATION:
            ids.update(covered_sentences(study, run))
    return run_all(data, Task.SENTENCES, data.sentences(ids), but)


def _store(data: StudyTrainingData, results: Iterable[ModelResult]) -> None:
    study = data.study
    with study.transaction(), new_runs(study) as runs:
        for result in results:
            model = result.spec.model
            if result.classifier:
                run_id = runs.start(
                    model,
                    data.config,
                    classes=result.classifier.classes,
                    purpose=Purpose.EVALUATION,
                    is_partial=True,
                )
                add_predictions(study, run_id, result.predicted)
                add_learned(study, run_id, result.classifier.learned())
            elif earlier := current_run(study, model.task, model.name, Purpose.EVALUATION):
                discard_run(study, earlier.id)
