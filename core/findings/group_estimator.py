"""The figures of any one group of documents, or the reason why it has none."""

from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from dataclasses import replace
from statistics import fmean

import numpy as np

from core.findings import estimator
from core.findings.estimator import Evenness, Repeats, ShareSample
from core.findings.judged_sample import Answers, BlindSample
from core.findings.measure import Coded, Measure
from core.findings.model_shares import ModelShares
from core.findings.shares import FEWEST_DOCUMENTS, FEWEST_JUDGED, GroupShare, Lack
from core.findings.weights import Design, Hit
from core.statistics.bootstrap import Floats, Integers, Mask
from core.statistics.estimates import Estimate

MOST_UNKNOWN = 0.02
"""The largest part of a group that may have had no chance of a draw, or no chance of an answer."""
MOST_VAGUE = 0.10
"""The same limit for answers that name only a label's group. The interval allows for them all."""


class Tabulator:
    """Takes hits and their answers to figures."""

    def __init__(self, measure: Measure, answers: Answers) -> None:
        self._measure, self._answers = measure, answers

    def counted_whole(self, row: GroupShare, hits: Sequence[Hit]) -> GroupShare:
        """The figures of just these sentences. They have no interval unless the row is exact."""
        row, sample = self._with_judgments(row, hits), self._as_sample(hits)
        if not sample.counted.any():
            return replace(row, shortage=Lack.EXHAUSTED if row.is_exact else Lack.TOO_FEW)
        figures = [Estimate(it, (it, it) if row.is_exact else None) for it in sample.means.tolist()]
        return replace(row, estimates=self._by_label(figures, self._vague(hits, sample) == 0))

    def _with_judgments(self, row: GroupShare, hits: Sequence[Hit]) -> GroupShare:
        judged = [hit for hit in hits if hit.chance and self._coded(hit).part]
        return replace(
            row,
            judgments={id: self._answers.labels[id] for it in judged if (id := it.answered_by)},
            has_repeats=any(hit.answered_by != hit.sentence for hit in judged),
            ruled=frozenset(self._answers.ruled & {hit.answered_by for hit in hits}),
        )

    def _coded(self, hit: Hit) -> Coded:
        return self._measure.coded(self._answers.labels.get(hit.answered_by or 0, ()))

    def _count(self, hit: Hit) -> float:
        return self._coded(hit).part * self._answers.asked.get(hit.answered_by or 0, 0)

    def _as_sample(self, hits: Sequence[Hit], model: ModelShares | None = None) -> ShareSample:
        judged = self._columns([self._coded(it).values for it in hits])
        documents = np.array([it.document for it in hits], np.int64)
        weights = np.array([it.chance and it.weight / it.chance for it in hits], float)
        # A flagged sentence leaves its weight to the other hits in its document.
        _, cluster = np.unique(documents, return_inverse=True)
        is_sentence = np.array([it.answered_by in self._answers.asked for it in hits], bool)
        whole, kept = np.bincount(cluster, weights), np.bincount(cluster, weights * is_sentence)
        growth = (whole / np.where(kept, kept, 1))[cluster]
        return ShareSample(
            documents=documents,
            weights=weights,
            judged=judged,
            predicted=model.predicted(hits) if model else np.zeros_like(judged),
            counts=growth * [self._count(it) for it in hits],
        )

    def _vague(self, hits: Sequence[Hit], sample: ShareSample) -> Floats:
        each = self._columns([self._coded(it).vague for it in hits])
        vague: Floats = sample.counted @ each / sample.counted.sum()
        return vague

    def _columns(self, rows: Sequence[Floats]) -> Floats:
        return np.array(rows, float).reshape(-1, len(self._measure.labels))

    def _by_label(self, figures: Sequence[Estimate], is_known: Mask) -> dict[str, Estimate]:
        def unscaled(figure: Estimate) -> Estimate:
            scale = self._measure.unscaled
            ends = figure.interval and (scale(figure.interval[0]), scale(figure.interval[1]))
            return Estimate(scale(figure.value or 0), ends)

        every = zip(self._measure.labels, figures, is_known, strict=True)
        return {label: unscaled(figure) for label, figure, known in every if known}


