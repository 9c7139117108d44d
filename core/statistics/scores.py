"""Recall, precision, F and accuracy of one model or two, with intervals from a bootstrap.

What makes a document hard for both then cancels, so the interval of the difference can exclude
zero while the models' own intervals overlap.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from core.statistics.bootstrap import Bootstrap, Floats, estimate_from, ratio
from core.statistics.estimates import Estimate

RESAMPLES = 1000


@dataclass(frozen=True, slots=True)
class PairedItem:
    """A sentence, an article or a speaker, with the answer and what each model said."""

    id: int | str
    """A sentence's or an article's id in the study, or a speaker's in their debate."""
    cluster: int | str
    """Its document or debate, which is resampled as a whole."""
    gold: str
    first: str
    second: str
    name: str = ""


@dataclass(frozen=True, slots=True)
class PairedScore:
    first: Estimate
    second: Estimate
    difference: Estimate
    """The first model's score less the second's."""


@dataclass(frozen=True)
class PairedTest:
    count: int
    clusters: int
    macro_f1: PairedScore
    accuracy: PairedScore
    only_first_right: tuple[PairedItem, ...]
    only_second_right: tuple[PairedItem, ...]


@dataclass(frozen=True)
class ClassScores:
    count: int
    recall: Estimate
    precision: Estimate
    f1: Estimate


@dataclass(frozen=True)
class Scores:
    count: int
    accuracy: Estimate
    balanced_accuracy: Estimate
    macro_f1: Estimate
    by_class: dict[str, ClassScores]


def score(
    gold: Sequence[str],
    predicted: Sequence[str],
    documents: Sequence[Hashable],
    classes: Sequence[str],
    seed: int,
) -> Scores:
    """Score at least one item. A mean over classes is undefined if gold has only one class."""
    rows = {document: row for row, document in enumerate(dict.fromkeys(documents))}
    confusions = np.zeros((len(rows), len(classes), len(classes)))
    for truth, guess, document in zip(gold, predicted, documents, strict=True):
        confusions[rows[document], classes.index(truth), classes.index(guess)] += 1
    sums = Bootstrap(RESAMPLES, seed).sums_of_rows(confusions.reshape(len(rows), -1))
    confusion = sums.reshape(-1, len(classes), len(classes))

    right = confusion.diagonal(axis1=1, axis2=2)
    actual, called = confusion.sum(axis=2), confusion.sum(axis=1)
    present = actual[0] > 0
    recall, precision = ratio(right, actual), ratio(right, called)
    f1 = ratio(2 * right, actual + called)

    def mean_over_classes(values: Floats) -> Estimate:
        if present.sum() == 1:
            return Estimate(None)
        return estimate_from(values[:, present].mean(axis=1))

    return Scores(
        count=len(gold),
        accuracy=estimate_from(right.sum(axis=1) / actual.sum(axis=1)),
        balanced_accuracy=mean_over_classes(recall),
        macro_f1=mean_over_classes(f1),
        by_class={
            name: ClassScores(
                int(actual[0, at]),
                estimate_from(recall[:, at]),
                estimate_from(precision[:, at]),
                estimate_from(f1[:, at]),
            )
            for at, name in enumerate(classes)
        },
    )


def paired_test(items: Sequence[PairedItem], seed: int = 0) -> PairedTest:
    """Test two models on at least one item. Macro-F1 needs several gold classes."""
    classes = {name: at for at, name in enumerate(sorted({item.gold for item in items}))}
    rows = {name: at for at, name in enumerate(dict.fromkeys(item.cluster for item in items))}
    actual = np.zeros((len(rows), 1, len(classes)))
    called, right = np.zeros((2, len(rows), 2, len(classes)))
    for item in items:
        row = rows[item.cluster]
        actual[row, 0, classes[item.gold]] += 1
        for model, guess in enumerate((item.first, item.second)):
            if guess in classes:
                called[row, model, classes[guess]] += 1
                right[row, model, classes[guess]] += guess == item.gold

    tallies = np.hstack([actual, called, right]).reshape(len(rows), -1)
    sums = Bootstrap(RESAMPLES, seed).sums_of_rows(tallies).reshape(-1, 5, len(classes))
    actual, called, right = np.split(sums, [1, 3], axis=1)
    macro_f1 = ratio(2 * right, actual + called).mean(axis=2)
    return PairedTest(
        count=len(items),
        clusters=len(rows),
        macro_f1=_paired(macro_f1 if len(classes) > 1 else macro_f1 * np.nan),
        accuracy=_paired(right.sum(axis=2) / actual.sum(axis=2)),
        only_first_right=tuple(it for it in items if it.first == it.gold != it.second),
        only_second_right=tuple(it for it in items if it.second == it.gold != it.first),
    )


def _paired(scores: Floats) -> PairedScore:
    first, second = scores.T
    return PairedScore(*map(estimate_from, (first, second, first - second)))
