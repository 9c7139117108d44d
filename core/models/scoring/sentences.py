"""Scoring the sentence models on the study's standards, at each level of its codebook."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from core.base.errors import MissingData
from core.base.progress import Progress, silent
from core.coding.codebook.labels import Coarse, Level
from core.coding.codebook.questions import Kind
from core.coding.judgments import Standard
from core.coding.standards.settling import judged_sentences
from core.coding.store.codebook import load_question, question_names
from core.corpus.units import Unit
from core.models.choosing import compared_specs, has_polarity
from core.models.contract import classify, fit
from core.models.fitting import ModelResult, run_all, run_all_on_sentences
from core.models.listing import imported_runs
from core.models.registry import polarity_labels, sentence_spec
from core.models.runs import Purpose, Run, Task
from core.models.scoring.comparisons import ModelLabels
from core.models.scoring.evaluations import (
    CROSS_VALIDATED,
    MAJORITY,
    MANY_CLASSES,
    Evaluation,
    Measurement,
    Remark,
    Subject,
    defined,
    measured,
    training_remark,
)
from core.models.scoring.scorer import Gold, scorable_labels, unseen_by
from core.models.settings import DEFAULTS, Settings
from core.models.store.predictions import predicted_labels
from core.models.store.runs import current_run
from core.models.study_data import StudyTrainingData
from core.study.file import Study


@dataclass(frozen=True)
class _Method:
    name: str
    labels: Mapping[int, str] = field(default_factory=dict)
    remarks: tuple[Remark, ...] = ()
    failure: str = ""
    fitted: int | None = None
    stored_as: str = ""
    """The model under which its predictions are stored, if that is not its name."""
    is_imported: bool = False


def evaluate_sentences(
    study: Study,
    settings: Settings = DEFAULTS,
    *,
    but: Sequence[str] = (),
    progress: Progress = silent,
) -> Evaluation:
    """Score all sentence models `but` these, and store the built-in ones' predictions."""
    data = StudyTrainingData(study, settings, progress)
    question, standards = data.question, data.golds(Level.COARSE)
    has_gold = any(gold.labels for gold in standards.values())
    results = run_all_on_sentences(data, but=but) if has_gold else []
    methods = _methods(data, results) if has_gold else _unjudged(study, Task.SENTENCES, but)

    measurements = list(_measured(methods, standards, settings.seed))
    if question.groups and not has_polarity(study):  # or `evaluate_polarity` has them
        fine = data.golds(Level.FINE)
        in_groups = {each.label for each in question if each.group}
        if finer := [each for each in methods if in_groups & set(each.labels.values())]:
            measurements += _measured(finer, fine, settings.seed, {"level": Level.FINE.value})
    meanings = [question.meaning(each) for each in standards[Standard.A].classes]
    own_labels = {} if meanings == [Coarse.FACT, Coarse.OPINION] else {"own_labels": 1}
    return Evaluation(
        Task.SENTENCES,
        (*measurements, *_pruning_rounds(results)),
        _settings(data) | own_labels,
    )


def evaluate_polarity(
    study: Study,
    settings: Settings = DEFAULTS,
    *,
    but: Sequence[str] = (),
    progress: Progress = silent,
) -> Evaluation:
    data = StudyTrainingData(study, settings, progress)
    classes = polarity_labels(data.question)
    if len(classes) < 2:
        lack = (Remark.NEEDS_POLARITY_LABELS,)
        nothing = Measurement(Subject.MODEL, MAJORITY, defined(count=0), remarks=lack)
        return Evaluation(Task.POLARITY, (nothing,))
    standards = data.golds(Level.FINE, classes)
    ids = {id for gold in standards.values() for id in gold.labels}
    if sentences := [sentence for sentence in data.sentences() if sentence.id in ids]:
        methods = _methods(data, run_all(data, Task.POLARITY, sentences, but))
        methods = [m for m in methods if not m.is_imported or set(classes) & {*m.labels.values()}]
    else:
        methods = _unjudged(study, Task.POLARITY, but)
    return Evaluation(
        Task.POLARITY, tuple(_measured(methods, standards, settings.seed)), _settings(data)
    )


def _settings(data: StudyTrainingData) -> dict[str, str | int]:
    question = data.question
    return (
        {"seed": data.settings.seed}
        | ({"question": question.name} if len(question_names(data.study)) > 1 else {})
        | ({} if question.kind is Kind.SINGLE else {"kind": question.kind.value})
        | ({} if question.unit is Unit.SENTENCE else {"unit": question.unit.value})
    )


def _unjudged(study: Study, task: Task, but: Sequence[str]) -> list[_Method]:
    names = [spec.name for spec in compared_specs(study, task) if spec.name not in but]
    names += [run.model.name for run in imported_runs(study, Task.SENTENCES)]
    return [_Method(name, remarks=(Remark.NEEDS_JUDGMENTS,)) for name in names]


