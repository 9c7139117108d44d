"""Counts of right answers, kept by debate, since the speakers of one debate err together."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from core.records.debate_scores import Hits
from core.records.estimates import Estimate
from core.statistics.bootstrap import Bootstrap, estimate_from, ratio

RESAMPLES = 2000


@dataclass(frozen=True, slots=True)
class Accuracy:
    speeches: Hits
    speakers: Hits
    rebels: Hits = field(default_factory=Hits)

    @classmethod
    def of(
        cls,
        labels: Iterable[tuple[str, str | None]],
        truth: Mapping[str, str],
        rebels: Collection[str] = (),
    ) -> "Accuracy":
        """Score each speech's (speaker, label).

        A speaker counts by their share of right speeches.
        """
        outcomes = [(who, label == truth[who]) for who, label in labels if who in truth]
        spoken = Counter(who for who, _ in outcomes)
        right = Counter(who for who, is_right in outcomes if is_right)
        return cls(
            speeches=Hits.of(is_right for _, is_right in outcomes),
            speakers=Hits.of(right[who] / spoken[who] for who in spoken),
            rebels=Hits.of(right[who] / spoken[who] for who in spoken if who in rebels),
        )


def share(by_debate: Iterable[Hits]) -> float | None:
    return sum(by_debate, Hits()).accuracy


def estimate(by_debate: Sequence[Hits], seed: int) -> Estimate:
    """The pooled share, with a percentile interval from resampling whole debates."""
    counts = np.array([(each.right, each.total) for each in by_debate if each.total])
    if len(counts) == 0:
        return Estimate(None, reason="there is nothing to count")
    return estimate_from(ratio(*Bootstrap(RESAMPLES, seed).sums_of_rows(counts).T))
