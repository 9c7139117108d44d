"""The share of a label in a population, from a random sample of judgments and a model's guesses.

This is survey sampling's regression estimator, also known as prediction-powered inference. With
`y` the judged label and `p` the model's probability,

    share = mean of y over the sample + λ · (mean of p over the population − its mean in the sample)

where λ is the slope of `y` on `p`, and at least 0. A poor model costs precision, never validity.

If the question is asked only after certain answers, the first mean is over what was asked, and so
a ratio. The means of `p` stay over everything, so their difference is still 0 on average.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri, stdtrit

from core.findings.shares import FEWEST_DOCUMENTS, FEWEST_JUDGED
from core.statistics.bootstrap import Floats, Integers, Mask
from core.statistics.estimates import Estimate
from core.statistics.rates import exact_interval

_TAIL = 0.025
_NO_SPREAD = 1e-9
# A model that is right on all n judgments may still be wrong on 3/n of the rest (the rule of
# three), so the standard error is never taken to be less than half of that.
_UNSEEN_ERRORS = 1.5

_TO_SPARE = 1.5  # for flagged sentences, and for weights that come out uneven by chance
_LARGEST_ROUND = 1600


@dataclass(frozen=True, slots=True)
class ShareSample:
    """What was drawn from one population, with an entry in each array for each draw."""

    documents: Integers
    """Draws from one document, or from its reprints, are a cluster."""
    weights: Floats
    """How much of the population each stands for."""
    judged: Floats
    """From 0 to 1. NaN for what proved to be no sentence, which the share leaves out although
    the model's mean over the population could not."""
    predicted: Floats
    """From a model that never saw this judgment. With no model, any constant."""
    asked: Floats | float = 1.0
    """The part of a draw's evaluators who were asked the question."""

    @property
    def is_judged(self) -> Mask:
        return ~np.isnan(self.judged)

    @property
    def counts(self) -> Floats:
        """How far each draw counts in the share."""
        return np.where(self.is_judged, self.asked, 0.0)

    @property
    def effective_documents(self) -> float:
        return effective_size(self.by_document(self.weights * self.counts))

    @property
    def is_enough(self) -> bool:
        return (
            self.counts.sum() >= FEWEST_JUDGED
            and round(self.effective_documents) >= FEWEST_DOCUMENTS
        )

    def by_document(self, values: Floats) -> Floats:
        """The sum of the draws' values in each document."""
        _, cluster = np.unique(self.documents, return_inverse=True)
        return np.bincount(cluster, values).astype(float)


def effective_size(weights: Floats) -> float:
    """How many equally weighted observations would be as precise as these (Kish)."""
    return float(weights.sum() ** 2 / (weights**2).sum()) if weights.any() else 0.0


def estimate_share(sample: ShareSample, predicted_mean: float, unreached: float = 0) -> Estimate:
    """The share with its 95% interval, from a sample that `is_enough`.

    `unreached` is the part of the population that had no chance of being drawn. The interval
    allows that all of it, or none, has the label.
    """
    by_document = _sums_by_document(sample)
    total = by_document.sum(axis=1, keepdims=True)
    share = float(np.clip(_regression_estimate(total, predicted_mean)[0], 0, 1))

    # The jackknife also catches the error in λ, which a formula for the residuals would miss.
    without_each = _regression_estimate(total - by_document, predicted_mean)
    variance = float((len(without_each) - 1) * without_each.var())
    judgments = effective_size(sample.weights * sample.counts)
    variance = max(variance, (_UNSEEN_ERRORS / judgments) ** 2)

    low, high = _interval(share, variance, sample.effective_documents)
    return Estimate(share, (min(share, low * (1 - unreached)), high + (1 - high) * unreached))


def _sums_by_document(sample: ShareSample) -> Floats:
    """A row for each sum that the estimate needs, and a column for each document."""
    p, counts = sample.predicted, sample.counts
    y = counts * np.nan_to_num(sample.judged)
    terms = (np.ones_like(p), p, p * p, counts, counts * p, y, y * p)
    return np.array([sample.by_document(sample.weights * term) for term in terms])


def model_helps(sample: ShareSample) -> bool:
    """Whether λ is above 0. If not, the share is that of the judgments alone."""
    return bool(_slope(_sums_by_document(sample).sum(axis=1)) > _NO_SPREAD)


def _slope(sums: Floats) -> Floats:
    drawn, p, p_squared, judged, judged_p, y, y_times_p = sums
    mean_y, mean_p = y / judged, p / drawn
    covariance = (y_times_p - mean_y * judged_p) / judged
    spread = p_squared / drawn - mean_p**2
    slope: Floats = np.maximum(covariance, 0) / np.where(spread > _NO_SPREAD, spread, np.inf)
    return slope


def _regression_estimate(sums: Floats, predicted_mean: float) -> Floats:
    """One estimate for each column of sums."""
    drawn, p, _, judged, _, y, _ = sums
    estimates: Floats = y / judged + _slope(sums) * (predicted_mean - p / drawn)
    return estimates


def _interval(share: float, variance: float, documents: float) -> tuple[float, float]:
    """Clopper and Pearson's interval at the effective sample size, after Korn and Graubard."""
    size = share * (1 - share) / variance
    if min(share, 1 - share) * documents < 1:
        # So near 0 or 1 that ratio means little. Each document is worth one judgment at least.
        size = max(size, documents)
    size *= (ndtri(_TAIL) / stdtrit(documents - 1, _TAIL)) ** 2
    return exact_interval(share, size)


def evenness(chances: Floats) -> float:
    """The efficiency, from 0 to 1, of a draw with these chances compared with equal chances.

    The sample alone can't show this, since a part with a very low chance may be missing from it.
    """
    if not chances.all():
        return 0.0
    return float(len(chances) ** 2 / (chances.sum() * (1 / chances).sum()))


def sentences_wanted(
    chances: Floats, documents: float, judged: float, yields: float, step: int, asked: float = 1
) -> int:
    """The size of the smallest round on a group that should give it an estimate, or else 0.

    So far the group's documents had these `chances`, and gave so many effective `documents` and
    `judged` sentences. The average one has `yields` more sentences to give. Reprints are
    left out, since a round takes one copy of each article. The question is `asked` of this part.
    """
    size = len(chances)

    def suffices(sentences: int, margin: float) -> bool:
        chance = sentences / yields / size
        distinct = documents + chance * (size - documents) * (1 - (1 - asked) ** max(yields, 1))
        effective = distinct * evenness(chances + chance * (1 - chances))
        return (
            judged + sentences * asked >= margin * FEWEST_JUDGED
            and round(effective) >= margin * FEWEST_DOCUMENTS
        )

    rounds = range(2 * step, int(min(size, _LARGEST_ROUND // step) * yields) + 1, step)
    if enough := next((it for it in rounds if suffices(it, _TO_SPARE)), 0):
        return enough
    # A small group has nothing to spare, and needs all that it can give.
    return rounds[-1] if rounds and suffices(rounds[-1], margin=1) else 0
