"""Agreement within each pair of evaluators."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.annotation.coefficients import ONE_LABEL, cohen_kappa, kappa_from
from core.annotation.shared_ratings import SharedRatings, by_document
from core.records.agreement import ENOUGH_ITEMS, EvaluatorPair
from core.records.estimates import Estimate
from core.statistics.bootstrap import Bootstrap


def measure_pairs(shared: SharedRatings, evaluators: Sequence[str]) -> list[EvaluatorPair]:
    """Every pair that shares an item, without intervals."""
    team, labels = len(evaluators), int(shared.label.max(initial=0)) + 1
    starts = shared.sizes.cumsum() - shared.sizes
    pairs = []
    for first, own in enumerate(shared.of_each(team)):
        # The places of all the judgments of their items, and their own label beside each.
        sizes = shared.sizes[shared.item[own]]
        offsets = starts[shared.item[own]] - (sizes.cumsum() - sizes)
        places = np.repeat(offsets, sizes) + np.arange(sizes.sum())
        second, theirs = shared.evaluator[places], shared.label[places]
        ours = np.repeat(shared.label[own], sizes)

        our_uses, their_uses = (
            np.bincount(second * labels + each, minlength=team * labels).reshape(team, labels)
            for each in (ours, theirs)
        )
        items = our_uses.sum(axis=1)
        alike = np.bincount(second, ours == theirs, team).astype(float)
        kappas = kappa_from(alike, our_uses.astype(float), their_uses.astype(float))
        for other in (np.flatnonzero(items[first + 1 :]) + first + 1).tolist():
            kappa = (
                Estimate(None, reason=ONE_LABEL)
                if np.isnan(kappas[other])
                else Estimate(float(kappas[other]))
            )
            count = int(items[other])
            names = evaluators[first], evaluators[other]
            pairs.append(EvaluatorPair(names, count, float(alike[other]) / count, kappa))
    return pairs


def with_intervals(
    pairs: Sequence[EvaluatorPair],
    shared: SharedRatings,
    evaluators: Sequence[str],
    bootstrap: Bootstrap,
) -> list[EvaluatorPair]:
    """A bootstrap for each pair that shares enough items."""
    labels = int(shared.label.max(initial=0)) + 1
    places = dict(zip(evaluators, shared.of_each(len(evaluators)), strict=True))

    def resampled(pair: EvaluatorPair) -> EvaluatorPair:
        one, other = (places[name] for name in pair.evaluators)
        _, at_one, at_other = np.intersect1d(
            shared.item[one], shared.item[other], assume_unique=True, return_indices=True
        )
        one, other = one[at_one], other[at_other]
        given = zip(shared.label[one].tolist(), shared.label[other].tolist(), strict=True)
        documents = by_document(shared.document[one], given)
        return replace(pair, kappa=cohen_kappa(documents, labels, bootstrap))

    return [resampled(pair) if pair.items >= ENOUGH_ITEMS else pair for pair in pairs]
