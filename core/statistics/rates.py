"""The rate of errors in a group of sentences, with an interval that respects a small group."""

from collections import Counter
from collections.abc import Hashable, Sequence

from scipy.special import betaincinv

from core.statistics.estimates import Estimate

_TAIL = 0.025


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
