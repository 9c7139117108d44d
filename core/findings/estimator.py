"""The shares of labels in a population, from a random sample of judgments and a model's guesses.

This is survey sampling's regression estimator, also known as prediction-powered inference. With
`y` the judged label and `p` the model's probability,

    share = mean of y over the sample + λ · (mean of p over the population − its mean in the sample)

where λ is the slope of `y` on `p`, and at least 0. A poor model costs precision, never validity.
A scale's mean is the share of its length, with `y` and `p` as places on it.

If the question is asked only after certain answers, the first mean is over what was asked, and so
a ratio. The means of `p` stay over everything, so their difference is still 0 on average.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import sqrt

import numpy as np
from scipy.special import ndtri, stdtrit

from core.findings.shares import FEWEST_DOCUMENTS
from core.statistics.bootstrap import Floats, Integers
from core.statistics.estimates import Estimate
from core.statistics.rates import exact_interval

Families = Sequence[tuple[int | None, list[int]]]
"""The columns that add up to another column, or with None to 1. Wholes come before their parts."""

_TAIL = 0.025
_NO_SPREAD = 1e-9
# A model that is right on all n judgments may still be wrong on 3/n of the rest (the rule of
# three), so the standard error is never taken to be less than half of that.
_UNSEEN_ERRORS = 1.5
_MOST_CORRELATION = 0.8  # two lopsided intervals can't be trusted to cancel further
_PAIRS_ASSUMED = 2  # until double coding shows better, evaluators are taken to agree by chance


@dataclass(frozen=True)
class ShareSample:
    """What was hit in one population, with a row for each hit and a column for each label."""

    documents: Integers
    """The hits in one document are a cluster."""
    weights: Floats
    """How much of the population each stands for. It is 0 for one that has no answer."""
    judged: Floats
    """From 0 to 1."""
    predicted: Floats
    """From a model that never saw this judgment. With no model, any constant."""
    counts: Floats | float = 1.0
    """How far each counts in the share. It is 0 for what was not asked or proved to be no
    sentence, although the model's mean over the population can't leave those out."""

    @cached_property
    def counted(self) -> Floats:
        return self.weights * self.counts

    @cached_property
    def means(self) -> Floats:
        means: Floats = self.counted @ self.judged / self.counted.sum()
        return means

    @cached_property
    def effective_documents(self) -> float:
        return effective_size(self.by_document(self.counted))

    @property
    def is_even_enough(self) -> bool:
        return round(self.effective_documents) >= FEWEST_DOCUMENTS

    @cached_property
    def sums(self) -> Floats:
        """For each document, each sum that the estimate needs, and each label."""
        weight, counted = self.weights[:, None], self.counted[:, None]
        p, y, one = self.predicted, self.judged, np.ones_like(self.judged)
        terms = weight * one, weight * p, weight * p * p, counted * one, counted * p
        return self.by_document(np.stack([*terms, counted * y, counted * y * p], axis=1))

    def by_document(self, values: Floats) -> Floats:
        return _summed_by(self.documents, values)


def _summed_by(keys: Integers, values: Floats) -> Floats:
    order = np.argsort(keys, kind="stable")
    _, starts = np.unique(keys[order], return_index=True)
    return np.add.reduceat(values[order], starts)


def effective_size(weights: Floats) -> float:
    """How many equally weighted observations would be as precise as these (Kish)."""
    return float(weights.sum() ** 2 / (weights**2).sum()) if weights.any() else 0.0


def estimate_shares(
    sample: ShareSample,
    predicted_means: Floats | float,
    families: Families = (),
    unknown: Floats | float = 0,
    of_repeats: Floats | float = 0,
) -> list[Estimate]:
    """Each label's share with its 95% interval.

    `unknown` is the part of the population of which the sample says nothing. The interval allows
    that all of it, or none, has the label. `of_repeats` is the sum of the `repeats_variances`.
    """
    total = sample.sums.sum(axis=0, keepdims=True)
    # The jackknife also catches the error in λ, which a formula for the residuals would miss.
    without_each = _regression_estimates(total - sample.sums, predicted_means)
    variances = (len(without_each) - 1) * without_each.var(axis=0) + of_repeats
    shares = adding_up(_regression_estimates(total, predicted_means)[0], families, variances)
    variances = variances.clip((_UNSEEN_ERRORS / effective_size(sample.counted)) ** 2)

    def estimate(share: float, variance: float, unknown: float) -> Estimate:
        low, high = _interval(share, variance, sample.effective_documents)
        return Estimate(share, (min(share, low * (1 - unknown)), high + (1 - high) * unknown))

    columns = shares, variances, np.broadcast_to(unknown, shares.shape)
    return list(map(estimate, *(it.tolist() for it in columns)))


def within(figure: Estimate, least: float, most: float) -> Estimate:
    """The figure, without those parts of its interval that the judgments have already ruled out."""
    assert figure.value is not None
    assert figure.interval
    (low, high), value = figure.interval, figure.value
    return Estimate(value, (min(max(low, least), value), max(min(high, most), value)))


def adding_up(shares: Floats, families: Families, variances: Floats) -> Floats:
    """Shares that were estimated one by one, made to add up. The least certain give way most."""
    shares = shares.clip(0, 1)
    for whole, parts in families:
        due = 1 if whole is None else shares[whole]
        if doubt := variances[parts].sum():
            shares[parts] += (due - shares[parts].sum()) * variances[parts] / doubt
        shares = shares.clip(0, 1)
        shares[parts] *= due / (shares[parts].sum() or 1)
    return shares.clip(0, 1)


@dataclass(frozen=True, slots=True)
class Repeats:
    """The hits that share one answer, with an entry in each array for each such answer."""

    pairs: Floats
    """The sum, over ordered pairs of its hits in different documents, of their weights' product."""
    judged: Floats
    evaluators: Floats
    """It is 0 for an answer that was never given."""
    chances: Floats
    """That it would be given."""


