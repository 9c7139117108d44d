"""How many more sentences each group needs, to have an estimate or a narrower one.

The round takes one sentence from each document, which narrows an interval most for the work.
"""

from bisect import bisect_left
from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from math import ceil, inf, sqrt

import numpy as np

from core.coding.rounds.drawing import sampler_for
from core.coding.rounds.ring import MOST_SENTENCES
from core.coding.rounds.sampler import Pool, Sampler
from core.corpus.store.columns import count_sentences_of
from core.corpus.store.search import matching_sentences
from core.findings.estimator import Evenness
from core.findings.group_estimator import MOST_UNKNOWN, GroupEstimator
from core.findings.shares import FEWEST_DOCUMENTS, FEWEST_JUDGED, GroupShare, Lack, Shares
from core.statistics.bootstrap import Floats, Integers
from core.statistics.estimates import Estimate
from core.study.file import Study

_CURABLE = (Lack.TOO_FEW, Lack.UNREACHED, Lack.UNANSWERED)
_Z = 1.96
_TO_SPARE = 1.5  # for flagged sentences, and for weights that come out uneven by chance
_VARIANCE_TO_SPARE = 1.1
_PLENTY = 3  # with so many times what is wanted, a group is sure to have enough


class Planner:
    """Fills in what each row wants."""

    def __init__(
        self, study: Study, estimator: GroupEstimator, sought: str, shares: Shares
    ) -> None:
        self._study, self._estimator, self._sought, self._shares = study, estimator, sought, shares
        self._planned = estimator.sample.planned

    def rows(self, documents: Sequence[Set[int]], width: float) -> list[GroupShare]:
        """The rows with what they want. The whole slice, if it wants any, has the round's total.

        `width` is how far an interval may reach to either side. If two groups are compared, it is
        that of their difference, and no other row wants anything.
        """
        (whole, *groups), versus = self._shares.rows, self._shares.request.versus
        width /= sqrt(len(versus) or 1)
        planned = []
        for row, ids in zip(groups, documents[1:], strict=True):
            needed = self._needed(row, ids, width) if not versus or row.group in versus else 0
            planned.append(self._wanting(row, ids, needed, width))
        if versus or not (needed := self._needed(whole, documents[0], width)):
            return [whole, *planned]
        added = np.zeros_like(self._planned.expected)
        for row, ids in zip(planned, documents[1:], strict=True):
            if row.wanted:
                added[list(ids)] = row.wanted / len(ids)
        if added.any() and not self._needed(whole, documents[0], width, added):
            needed = 0
        # The groups that want nothing get their part of what the whole needs.
        others = set(documents[0]).difference(
            *compress(documents[1:], (it.wanted for it in planned))
        )
        part = ceil(needed * len(others) / len(documents[0]))
        if for_groups := sum(row.wanted for row in planned):
            wanted = for_groups + (part and self._left(others, part))
            return [replace(whole, wanted=wanted), *planned]
        return [self._wanting(whole, others, part, width), *planned]

    def _wanting(
        self, row: GroupShare, documents: Set[int], needed: int, width: float
    ) -> GroupShare:
        if not needed:
            return row
        wanted = self._left(documents, needed)
        shortage = Lack.EXHAUSTED if row.shortage in _CURABLE and not wanted else row.shortage
        is_running_out = wanted < needed and width < inf
        return replace(row, wanted=wanted, shortage=shortage, is_running_out=is_running_out)

    def _needed(
        self, row: GroupShare, documents: Set[int], width: float, added: Floats | None = None
    ) -> int:
        """The size of an even draw, on top of the hits that are `added` to each document by id."""
        is_lacking = row.shortage in _CURABLE
        can_narrow = width < inf and row.shortage is not Lack.TOO_SMALL
        if not (is_lacking or can_narrow) or self._planned.census(documents) is not None:
            return 0
        ids = np.fromiter(documents, np.int64, len(documents))
        hits, count = self._planned.hits_in(documents), self._estimator.usual_count
        more_hits = np.zeros(len(ids)) if added is None else added[ids]
        fewest = [float(is_lacking)]
        if (lost := self._estimator.lost_part(hits)) > MOST_UNKNOWN:
            if any(hit.is_lost and hit.answered_by for hit in hits):
                return 0  # another round would hit the same sentences
            fewest.append(len(hits) * lost / MOST_UNKNOWN)
        if is_lacking:
            judged, stories = self._estimator.judged(hits)
            fewest.append((_TO_SPARE * FEWEST_JUDGED - judged) / count)
            fewest.append((_TO_SPARE * FEWEST_DOCUMENTS - stories) / count)

        of_hits = Evenness(self._planned.expected[ids] + more_hits)
        of_documents = Evenness(self._planned.chances[ids] + more_hits)
        spreads = self._spreads(row, ids)

        def suffices(more: int) -> bool:
            effective = of_hits.size(more)
            has_estimate = not is_lacking or (
                effective * count >= _TO_SPARE * FEWEST_JUDGED
                and of_documents.size(more) >= min(_TO_SPARE * FEWEST_DOCUMENTS, len(ids))
            )
            return has_estimate and all(it.width(effective) <= width for it in spreads)

        least = max(ceil(max(fewest) - more_hits.sum()), 0)
        return bisect_left(range(MOST_SENTENCES), True, lo=least, key=suffices)

    def _spreads(self, row: GroupShare, ids: Integers) -> list["_Spread"]:
        low, high = self._shares.span
        unknown = (high - low) ** 2 / 4 / self._estimator.usual_count
        expected = self._estimator.sample.design.expected[ids]
        if row.shortage:
            return [_Spread(high - low, 0, unknown, unknown)]
        size = Evenness(expected[expected > 0]).size()
        figures = (row.estimates[it] for it in self._shares.labels if it in row.estimates)
        return [_Spread.of(it, size, low, high, self._estimator.usual_count) for it in figures]

    def _left(self, documents: Set[int], wanted: int) -> int:
        """As many as are wanted, or else all that the documents have left to give."""
        hit = sum(len(self._planned.usable[id]) for id in self._planned.usable.keys() & documents)
        stories, plenty = self._estimator.stories(documents), _PLENTY * wanted + hit
        if len(stories) > plenty or (
            not self._sought and count_sentences_of(self._study, stories) > plenty
        ):
            return wanted
        return self._sampler.count_new(Pool(documents, self._sought, self._matching), wanted)

    @cached_property
    def _sampler(self) -> Sampler:
        return sampler_for(self._study)

    @cached_property
    def _matching(self) -> set[int]:
        return set(matching_sentences(self._study, self._sought) if self._sought else ())


@dataclass(frozen=True, slots=True)
class _Spread:
    """The variance of one judgment, in the sample so far and among those to come."""

    span: float
    size: float
    so_far: float
    to_come: float

    @classmethod
    def of(cls, figure: Estimate, size: float, low: float, high: float, count: float) -> "_Spread":
        def most_at(value: float) -> float:
            return (value - low) * (high - value) / count

        start, end = figure.interval or (low, high)
        so_far = max((end - start) / 2 - (high - low) / 2 / size, 0) ** 2 / _Z**2 * size
        # The truth may lie nearer the middle, where judgments differ more. A model's gain stays.
        worst, now = most_at(min(max((low + high) / 2, start), end)), most_at(figure.value or 0)
        return cls(high - low, size, so_far, worst * min(1, so_far / now) if now > 0 else worst)

    def width(self, size: float) -> float:
        """How far the interval would reach to either side, with a sample of this size."""
        if not size:
            return inf
        new = max(size - self.size, 0) * self.to_come * _VARIANCE_TO_SPARE
        return (_Z * sqrt(self.size * self.so_far + new) + self.span / 2) / size
