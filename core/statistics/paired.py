"""The paired bootstrap: two models are scored on the same resamples of documents or debates.

What makes a document hard for both then cancels, so the interval of the difference can exclude
zero while the models' own intervals overlap.
"""

from collections.abc import Sequence

import numpy as np

from core.records.comparisons import PairedItem, PairedScore, PairedTest
from core.statistics.arrays import Floats
from core.statistics.bootstrap import Bootstrap, estimate_from, ratio
from core.statistics.scores import RESAMPLES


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
