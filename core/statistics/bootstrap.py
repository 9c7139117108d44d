"""Seeded bootstrap intervals for figures that are functions of sums over documents or debates.

Documents with the same tallies are interchangeable. So a resample need only say how many of
each kind it drew, and a thousand resamples are one multinomial draw and one matrix product.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.statistics.estimates import FEWEST_CLUSTERS, Estimate

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Mask = NDArray[np.bool_]

_CELLS_AT_ONCE = 4_000_000
_ROUNDING_ERROR = 1e-12


@dataclass(frozen=True)
class Bootstrap:
    resamples: int
    seed: int

    def sums(self, tallies: Floats, copies: list[int]) -> Floats:
        """Column sums of the documents as they are, in the first row, and then of each resample.

        `tallies` has a row for each kind of document, and `copies` says how many are of that kind.
        """
        documents = sum(copies)
        chances = np.array(copies) / documents
        random = np.random.default_rng(abs(self.seed))
        rows = [np.array([copies]) @ tallies]
        remaining = self.resamples if documents > 1 else 0
        while remaining:
            batch = min(remaining, max(1, _CELLS_AT_ONCE // len(copies)))
            rows.append(random.multinomial(documents, chances, batch) @ tallies)
            remaining -= batch
        return np.vstack(rows)

    def sums_of_rows(self, tallies: Floats) -> Floats:
        """The same, where `tallies` has a row for each document. Too few are not resampled."""
        if len(tallies) < FEWEST_CLUSTERS:
            return np.array([tallies.sum(axis=0)])
        kinds, copies = np.unique(tallies, axis=0, return_counts=True)
        return self.sums(kinds, copies.tolist())


def ratio(above: Floats, below: Floats) -> Floats:
    """Divide, giving NaN where there is nothing to divide by."""
    return above / np.where(below > 0, below, np.nan)


def estimate_from(values: Floats, if_undefined: str = "") -> Estimate:
    """The first value, with the middle 95% of the resamples in which it is defined."""
    if np.isnan(values[0]):
        return Estimate(None, reason=if_undefined)
    resampled = values[1:][~np.isnan(values[1:])]
    if not resampled.size:
        return Estimate(_tidy(values[0]))
    low, high = np.percentile(resampled, [2.5, 97.5])
    return Estimate(_tidy(values[0]), (_tidy(low), _tidy(high)))


def _tidy(value: float) -> float:
    """Remove rounding error, which would show an exact zero as -0.000 and a one as 0.999…"""
    whole = round(value)
    return float(whole if abs(value - whole) < _ROUNDING_ERROR else value)
