"""Recall, precision, F and accuracy, with intervals from a bootstrap over documents."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from core.records.estimates import Estimate
from core.statistics.arrays import Floats
from core.statistics.bootstrap import Bootstrap, estimate_from, ratio

RESAMPLES = 1000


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