class GroupEstimator(Tabulator):
    """Estimates from the blind sample. `originals` has the first article of each reprint."""

    def __init__(
        self,
        measure: Measure,
        sample: BlindSample,
        model: ModelShares | None,
        originals: Mapping[int, int],
    ) -> None:
        super().__init__(measure, sample.answers)
        self.sample, self._model, self._originals = sample, model, originals
        given = [measure.coded(labels) for labels in sample.answers.given.values()]
        self._squares = self._columns([it.squares for it in given]).sum(axis=0)
        self._pairs = sum(it.evaluators - 1 for it in given if it.evaluators)
        counts = (self._count(Hit(0, id, id, 1)) for id in sample.answers.response.answered)
        self.usual_count = fmean([*counts, 1])
        """How far the average sentence counts, given flags and questions that are not asked."""

    def estimated(self, row: GroupShare, documents: Set[int], ids: Integers) -> GroupShare:
        design = self.sample.design
        if (every := design.census(documents)) is not None:
            return self.counted_whole(replace(row, is_exact=True), every)
        hits, chances = design.hits_in(documents), design.chances[ids]
        row = self._with_judgments(row, hits)
        if lack := self._lack(design, documents, ids):
            return replace(row, shortage=self._shortage(lack, documents, ids))

        reached = ids[chances > 0]
        fault = self._model.fault(reached, hits) if self._model else None
        model = None if fault else self._model
        sample = self._as_sample(hits, model)
        # The question may be asked of all that is unknown, and of only this part of the rest.
        unknown = (chances == 0).mean() + self.lost_part(hits)
        unknown /= unknown + (1 - unknown) * sample.counted.sum() / sample.weights.sum()
        vague = self._vague(hits, sample)
        figures = estimator.estimate_shares(
            sample,
            model.means(reached) if model else 0,
            self._measure.families,
            (unknown + vague).clip(max=1),
            self._columns([*self._of_repeats(hits, sample).values()]).sum(axis=0),
        )
        if self._measure.is_of_documents:
            figures = list(map(estimator.within, figures, *self._possible(hits, len(ids))))
        return replace(
            row,
            estimates=self._by_label(figures, vague <= MOST_VAGUE),
            model_fault=fault,
            is_model_useless=model is not None and not estimator.model_helps(sample),
        )

    def _possible(self, hits: Sequence[Hit], documents: int) -> tuple[Floats, Floats]:
        """The least and the most that each figure can come to once every document is judged."""
        judged = list({it.document: it for it in hits if it.chance and it.answered_by}.values())
        counts, rest = np.array(list(map(self._count, judged))), documents - len(judged)
        known = counts @ self._columns([self._coded(it).values for it in judged])
        vague = counts @ self._columns([self._coded(it).vague for it in judged])
        return known / (counts.sum() + rest), (known + vague + rest) / (counts.sum() + rest)

    def covariances(self, one: Set[int], other: Set[int]) -> dict[str, float]:
        """By label, how far two groups' estimates move together, through the answers they share."""
        hits = map(self.sample.design.hits_in, (one, other))
        first, second = (self._of_repeats(it, self._as_sample(it)) for it in hits)
        shared = [np.sqrt(first[id] * second[id]) for id in first.keys() & second.keys()]
        total = self._columns(shared).sum(axis=0) * (self._measure.high - self._measure.low) ** 2
        return dict(zip(self._measure.labels, total.tolist(), strict=True))

    def stories(self, documents: Set[int]) -> set[int]:
        """These documents, with an article in place of its reprints."""
        reprints = self._originals.keys() & documents
        return {*documents - reprints, *map(self._originals.__getitem__, reprints)}

    def judged(self, hits: Sequence[Hit]) -> tuple[float, int]:
        """How many different sentences and stories the hits have answers for, or will have."""
        answered = self._answers.response.answered
        counts = {
            hit: self._count(hit) if hit.answered_by in answered else self.usual_count
            for hit in hits
            if hit.chance and hit.answered_by
        }
        sentences = sum({hit.answered_by: count for hit, count in counts.items()}.values())
        return sentences, len(self.stories({hit.document for hit in counts if counts[hit]}))

    @staticmethod
    def lost_part(hits: Sequence[Hit]) -> float:
        return sum(it.weight for it in hits if it.is_lost) / (sum(it.weight for it in hits) or 1)

    def _lack(self, design: Design, documents: Set[int], ids: Integers) -> Lack | None:
        hits, chances = design.hits_in(documents), design.chances[ids]
        sentences, stories = self.judged(hits)
        if sentences and (chances == 0).mean() > MOST_UNKNOWN:
            return Lack.UNREACHED
        if self.lost_part(hits) > MOST_UNKNOWN:
            return Lack.UNANSWERED
        if sentences < FEWEST_JUDGED or stories < FEWEST_DOCUMENTS:
            return Lack.TOO_FEW
        is_even = round(Evenness(chances[chances > 0]).size()) >= FEWEST_DOCUMENTS
        if is_even and (design is not self.sample.design or self._as_sample(hits).is_even_enough):
            return None
        # Uneven chances can hide no part of a group whose every document was judged.
        return None if len({it.document for it in hits if it.chance}) == len(ids) else Lack.TOO_FEW

    def _shortage(self, lack: Lack, documents: Set[int], ids: Integers) -> Lack:
        """What will still be lacking once the open rounds are finished."""
        planned = self.sample.planned
        if planned.census(documents) is not None:
            return Lack.AWAITED
        if len(self.stories(documents)) < FEWEST_DOCUMENTS:
            return Lack.TOO_SMALL
        if planned is self.sample.design:
            return lack
        return self._lack(planned, documents, ids) or Lack.AWAITED

    def _of_repeats(self, hits: Sequence[Hit], sample: ShareSample) -> dict[int, Floats]:
        """The variance that each answer adds by standing for several documents."""
        sharing: dict[int, list[Hit]] = defaultdict(list)
        for hit in hits:
            if hit.answered_by and not hit.is_lost:
                sharing[hit.answered_by].append(hit)
        shared = {id: each for id, each in sharing.items() if len(each) > 1}

        def pairs(each: Sequence[Hit]) -> float:
            weights: dict[int, float] = defaultdict(float)
            for hit in each:
                counted = self._count(hit) / hit.chance if hit.chance else self.usual_count
                weights[hit.document] += hit.weight * counted
            return sum(weights.values()) ** 2 - sum(it * it for it in weights.values())

        firsts = [each[0] for each in shared.values()]
        repeats = Repeats(
            np.array(list(map(pairs, shared.values())), float),
            self._columns([self._coded(it).values for it in firsts]),
            np.array([len(self._answers.given.get(id, ())) for id in shared], float),
            np.array([it.chance for it in firsts], float),
        )
        variances = estimator.repeats_variances(sample, repeats, self._squares, self._pairs)
        return dict(zip(shared, variances, strict=True))
