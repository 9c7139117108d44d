"""The share of hits in a finite population, from a simple random sample of it."""

from bisect import bisect_left

from scipy.stats import hypergeom

from core.statistics.estimates import Hits

_TAIL = 0.025


def exact_interval(sample: Hits, population: int) -> tuple[float, float]:
    """The hypergeometric 95% interval. It closes to a point once the whole population is seen."""
    right, drawn = round(sample.right), sample.total
    possible = range(right, population - sample.wrong + 1)

    def is_enough(hits: int) -> bool:
        return bool(hypergeom.sf(right - 1, population, hits, drawn) > _TAIL)

    def is_too_many(hits: int) -> bool:
        return bool(hypergeom.cdf(right, population, hits, drawn) <= _TAIL)

    low = possible[bisect_left(possible, True, key=is_enough)]
    high = possible[bisect_left(possible, True, key=is_too_many) - 1]
    return low / population, high / population


def size_for_width(sample: Hits, population: int, width: float) -> int:
    """About how large a sample would give an interval this wide, at a like share of hits."""
    share = (sample.right + 1) / (sample.total + 2)  # a small sample's 100% seldom lasts

    def is_narrow(size: int) -> bool:
        low, high = exact_interval(Hits(round(share * size), size), population)
        return high - low <= width

    sizes = range(sample.total + 1, population + 1)
    return sizes[bisect_left(sizes, True, key=is_narrow)]
