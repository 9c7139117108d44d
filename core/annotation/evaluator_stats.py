"""How each evaluator labels, and what they do to the team's agreement."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from core.annotation.coefficients import ONE_LABEL, alpha_from, share
from core.annotation.shared_ratings import SharedRatings, by_document
from core.records.agreement import (
    ALONE_MARGIN,
    ENOUGH_ITEMS,
    IDLE_SECONDS,
    EvaluatorStats,
    Rating,
)
from core.records.estimates import Estimate
from core.statistics.arrays import Integers
from core.statistics.bootstrap import Bootstrap, estimate_from


def evaluator_stats(
    ratings: Iterable[Rating],
    shared: SharedRatings,
    evaluators: Sequence[str],
    bootstrap: Bootstrap,
) -> tuple[EvaluatorStats, ...]:
    by_evaluator = defaultdict(list)
    for rating in ratings:
        by_evaluator[rating.evaluator].append(rating)
    places = shared.of_each(len(evaluators))
    alone = [_alone(shared, theirs, bootstrap) for theirs in places]
    usual = statistics.median([it.value for it in alone if it.value is not None] or [0])
    return tuple(
        EvaluatorStats(
            name,
            Counter(rating.label for rating in by_evaluator[name]),
            len(theirs),
            figure,
            figure.interval is not None and figure.interval[0] > usual + ALONE_MARGIN,
            median_seconds(by_evaluator[name]),
            without,
        )
        for name, theirs, figure, without in zip(
            evaluators, places, alone, _alphas_without(shared, places), strict=True
        )
    )


def median_seconds(ratings: Iterable[Rating]) -> Estimate:
    times = [each.seconds for each in ratings if each.seconds and each.seconds <= IDLE_SECONDS]
    if not times:
        return Estimate(None, reason="No working times were recorded. Sheets have none.")
    return Estimate(statistics.median(times))


def _alone(shared: SharedRatings, theirs: Integers, bootstrap: Bootstrap) -> Estimate:
    """The share of an evaluator's shared items on which nobody else gave their label."""
    if not len(theirs):
        return Estimate(None, reason="Nobody else has judged any of their sentences.")
    documents = by_document(shared.document[theirs], (shared.votes[theirs] == 1).tolist())
    return share(documents, bootstrap if len(theirs) >= ENOUGH_ITEMS else Bootstrap(0, 0))


def _alphas_without(shared: SharedRatings, places: Iterable[Integers]) -> list[Estimate]:
    """α without each evaluator, from the team's sums less what their own items add."""
    sizes = shared.sizes[shared.item]
    others_alike = shared.votes - 1
    alike = np.bincount(shared.item, others_alike)[shared.item]  # the item's ordered pairs
    agreeing = (others_alike / (sizes - 1)).sum()
    # An item of two falls away whole, and a larger one is weighted anew.
    lost = alike / (sizes - 1) - (alike - 2 * others_alike) / (sizes - 2).clip(1)
    firsts = (shared.sizes.cumsum() - shared.sizes)[shared.item]
    uses = np.bincount(shared.label).astype(float)

    def without(theirs: Integers) -> Estimate:
        of_two = theirs[sizes[theirs] == 2]
        partners = 2 * firsts[of_two] + 1 - of_two
        gone = shared.label[np.concatenate([theirs, partners])]
        left = uses - np.bincount(gone, minlength=len(uses))
        if not left.any():
            return Estimate(None, reason="Without them, nothing would be judged twice.")
        alpha = alpha_from(np.array([agreeing - lost[theirs].sum()]), left[np.newaxis])
        return estimate_from(alpha, ONE_LABEL)

    return [without(theirs) for theirs in places]
