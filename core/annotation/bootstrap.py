"""Seeded bootstrap intervals for figures that are functions of sums over documents.

Documents with the same judgments are interchangeable. So a resample need only say how many of
each kind it drew, and a thousand resamples are one multinomial draw and one matrix product.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.records.results import Figure

Floats = NDArray[np.float64]

_CELLS_AT_ONCE = 4_000_000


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
        random = np.random.default_rng(self.seed)
        rows = [np.array([copies]) @ tallies]
        remaining = self.resamples if documents > 1 else 0
        while remaining:
            batch = min(remaining, max(1, _CELLS_AT_ONCE // len(copies)))
            rows.append(random.multinomial(documents, chances, batch) @ tallies)
            remaining -= batch
        return np.vstack(rows)


def ratio(above: Floats, below: Floats) -> Floats:
    """NaN where there is nothing to divide by."""
    return above / np.where(below > 0, below, np.nan)


def figure(values: Floats, if_undefined: str = "") -> Figure:
    """The first value, with the middle 95% of the resamples in which it is defined."""
    if np.isnan(values[0]):
        return Figure(None, reason=if_undefined)
    resampled = values[1:][~np.isnan(values[1:])]
    if not resampled.size:
        return Figure(_tidy(values[0]))
    low, high = np.percentile(resampled, [2.5, 97.5])
    return Figure(_tidy(values[0]), (_tidy(low), _tidy(high)))


def _tidy(value: float) -> float:
    """Rounding error would show an exact zero as -0.000."""
    return round(float(value), 12) + 0.0
