"""Base classes for models of fact, opinion and polarity, whose output is in a study's labels."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np

from core.opinion.models.contract import Classifier
from core.opinion.training_data import TaggedSentence, TrainingData
from core.records.codebook import Codebook
from core.records.labels import Meaning
from core.records.opinions import POLARITIES
from core.statistics.arrays import Floats


class PolarityLabels:
    """Takes probabilities of positive, negative and neutral to the labels that mean them."""

    def __init__(self, codebook: Codebook) -> None:
        labels = [codebook.from_meaning(each) for each in POLARITIES]
        self.classes = tuple(dict.fromkeys(filter(None, labels)))
        self._shares = np.array(
            [[label == each for each in self.classes] for label in labels], float
        )
        self._shares[~self._shares.any(axis=1)] = 1 / len(self.classes)  # no label means this one

    def __call__(self, polarities: Floats) -> Floats:
        return np.asarray(polarities @ self._shares)


class PolarityClassifier(Classifier):
    def __init__(self, data: TrainingData) -> None:
        self._labels = PolarityLabels(data.codebook)
        self.classes = self._labels.classes

    @abstractmethod
    def polarities(self, sentences: Sequence[TaggedSentence]) -> Floats:
        """A row over `POLARITIES` for each, supposing that it is an opinion."""

    def predict(self, sentences: Sequence[TaggedSentence]) -> Floats:
        return self._labels(self.polarities(sentences))


class OpinionClassifier(Classifier):
    def __init__(self, data: TrainingData) -> None:
        self._labels = PolarityLabels(data.codebook)
        self.classes = (str(data.codebook.from_meaning(Meaning.FACT)), *self._labels.classes)

    @abstractmethod
    def opinion(self, sentences: Sequence[TaggedSentence]) -> Floats:
        """The probability that each sentence is an opinion."""

    @abstractmethod
    def polarities(self, sentences: Sequence[TaggedSentence]) -> Floats:
        """A row over `POLARITIES` for each, supposing that it is an opinion."""

    def predict(self, sentences: Sequence[TaggedSentence]) -> Floats:
        return self._combined(self.opinion(sentences), self.polarities(sentences))

    def _combined(self, opinion: Floats, polarities: Floats) -> Floats:
        return np.column_stack([1 - opinion, opinion[:, None] * self._labels(polarities)])
