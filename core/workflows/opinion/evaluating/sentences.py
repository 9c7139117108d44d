"""Scoring the sentence models on the study's standards, at each level of its codebook."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from core.opinion.models.registry import polarity_labels
from core.opinion.settings import DEFAULTS, Settings
from core.records.evaluations import (
    CROSS_VALIDATED,
    MAJORITY,
    Evaluation,
    Measurement,
    Remark,
    Subject,
    defined,
    training_remark,
)
from core.records.judgments import Standard
from core.records.labels import Coarse, Level
from core.records.models import Task
from core.records.progress import Progress, silent
from core.study.file import Study
from core.study.predictions import predicted_labels
from core.workflows.opinion.choosing import compared_specs, imported_runs
from core.workflows.opinion.comparison import ModelResult, compare, compare_on_sentences
from core.workflows.opinion.evaluating.measuring import commonest, with_coverage, with_scores
from core.workflows.opinion.standards import Gold, golds
from core.workflows.opinion.training_data import StudyTrainingData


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
    study: Study, settings: Settings = DEFAULTS, *, progress: Progress = silent
) -> Evaluation:
    """Score the sentence models, and store the built-in ones' predictions of judged sentences."""
    data = StudyTrainingData(study, settings, progress)
    codebook, standards = data.codebook, golds(data, Level.COARSE)
    has_gold = any(gold.labels for gold in standards)
    results = compare_on_sentences(data) if has_gold else []
    methods = _methods(data, results) if has_gold else _unjudged(study, Task.SENTENCES)

    measurements = list(_measured(methods, standards))
    if codebook.groups and len(polarity_labels(codebook)) < 2:  # or `evaluate_polarity` has them
        fine = golds(data, Level.FINE)
        in_groups = {each.label for each in codebook if each.group}
        if finer := [each for each in methods if in_groups & set(each.labels.values())]:
            measurements += _measured(finer, fine, {"level": Level.FINE.value})
    meanings = [codebook.meaning(each) for each in standards[0].classes]
    own_labels = {} if meanings == [Coarse.FACT, Coarse.OPINION] else {"own_labels": 1}
    return Evaluation(
        Task.SENTENCES,
        (*measurements, *_pruning_rounds(results)),
        {"seed": settings.seed, **own_labels},
    )


def evaluate_polarity(
    study: Study, settings: Settings = DEFAULTS, *, progress: Progress = silent
) -> Evaluation:
    data = StudyTrainingData(study, settings, progress)
    classes = polarity_labels(data.codebook)
    if len(classes) < 2:
        lack = (Remark.NEEDS_POLARITY_LABELS,)
        nothing = Measurement(Subject.MODEL, MAJORITY, defined(count=0), remarks=lack)
        return Evaluation(Task.POLARITY, (nothing,))
    standards = golds(data, Level.FINE, classes)
    ids = {id for gold in standards for id in gold.labels}
    if sentences := [sentence for sentence in data.sentences() if sentence.id in ids]:
        methods = _methods(data, compare(data, Task.POLARITY, sentences))
        methods = [m for m in methods if not m.is_imported or set(classes) & {*m.labels.values()}]
    else:
        methods = _unjudged(study, Task.POLARITY)
    return Evaluation(Task.POLARITY, tuple(_measured(methods, standards)), {"seed": settings.seed})


def _unjudged(study: Study, task: Task) -> list[_Method]:
    names = [spec.name for spec in compared_specs(study, task)]
    names += [run.model.name for run in imported_runs(study, Task.SENTENCES)]
    return [_Method(name, remarks=(Remark.NEEDS_JUDGMENTS,)) for name in names]


def _methods(data: StudyTrainingData, results: Sequence[ModelResult]) -> list[_Method]:
    """The built-in models, and then the imported ones."""
    judged = [sentence.id for sentence in data.judged]
    imported = (
        _Method(
            run.model.name,
            predicted_labels(data.study, run, judged),
            (training_remark(run.model),),
            is_imported=True,
        )
        for run in imported_runs(data.study, Task.SENTENCES)
    )
    return [*(method for result in results for method in _of_result(data, result)), *imported]


def _of_result(data: StudyTrainingData, result: ModelResult) -> Iterator[_Method]:
    """The sentences that a model was fitted on before it was shipped are taken out of its row."""
    name, classifier = result.spec.name, result.classifier
    if classifier is None:
        yield _Method(name, failure=result.lack)
        return
    labels = {id: each.label for id, each in result.predicted.items()}
    seen = {
        c.id for c in data.sentences() if c.id in labels and classifier.was_fitted_on(c.tagged.text)
    }
    if not seen:
        yield _Method(name, labels, classifier.remarks)
        return
    unseen = {id: label for id, label in labels.items() if id not in seen}
    remarks = (*classifier.remarks, Remark.WITHOUT_FITTED_SENTENCES)
    yield _Method(name, unseen, remarks, fitted=len(seen))
    if classifier.is_cross_validated:
        held_out = (Remark.FITTED_SENTENCES_HELD_OUT,)
        yield _Method(name + CROSS_VALIDATED, labels, held_out, stored_as=name)


def _measured(
    methods: Sequence[_Method], standards: Sequence[Gold], scope: Mapping[str, str] | None = None
) -> Iterator[Measurement]:
    """A standard that is empty, or the same as an earlier one, is only mentioned."""
    scope = dict(scope or {})
    for gold in standards:
        standard = Measurement(Subject.STANDARD, gold.standard, scope=scope)
        same = next(other for other in standards if other.labels == gold.labels)
        if not gold.labels and gold.standard is not Standard.A:
            if standards[0].labels:
                yield replace(standard, remarks=(Remark.NOTHING_TO_SCORE,))
        elif same is not gold and gold.standard is not Standard.B:
            yield replace(standard, scope={**scope, "same_as": same.standard})
        else:
            yield replace(standard, figures=defined(left_out=gold.left_out))
            yield from _scored(methods, gold, {**scope, "standard": gold.standard.value})


def _scored(
    methods: Sequence[_Method], gold: Gold, scope: Mapping[str, str]
) -> Iterator[Measurement]:
    if gold.labels:
        always = dict.fromkeys(gold.labels, commonest(gold.labels.values()))
        yield from with_scores(
            Measurement(Subject.MODEL, MAJORITY, scope=scope), gold.score(always)
        )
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
        scores = gold.score(method.labels)
        if method.is_imported:
            model = with_coverage(model, scores, len(gold.labels))
        yield from with_scores(model, scores)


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