def _methods(data: StudyTrainingData, results: Sequence[ModelResult]) -> list[_Method]:
    """The built-in models, and then the imported ones."""
    imported = (_of_imported(data, run) for run in imported_runs(data.study, Task.SENTENCES))
    return [*(method for result in results for method in _of_result(data, result)), *imported]


def _of_imported(data: StudyTrainingData, run: Run) -> _Method:
    every = predicted_labels(data.study, run, [sentence.id for sentence in data.judged])
    labels = {id: every[id] for id in unseen_by(data.study, run.model, every)}
    quoted = len(every) - len(labels)
    remarks = (training_remark(run.model), *[Remark.WITHOUT_QUOTED] * bool(quoted))
    return _Method(run.model.name, labels, remarks, fitted=quoted or None, is_imported=True)


def _of_result(data: StudyTrainingData, result: ModelResult) -> Iterator[_Method]:
    """The sentences that a model was fitted on before it was shipped are taken out of its row."""
    name, classifier = result.spec.name, result.classifier
    if classifier is None:
        yield _Method(name, failure=result.lack)
        return
    labels = {id: each.label for id, each in result.predicted.items()}
    seen = {c.id for c in data.sentences() if c.id in labels and classifier.was_fitted_on(c.text)}
    remarks = (*classifier.remarks, *result.spec.limits_for(data.question))
    if not seen:
        yield _Method(name, labels, remarks)
        return
    unseen = {id: label for id, label in labels.items() if id not in seen}
    yield _Method(name, unseen, (*remarks, Remark.WITHOUT_FITTED_SENTENCES), fitted=len(seen))
    if classifier.is_cross_validated:
        held_out = (Remark.FITTED_SENTENCES_HELD_OUT,)
        yield _Method(name + CROSS_VALIDATED, labels, held_out, stored_as=name)


def _measured(
    methods: Sequence[_Method],
    standards: Mapping[Standard, Gold[int]],
    seed: int,
    scope: Mapping[str, str] | None = None,
) -> Iterator[Measurement]:
    """A standard that is empty, or the same as an earlier one, is only mentioned."""
    scope = dict(scope or {})
    for name, gold in standards.items():
        standard = Measurement(Subject.STANDARD, name, scope=scope)
        same = next(other for other in standards if standards[other].labels == gold.labels)
        if not gold.labels and name is not Standard.A:
            if standards[Standard.A].labels:
                yield replace(standard, remarks=(Remark.NOTHING_TO_SCORE,))
        elif same is not name and name is not Standard.B:
            yield replace(standard, scope={**scope, "same_as": same})
        else:
            yield replace(standard, figures=defined(left_out=gold.left_out))
            yield from _scored(methods, gold, seed, {**scope, "standard": name.value})


def _scored(
    methods: Sequence[_Method], gold: Gold[int], seed: int, scope: Mapping[str, str]
) -> Iterator[Measurement]:
    if gold.labels:
        baseline = Measurement(Subject.MODEL, MAJORITY, scope=scope)
        rows = measured(baseline, gold.score(gold.majority, seed))
        is_brief = gold.question.is_multiple or len(gold.classes) > MANY_CLASSES
        yield from rows[:1] if is_brief else rows  # by class, it would be little but zeros
    for method in methods:
        model = Measurement(
            Subject.MODEL,
            method.name,
            defined(fitted=method.fitted),
            scope,
            method.remarks,
            method.failure,
            predictions_of=method.stored_as or method.name,
        )
        in_gold = len(gold.labels) if method.is_imported else None
        yield from measured(model, gold.score(method.labels, seed), in_gold)


def _pruning_rounds(results: Sequence[ModelResult]) -> Iterator[Measurement]:
    for result in results:
        pruning = result.classifier.pruning if result.classifier else None
        if pruning is None:
            continue
        left = len(pruning.kept)
        for number, dropped in enumerate(pruning.dropped, 1):
            left -= sum(dropped)
            sets = {f"set_{size}": count for size, count in enumerate(dropped, 1)}
            figures = defined(round=number, left=left, stopped_early=pruning.stopped_early, **sets)
            yield Measurement(Subject.PRUNING, result.spec.name, figures)


def sentence_labels(study: Study, name: str, progress: Progress) -> ModelLabels[int]:
    """A model's labels of the judged sentences. One whose run is missing or stale is fitted now."""
    ids = [sentence.id for sentence in judged_sentences(study)]
    for purpose in Purpose:
        if (run := current_run(study, Task.SENTENCES, name, purpose)) and not run.is_stale:
            return ModelLabels(run.model, scorable_labels(study, run, ids))
    spec = sentence_spec(name, load_question(study))
    progress(f"Running {spec.name}", 0, 0)
    data = StudyTrainingData.as_last_run(study, progress)
    try:
        classifier = fit(spec, data)
    except MissingData as lack:
        raise MissingData(f"{spec.name} can't be trained. {lack.message}", lack.hint) from None
    predicted = data.readable(spec, classify(classifier, data.question, data.sentences()))
    unseen = unseen_by(study, spec.model, predicted)
    return ModelLabels(spec.model, {id: predicted[id].label for id in unseen})