def repeats_variances(sample: ShareSample, repeats: Repeats, squares: Floats, pairs: int) -> Floats:
    """What the jackknife can't see of each answer: a slip in it, or its lack, recurs in copies.

    How often evaluators slip is told by the `squares` of so many `pairs` of judgments.
    """
    spread = sample.counted @ (sample.judged - sample.means) ** 2 / sample.counted.sum()
    slips = (squares + _PAIRS_ASSUMED * spread) / (pairs + _PAIRS_ASSUMED)
    evaluators, missed = repeats.evaluators[:, None], 1 - repeats.chances[:, None]
    if_given = slips / evaluators.clip(1) + missed * (repeats.judged - sample.means) ** 2
    weights = repeats.pairs.clip(0)[:, None] / sample.counted.sum() ** 2
    variances: Floats = weights * np.where(evaluators > 0, if_given, spread)
    return variances


def difference(one: Estimate, other: Estimate, covariance: float = 0) -> Estimate:
    """The first less the second, with an interval made from theirs (Zou and Donner's MOVER).

    Groups have different documents, so only the answers that they share give them a `covariance`.
    """
    assert one.value is not None
    assert other.value is not None
    value = one.value - other.value
    if not (one.interval and other.interval):
        return Estimate(value)
    errors = float(np.ptp(one.interval) * np.ptp(other.interval) / (2 * ndtri(_TAIL)) ** 2)
    correlation = min(covariance / errors, _MOST_CORRELATION) if errors else 0

    def reach(first: float, second: float) -> float:
        return sqrt(first**2 + second**2 - 2 * correlation * first * second)

    below = reach(one.value - one.interval[0], other.interval[1] - other.value)
    above = reach(one.interval[1] - one.value, other.value - other.interval[0])
    return Estimate(value, (value - below, value + above))


def model_helps(sample: ShareSample) -> bool:
    """Whether any λ is above 0. If not, the shares are those of the judgments alone."""
    return bool((_slopes(sample.sums.sum(axis=0, keepdims=True)) > _NO_SPREAD).any())


def _slopes(sums: Floats) -> Floats:
    drawn, p, p_squared, judged, judged_p, y, y_times_p = sums.swapaxes(0, 1)
    mean_y, mean_p = y / judged, p / drawn
    covariance = (y_times_p - mean_y * judged_p) / judged
    spread = p_squared / drawn - mean_p**2
    slopes: Floats = np.maximum(covariance, 0) / np.where(spread > _NO_SPREAD, spread, np.inf)
    return slopes


def _regression_estimates(sums: Floats, predicted_means: Floats | float) -> Floats:
    """A row of estimates for each set of sums."""
    drawn, p, _, judged, _, y, _ = sums.swapaxes(0, 1)
    estimates: Floats = y / judged + _slopes(sums) * (predicted_means - p / drawn)
    return estimates


def _interval(share: float, variance: float, documents: float) -> tuple[float, float]:
    """Clopper and Pearson's interval at the effective sample size, after Korn and Graubard."""
    size = share * (1 - share) / variance
    if min(share, 1 - share) * documents < 1:
        # So near 0 or 1 that ratio means little. Each document is worth one judgment at least.
        size = max(size, documents)
    size *= (ndtri(_TAIL) / stdtrit(documents - 1, _TAIL)) ** 2
    return exact_interval(share, size)


class Evenness:
    """How evenly a group was drawn from, given what each of its documents could expect.

    The sample alone can't show this, since a part with a very low chance may be missing from it.
    """

    def __init__(self, expected: Floats) -> None:
        self._values, self._counts = np.unique(expected, return_counts=True)
        self._documents = len(expected)

    def size(self, more: int = 0) -> float:
        """The size of the even draw that would be as precise, after an even draw of `more`."""
        after = self._values + more / self._documents
        return float(self._documents**2 / (self._counts / after).sum()) if after.all() else 0
