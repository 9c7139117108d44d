"""Recall, precision, F and accuracy of one model or two, with intervals from a bootstrap.

What is resampled is a cluster of items that err together: a story's sentences, or a debate's
speakers. Two models are scored on the same resamples. What makes a cluster hard for both then
cancels, so the interval of their difference can exclude zero while their own intervals overlap.

An answer may be a set of classes. Each class is then scored as yes or no, and accuracy is the share
of items whose whole set is right.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from core.statistics.bootstrap import Bootstrap, Floats, estimate_from, ratio
from core.statistics.estimates import FEWEST_CLUSTERS, Estimate, Hits

RESAMPLES = 1000
RESAMPLES_OF_HITS = 2000
_FEWEST_RESAMPLES = 40
"""With fewer, none lies outside a 95% interval."""

ClassesIn = Callable[[str], Iterable[str]]


def _itself(answer: str) -> Iterable[str]:
    return (answer,)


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
    accuracy: Floats

    @property
    def f1(self) -> Floats:
        return ratio(2 * self.right, self.actual + self.called)

    def mean_over_classes(self, values: Floats) -> Floats:
        """Over the classes that the gold has. With only one, it is undefined."""
        present = self.actual[0] > 0
        if present.sum() < 2:
            return np.full(len(values), np.nan)
        means: Floats = values[:, present].mean(axis=1)
        if np.isfinite(means[1:]).sum() < _FEWEST_RESAMPLES:  # nearly all lack some rare class
            means[1:] = np.nan
        return means


def score(
    gold: Sequence[str],
    predicted: Sequence[str],
    clusters: Sequence[Hashable],
    classes: Sequence[str],
    seed: int,
    classes_in: ClassesIn = _itself,
) -> Scores:
    """Score at least one item. Every label is one of `classes`."""
    columns = _numbered(classes)
    places = {it: [columns[each] for each in classes_in(it)] for it in {*gold, *predicted}}
    pairs = list(zip(gold, predicted, strict=True))
    cells = sorted(set(pairs), key=lambda pair: [places[each] for each in pair])
    number = _numbered(cells)
    confusions: dict[Hashable, Counter[int]] = defaultdict(Counter)
    for pair, cluster in zip(pairs, clusters, strict=True):
        confusions[cluster][-number[pair]] += 1

    # Whole confusion matrices would be too large for 300 classes. These sort as they would.
    kinds = Counter(tuple(sorted(each.items(), reverse=True)) for each in confusions.values())
    tallies = np.zeros((len(kinds), 4, len(classes) + 1))
    for tally, kind in zip(tallies, sorted(kinds), strict=True):
        for cell, count in kind:
            truth, guess = (places[each] for each in cells[-cell])
            for row, marked in enumerate((truth, guess, list({*truth} & {*guess}))):
                tally[row, marked] += count
            tally[3, :2] += count * (truth == guess), count
    bootstrap = Bootstrap(RESAMPLES * (len(confusions) >= FEWEST_CLUSTERS), seed)
    sums = bootstrap.sums(tallies.reshape(len(kinds), -1), [kinds[it] for it in sorted(kinds)])
    actual, called, right, whole = sums.reshape(len(sums), 4, -1).swapaxes(0, 1)
    counts = _Counts(actual[:, :-1], called[:, :-1], right[:, :-1], ratio(*whole.T[:2]))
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
    classes_in: ClassesIn = _itself,
) -> PairedTest:
    """Test two models on at least one item."""
    classes = _numbered(sorted(each for truth in gold for each in classes_in(truth)))
    rows = _numbered(clusters)
    tallies = np.zeros((len(rows), 5, len(classes)))  # the gold, each one's calls, each one's hits
    wholes = np.zeros((len(rows), 3))  # the items, and those that each has right
    for cluster, *answers in zip(clusters, gold, first, second, strict=True):
        truth, *guesses = ({classes[c] for c in classes_in(it) if c in classes} for it in answers)
        for row, marked in enumerate([truth, *guesses, *(truth & each for each in guesses)]):
            tallies[rows[cluster], row, list(marked)] += 1
        wholes[rows[cluster]] += [each == answers[0] for each in answers]
    sums = Bootstrap(RESAMPLES, seed).sums_of_rows(
        np.hstack([tallies.reshape(len(rows), -1), wholes])
    )
    counts = sums[:, :-3].reshape(len(sums), 5, len(classes)).swapaxes(0, 1)
    items, *hits = sums[:, -3:].T
    both = [_Counts(counts[0], counts[1 + at], counts[3 + at], hits[at] / items) for at in (0, 1)]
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


def _paired(first: Floats, second: Floats) -> PairedScore:
    return PairedScore(*map(estimate_from, (first, second, first - second)))
