"""A whole classifier, written as the recipe in `docs/architecture.md` says."""

import numpy as np

from core.models.contract import Classifier


class Exclaiming(Classifier):
    """Whatever ends in an exclamation mark gets the codebook's second label."""

    def __init__(self, data):
        self.classes = tuple(each.label for each in data.question)[:2]

    def predict(self, sentences):
        loud = np.array([sentence.tagged.text.endswith("!") for sentence in sentences])
        return np.column_stack([0.9 - 0.8 * loud, 0.1 + 0.8 * loud])
