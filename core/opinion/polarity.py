"""The paper's sentence polarity: the words' mean orientation, between two estimated cut-offs."""

from collections.abc import Sequence

import numpy as np

from core.opinion.materials import Case, Materials
from core.opinion.orientation import mean_orientation
from core.opinion.regression import POLARITY
from core.opinion.settings import WordClasses
from core.records.arrays import Floats
from core.records.labels import Label
from core.text.tagging import Tagged


class OrientationPolarity:
    def __init__(self, materials: Materials, word_classes: WordClasses) -> None:
        self._lexicon = materials.lexicon()
        self._classes = word_classes.members
        self._folds = materials.folds

        sample = np.array([self._score(sentence) for sentence in materials.opinions()])
        targets = POLARITY.targets([example.labels for example in materials.examples])
        fold_of = np.array([self._folds[example.case.id] for example in materials.examples])
        self._cut_offs = {
            fold: cut_offs(sample, targets[fold_of != fold].sum(axis=0))
            for fold in {None, *self._folds.values()}
        }

    def polarity(self, cases: Sequence[Case]) -> list[Label]:
        return [self._polarity(case) for case in cases]

    def _polarity(self, case: Case) -> Label:
        score = self._score(case.tagged)
        below, above = self._cut_offs[self._folds.get(case.id)]
        if score > above:
            return Label.POSITIVE
        return Label.NEGATIVE if score < below else Label.NEUTRAL

    def _score(self, sentence: Tagged) -> float:
        return mean_orientation(self._lexicon.entries_in(sentence), self._classes)


def cut_offs(scores: Floats, labelled: Floats) -> tuple[float, float]:
    """t_n and t_p, which cut from the scores the shares that the labels have, or else thirds.

    `labelled` counts the positive, the negative and the neutral labels.
    """
    if np.isnan(scores).all():
        return 0, 0
    positive, negative, _ = labelled / labelled.sum() if labelled.any() else [1 / 3] * 3
    below, above = np.nanquantile(scores, [negative, 1 - positive])
    return below, above
