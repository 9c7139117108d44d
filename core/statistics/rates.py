"""The rate of errors in a group of sentences, and which of many groups are really worse."""

from collections import Counter
from collections.abc import Collection, Hashable, Mapping, Sequence, Set
from typing import TypeVar

import numpy as np
from scipy.special import betaincinv, betaln, softmax

from core.statistics.estimates import Estimate

_TAIL = 0.025
_FALSE_ALARMS = 0.05
"""How often any group at all may be called worse where none is."""

Group = TypeVar("Group")


def clustered_rate(marks: Sequence[bool], documents: Sequence[Hashable]) -> Estimate:
    """The share that is marked, with Clopper and Pearson's interval at the effective sample size.

    Where the marks come document by document, the sentences count for less, but for no less than
    their documents. A bootstrap would give three errors in three no interval at all.
    """
    sizes = Counter(documents)
    marked = Counter(document for document, mark in zip(documents, marks, strict=True) if mark)
    count, rate = len(marks), sum(marks) / len(marks)
    variance = sum((marked[it] - rate * size) ** 2 for it, size in sizes.items()) / count**2
    effective = rate * (1 - rate) / variance if variance > 1e-12 else len(sizes)
    size = min(max(effective, len(sizes)), count)
    return Estimate(rate, exact_interval(rate, size))


def exact_interval(share: float, size: float) -> tuple[float, float]:
    """Clopper and Pearson's 95% interval."""
    hits, misses = share * size, (1 - share) * size
    low = betaincinv(hits, misses + 1, _TAIL) if hits else 0
    high = betaincinv(hits + 1, misses, 1 - _TAIL) if misses else 1
    return float(low), float(high)


def worse_groups(
    groups: Mapping[Group, Collection[int]], wrong: Set[int], documents: Mapping[int, Hashable]
) -> set[Group]:
    """The groups with more errors than the other sentences, of which `documents` has every one.

    Each gets Fisher's one-sided test at the effective sample sizes, and Holm's correction allows
    for their number.
    """
    likeness = _likeness(wrong, documents)

    def effective(ids: Collection[int]) -> tuple[int, int]:
        sizes = Counter(documents[id] for id in ids).values()
        design_effect = 1 + likeness * (sum(size**2 for size in sizes) / len(ids) - 1)
        return round(len(wrong & {*ids}) / design_effect), round(len(ids) / design_effect)

    chances = {
        group: _fisher(*effective(ids), *effective(documents.keys() - ids))
        for group, ids in groups.items()
    }
    worse: set[Group] = set()
    for group in sorted(chances, key=chances.__getitem__):
        if chances[group] * (len(chances) - len(worse)) > _FALSE_ALARMS:
            break
        worse.add(group)
    return worse


def _likeness(wrong: Set[int], documents: Mapping[int, Hashable]) -> float:
    """The correlation between the errors of two sentences of one document, from 0 to 1."""
    sizes, errors = Counter(documents.values()), Counter(documents[id] for id in wrong)
    pairs = sum(size * (size - 1) for size in sizes.values())
    if not (pairs and 0 < len(wrong) < len(documents)):
        return 0
    rate = len(wrong) / len(documents)
    squares = sum((errors[it] - rate * size) ** 2 for it, size in sizes.items())
    return min(max((squares / (rate * (1 - rate)) - len(documents)) / pairs, 0), 1)


def _fisher(errors: int, size: int, other_errors: int, other_size: int) -> float:
    """The chance of so many errors or more in the first group, if all fell at random."""
    total = errors + other_errors
    own = np.arange(max(total - other_size, 0), min(total, size) + 1)
    ways = -betaln(own + 1, size - own + 1) - betaln(total - own + 1, other_size - total + own + 1)
    return float(softmax(ways)[own >= errors].sum())
