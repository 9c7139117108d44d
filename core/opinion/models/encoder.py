"""`encoder`: a transformer's vectors under a head that learns from the study's labels."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from core.opinion.encoder import adapter
from core.opinion.encoder.base import require_encoder
from core.opinion.encoder.head import Head, classes_for, fit_head
from core.opinion.encoder.occlusion import explain_by_occlusion
from core.opinion.folds import rows_by_fold
from core.opinion.models.contract import (
    OTHER_EDITION,
    Classifier,
    Learned,
    PredictedSentence,
    Stretch,
    check_labels,
)
from core.opinion.models.registry import polarity_labels
from core.opinion.training_data import TaggedSentence, TrainingData
from core.opinion.vectors import Embedder
from core.records.errors import MissingData
from core.records.opinions import Explanation
from core.statistics.arrays import Floats

_EDITION = "edition"
_CLASSES = "classes"
_FOLDS = "folds"


class EncoderClassifier(Classifier):
    def __init__(self, data: TrainingData) -> None:
        if not data.codebook.has_meanings:
            check_labels(data)
        examples = [each for each in data.examples if data.is_english(each.sentence.id)]
        self._data = data
        self.learned_from = len(examples)
        self.classes = self._head_classes = classes_for(
            data.codebook, {label for each in examples for label in each.labels}
        )
        vectors = data.vectors(self.embedder(), [each.sentence for each in examples])

        @cache
        def without(fold: int | None) -> Head:
            data.progress("Training the encoder's head", 0, 0)
            rest = [
                row for row, each in enumerate(examples) if data.folds[each.sentence.id] != fold
            ]
            labels = [examples[row].labels for row in rest]
            kept = enumerate(examples[row] for row in rest)
            taught = {at: each.weight for at, each in kept if each.is_taught}
            return fit_head(data.codebook, self._head_classes, vectors[rest], labels, taught)

        self._without = without

    @classmethod
    def embedder(cls) -> Embedder:
        return adapter.embedder()

    def predict(self, sentences: Sequence[TaggedSentence]) -> Floats:
        vectors = self._data.vectors(self.embedder(), sentences)
        found = np.zeros((len(sentences), len(self._head_classes)))
        for fold, rows in rows_by_fold(self._data.folds, (it.id for it in sentences)).items():
            found[rows] = self._without(fold).probabilities(vectors[rows])
        return found

    def predict_stretch(self, stretch: Stretch) -> Floats:
        return self._without(None).probabilities(stretch.vectors(self.embedder()))

    @classmethod
    def predict_later(cls, learned: Learned, stretch: Stretch) -> Floats:
        require_encoder()
        if not (head := _kept_head(learned, None)):
            raise MissingData("Another version of Aisle began these predictions. Retrain to go on.")
        return head.probabilities(stretch.vectors(cls.embedder()))

    @classmethod
    def was_fitted_on(cls, text: str) -> bool:
        return adapter.was_fitted_on(text)

    def learned(self) -> Mapping[str, object]:
        folds = self._data.folds
        heads = {_key(fold): self._without(fold).as_json() for fold in {None, *folds.values()}}
        edition = self.embedder().edition
        return {**heads, _EDITION: edition, _CLASSES: self._head_classes, _FOLDS: folds}

    @classmethod
    def explain(cls, sentence: PredictedSentence) -> Explanation:
        kept, codebook = sentence.learned([_CLASSES, _FOLDS]), sentence.codebook
        try:
            require_encoder()
        except MissingData as lack:
            return Explanation(note=lack.message)
        if not (head := _kept_head(sentence.learned, kept[_FOLDS].get(str(sentence.id)))):
            return Explanation(note=OTHER_EDITION)
        classes = [codebook.current(each) for each in kept[_CLASSES]]
        return explain_by_occlusion(sentence.text, sentence.label, head, classes, codebook)


class EncoderPolarity(EncoderClassifier):
    """The same fit, supposing that each sentence is a positive, negative or neutral opinion."""

    def __init__(self, data: TrainingData) -> None:
        super().__init__(data)
        self.classes = polarity_labels(data.codebook)

    def predict(self, sentences: Sequence[TaggedSentence]) -> Floats:
        found = super().predict(sentences)[:, [self._head_classes.index(it) for it in self.classes]]
        return np.asarray(found / found.sum(axis=1, keepdims=True))


def _kept_head(learned: Learned, fold: int | None) -> Head | None:
    kept = learned([_EDITION, _key(fold)])
    is_current = kept[_EDITION] == adapter.embedder().edition
    return Head.from_json(kept[_key(fold)]) if is_current else None


def _key(fold: int | None) -> str:
    return "head" if fold is None else f"head without fold {fold}"
