"""What every classifier of sentences offers. The contract tests run on each that is registered."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np

from core.base.errors import MissingData
from core.coding.codebook.labels import Level, Meaning
from core.coding.codebook.questions import Question
from core.models.opinion.cues import Measures
from core.models.predictions import POLARITIES, Explanation, LexiconEntry, Prediction
from core.models.registry import ModelSpec, Need
from core.models.scoring.evaluations import Remark
from core.models.settings import Settings
from core.models.training_data import Embedder, TaggedSentence, TrainingData, Vectors
from core.statistics.bootstrap import Floats, Mask

Learned = Callable[[Sequence[str]], Mapping[str, Any]]
"""Looks these keys up in what `Classifier.learned` returned."""

OTHER_EDITION = "Another version of Aisle made this prediction. Retrain to see why."


@dataclass(frozen=True)
class PredictedSentence:
    """A sentence to explain, with what the study kept of the run that predicted it."""

    id: int
    text: str
    label: str
    model: str
    question: Question
    settings: Settings
    learned: Learned
    lexicon: Callable[[Sequence[str]], Sequence[LexiconEntry]]
    """Looks these words up in the study's lexicon."""


@dataclass(frozen=True)
class Pruning:
    """Which training sentences a classifier kept."""

    kept: Mask
    dropped: list[list[int]]
    """For each round, how many sentences each feature set's classifier dropped."""
    stopped_early: bool


class Classifier(ABC):
    """A sentence model. Its constructor fits it to `TrainingData`, and may raise `MissingData`."""

    classes: tuple[str, ...]
    """Labels or groups of the study's codebook."""
    learned_from = 0
    """How many labelled sentences it learned from."""
    remarks: tuple[Remark, ...] = ()
    """Where it had to depart from its usual method."""
    pruning: Pruning | None = None
    reads_cues = False
    """Whether it can predict a study from the cues that were measured as the corpus was read."""
    is_cross_validated = False
    """Whether it predicts a sentence that it `was_fitted_on` by a fit that left that one out."""

    @abstractmethod
    def predict(self, sentences: Sequence[TaggedSentence]) -> Floats:
        """A row of probabilities over `classes` for each, by a fit that never saw its answer.

        For a `multiple` question they are independent, and need not sum to 1.
        """

    def predict_by_cues(self, cues: Measures) -> Floats:
        """For a model that `reads_cues`. Its rows for labelled sentences are never used."""
        raise NotImplementedError

    @classmethod
    def embedder(cls) -> Embedder | None:
        """The embedder of a slow model, or None for a model that can predict a study at once.

        A slow model's run begins with the sentences that matter most, and grows by `predict_later`.
        """
        return None

    @classmethod
    def predict_later(cls, learned: Learned, read: Callable[[Embedder], Vectors]) -> Floats:
        """Go on with a run: predict what `read` reads, by the stored `learned` values."""
        raise NotImplementedError

    @classmethod
    def was_fitted_on(cls, text: str) -> bool:
        """Whether it learned from the sentence before it was shipped. No score may count that."""
        return False

    def learned(self) -> Mapping[str, object]:
        """What the study should keep for `explain`, as JSON values."""
        return {}

    @classmethod
    def explain(cls, sentence: PredictedSentence) -> Explanation | None:
        """Why the sentence got its label. None from a classifier that has no explanations."""
        return None


def check_needs(spec: ModelSpec, data: TrainingData) -> None:
    """Raise `MissingData`, which says what the study lacks."""
    if Need.ARTICLE_TYPES in spec.needs:
        data.articles()
    if Need.LABELS in spec.needs:
        check_labels(data)
    if spec.pretrained:
        spec.pretrained.require()
    if Need.LEXICON in spec.needs and not data.lexicon().entries:
        raise MissingData(
            "It needs more text, so that words meet both positive and negative seeds."
        )


def check_labels(data: TrainingData) -> None:
    if len({label for example in data.examples for label in example.labels}) < 2:
        raise MissingData(
            f"It needs {data.question.noun}s with at least two different labels. "
            "Label a block, or merge judgments."
        )


def fit(spec: ModelSpec, data: TrainingData) -> Classifier:
    check_needs(spec, data)
    classifier: Classifier = spec.load()(data, *spec.arguments)
    return classifier


def decide(question: Question, classes: Sequence[str], probabilities: Floats) -> list[Prediction]:
    """The likeliest group, and the likeliest label in it. The confidence is that of the group.

    By labels alone, fact at 0.4 would beat three kinds of opinion at 0.2 each.
    A set has the labels that are likelier than not, and is as sure as its most doubtful label.
    """
    if question.is_multiple:
        sureness = np.maximum(probabilities, 1 - probabilities).min(axis=1).round(3).tolist()
        sets = (question.joined({*compress(classes, it)}) for it in (probabilities > 0.5).tolist())
        return list(map(Prediction, sets, sureness, map(tuple, probabilities.tolist())))
    coarse = [question.class_of(each, Level.COARSE) for each in classes]
    groups = list(dict.fromkeys(coarse))
    if len(groups) == 1:
        coarse = groups = list(classes)
    members = np.array([[each == group for each in coarse] for group in groups])
    of_groups = probabilities @ members.T
    chosen = np.where(members[of_groups.argmax(axis=1)], probabilities, -1).argmax(axis=1)
    rows = zip(chosen, of_groups.max(axis=1).tolist(), probabilities.tolist(), strict=True)
    return [Prediction(classes[at], round(sure, 3), tuple(row)) for at, sure, row in rows]


def classify(
    classifier: Classifier, question: Question, sentences: Sequence[TaggedSentence]
) -> dict[int, Prediction]:
    found = decide(question, classifier.classes, classifier.predict(sentences))
    return {sentence.id: prediction for sentence, prediction in zip(sentences, found, strict=True)}


class PolarityLabels:
    """Takes probabilities of positive, negative and neutral to the labels that mean them."""

    def __init__(self, question: Question) -> None:
        labels = [question.from_meaning(each) for each in POLARITIES]
        self.classes = tuple(dict.fromkeys(filter(None, labels)))
        self._shares = np.array(
            [[label == each for each in self.classes] for label in labels], float
        )
        self._shares[~self._shares.any(axis=1)] = 1 / len(self.classes)  # no label means this one

    def __call__(self, polarities: Floats) -> Floats:
        return np.asarray(polarities @ self._shares)


class PolarityClassifier(Classifier):
    def __init__(self, data: TrainingData) -> None:
        self._labels = PolarityLabels(data.question)
        self.classes = self._labels.classes

    @abstractmethod
    def polarities(self, sentences: Sequence[TaggedSentence]) -> Floats:
        """A row over `POLARITIES` for each, supposing that it is an opinion."""

    def predict(self, sentences: Sequence[TaggedSentence]) -> Floats:
        return self._labels(self.polarities(sentences))


class OpinionClassifier(Classifier):
    def __init__(self, data: TrainingData) -> None:
        self._labels = PolarityLabels(data.question)
        self.classes = (str(data.question.from_meaning(Meaning.FACT)), *self._labels.classes)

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
