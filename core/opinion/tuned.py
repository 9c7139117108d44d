"""The default models: `starter`, and `tuned`, which corrects it by a study's own labels."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.special import softmax

from core.opinion.cues import Measures, measure
from core.opinion.materials import Case, Example
from core.opinion.regression import OPINION, POLARITY, NamedWeights, Question, fit
from core.opinion.starter import starter, wording
from core.records.arrays import Floats
from core.records.labels import Label
from core.records.opinions import POLARITIES

PENALTY = 300
"""Shrinks the correction, so that a few labels can help and can do little harm."""


class CueModel:
    """Without examples it is `starter`."""

    def __init__(self, examples: Sequence[Example], folds: Mapping[int, int]) -> None:
        measures = _measured([example.case for example in examples])
        self._opinion = _Corrected(OPINION, examples, measures, folds)
        self._polarity = _Corrected(POLARITY, examples, measures, folds)

    def opinion(self, cases: Sequence[Case]) -> Floats:
        return self._opinion.held_out(cases)[:, 1]

    def polarity(self, cases: Sequence[Case]) -> list[Label]:
        return _likeliest(self._polarity.held_out(cases))

    def from_measures(self, measures: Measures) -> tuple[Floats, list[Label]]:
        """Opinion and polarity in bulk, by all that was learned: not for labelled sentences."""
        opinion, polarity = self._opinion, self._polarity
        return opinion.chances(measures)[:, 1], _likeliest(polarity.chances(measures))

    @property
    def weights(self) -> NamedWeights:
        return {**OPINION.named(self._opinion.weights), **POLARITY.named(self._polarity.weights)}


class _Corrected:
    def __init__(
        self,
        question: Question,
        examples: Sequence[Example],
        measures: Measures,
        folds: Mapping[int, int],
    ) -> None:
        self._starter = starter(question)
        self._folds = folds
        terms = self._starter.terms(measures)
        targets = question.targets([example.labels for example in examples])
        offsets = self._starter.held_out_logits(terms, [e.case.tagged.text for e in examples])
        fold_of = np.array([folds[example.case.id] for example in examples])

        # The key None, which is no example's fold, gets the correction from all of them.
        self._corrections = {}
        for fold in {None, *folds.values()}:
            rest = fold_of != fold
            self._corrections[fold] = fit(
                question, terms[rest], targets[rest], PENALTY, offsets[rest]
            )
        self.weights = self._starter.weights + self._corrections[None]

    def chances(self, measures: Measures) -> Floats:
        return np.asarray(softmax(self._starter.terms(measures) @ self.weights, axis=1))

    def held_out(self, cases: Sequence[Case]) -> Floats:
        terms = self._starter.terms(_measured(cases))
        logits = self._starter.held_out_logits(terms, [case.tagged.text for case in cases])
        for row, case in enumerate(cases):
            logits[row] += terms[row] @ self._corrections[self._folds.get(case.id)]
        return np.asarray(softmax(logits, axis=1))


def _measured(cases: Sequence[Case]) -> Measures:
    return measure([case.tagged for case in cases], wording())


def _likeliest(chances: Floats) -> list[Label]:
    return [POLARITIES[index] for index in chances.argmax(axis=1)]
