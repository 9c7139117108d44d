"""Recall, precision, F and accuracy of one model or two, with intervals from a bootstrap.

What is resampled is a cluster of items that err together: a story's sentences, or a debate's
speakers. Two models are scored on the same resamples. What makes a cluster hard for both then
cancels, so the interval of their difference can exclude zero while their own intervals overlap.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from core.statistics.bootstrap import Bootstrap, Floats, estimate_from, ratio
from core.statistics.estimates import Estimate, Hits

RESAMPLES = 1000
RESAMPLES_OF_HITS = 2000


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


@dataclass(frozen=True)
class _Counts:
    """One model's counts, with a column for each class and a row for the data or a resample."""

    actual: Floats
    called: Floats
    right: Floats

    @property
    def accuracy(self) -> Floats:
        return ratio(self.right.sum(axis=1), self.actual.sum(axis=1))

    @property
    def f1(self) -> Floats:
        return ratio(2 * self.right, self.actual + self.called)

    def mean_over_classes(self, values: Floats) -> Floats:
        """Over the classes that the gold has. With only one, it is undefined."""
        present = self.actual[0] > 0
        means: Floats = values[:, present].mean(axis=1)
        return means if present.sum() > 1 else means * np.nan


def score(
    gold: Sequence[str],
    predicted: Sequence[str],
    clusters: Sequence[Hashable],
    classes: Sequence[str],
    seed: int,
) -> Scores:
    """Score at least one item. Every label is one of `classes`."""
    rows = _numbered(clusters)
    confusions = np.zeros((len(rows), len(classes), len(classes)))
    for truth, guess, cluster in zip(gold, predicted, clusters, strict=True):
        confusions[rows[cluster], classes.index(truth), classes.index(guess)] += 1
    sums = _resampled(confusions, seed)
    counts = _Counts(sums.sum(axis=2), sums.sum(axis=1), sums.diagonal(axis1=1, axis2=2))
    recall, precision = ratio(counts.right, counts.actual), ratio(counts.right, counts.called)
    by_class = zip(classes, counts.actual[0], recall.T, precision.T, counts.f1.T, strict=True)
    return Scores(
        count=len(gold),
        accuracy=estimate_from(counts.accuracy),
        balanced_accuracy=estimate_from(counts.mean_over_classes(recall)),
        macro_f1=estimate_from(counts.mean_over_classes(counts.f1)),
        by_class={
            name: ClassScores(int(count), *map(estimate_from, figures))
            for name, count, *figures in by_class
        },
    )


def paired_test(
    gold: Sequence[str],
    first: Sequence[str],
    second: Sequence[str],
    clusters: Sequence[Hashable],
    seed: int,
) -> PairedTest:
    """Test two models on at least one item."""
    classes, rows = _numbered(sorted(gold)), _numbered(clusters)
    actual = np.zeros((len(rows), 1, len(classes)))
    called, right = np.zeros((2, len(rows), 2, len(classes)))
    for cluster, truth, *guesses in zip(clusters, gold, first, second, strict=True):
        actual[rows[cluster], 0, classes[truth]] += 1
        for model, guess in enumerate(guesses):
            if guess in classes:
                called[rows[cluster], model, classes[guess]] += 1
                right[rows[cluster], model, classes[guess]] += guess == truth
    actual, called, right = np.split(
        _resampled(np.hstack([actual, called, right]), seed), [1, 3], 1
    )
    both = [_Counts(actual[:, 0], called[:, model], right[:, model]) for model in (0, 1)]
    return PairedTest(
        count=len(gold),
        clusters=len(rows),
        macro_f1=_paired(*(each.mean_over_classes(each.f1) for each in both)),
        accuracy=_paired(*(each.accuracy for each in both)),
    )


def pooled_accuracy(by_cluster: Sequence[Hits], seed: int) -> Estimate:
    """The accuracy where each cluster is counted already, perhaps with items partly right."""
    counts = np.array([(each.right, each.total) for each in by_cluster if each.total])
    if len(counts) == 0:
        return Estimate(None, reason="there is nothing to count")
    return estimate_from(ratio(*Bootstrap(RESAMPLES_OF_HITS, seed).sums_of_rows(counts).T))


def _numbered(values: Sequence[Hashable]) -> dict[Hashable, int]:
    return {value: number for number, value in enumerate(dict.fromkeys(values))}


def _resampled(by_cluster: Floats, seed: int) -> Floats:
    """The sum of the clusters' tallies, and then that of each resample."""
    sums = Bootstrap(RESAMPLES, seed).sums_of_rows(by_cluster.reshape(len(by_cluster), -1))
    return sums.reshape(-1, *by_cluster.shape[1:])


def _paired(first: Floats, second: Floats) -> PairedScore:
    return PairedScore(*map(estimate_from, (first, second, first - second)))
