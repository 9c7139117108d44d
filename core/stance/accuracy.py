"""Counts of right answers, kept by debate, since the speakers of one debate err together."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from core.records.bootstrap import Bootstrap, figure, ratio
from core.records.results import Figure

RESAMPLES = 2000


@dataclass(frozen=True, slots=True)
class Hits:
    right: float = 0
    total: int = 0

    @classmethod
    def of(cls, marks: Iterable[float]) -> "Hits":
        """Each mark is from 0 for wrong to 1 for right."""
        every = list(marks)
        return cls(sum(every), len(every))

    def __add__(self, other: "Hits") -> "Hits":
        return Hits(self.right + other.right, self.total + other.total)


@dataclass(frozen=True, slots=True)
class Accuracy:
    speeches: Hits
    speakers: Hits

    @classmethod
    def of(cls, labels: Iterable[tuple[str, str | None]], truth: Mapping[str, str]) -> "Accuracy":
        """From each speech's speaker and label. A speaker counts by their share of right ones."""
        outcomes = [(who, label == truth[who]) for who, label in labels if who in truth]
        spoken = Counter(who for who, _ in outcomes)
        right = Counter(who for who, is_right in outcomes if is_right)
        return cls(
            speeches=Hits.of(is_right for _, is_right in outcomes),
            speakers=Hits.of(right[who] / spoken[who] for who in spoken),
        )


def share(by_debate: Iterable[Hits]) -> float | None:
    whole = sum(by_debate, Hits())
    return whole.right / whole.total if whole.total else None


def estimate(by_debate: Sequence[Hits], seed: int) -> Figure:
    """The pooled share, with a percentile interval from resampling whole debates."""
    counts = np.array([(each.right, each.total) for each in by_debate if each.total])
    if len(counts) == 0:
        return Figure(None, reason="there is nothing to count")
    return figure(ratio(*Bootstrap(RESAMPLES, seed).sums_of_rows(counts).T))
