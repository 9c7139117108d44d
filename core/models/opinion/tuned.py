"""The default models: `starter`, and `tuned`, which corrects it by a study's own labels."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
from scipy.special import softmax

from core.corpus.documents import Unit
from core.models.contract import (
    OTHER_EDITION,
    OpinionClassifier,
    PolarityClassifier,
    PredictedSentence,
)
from core.models.opinion.cues import Measures, measure
from core.models.opinion.explanation import explain_by_cues, in_labels
from core.models.opinion.regression import (
    OPINION,
    POLARITY,
    CueTask,
    NamedWeights,
    half_balanced,
    regress,
    regress_without_base_rate,
)
from core.models.opinion.starter import edition, starter, wording
from core.models.predictions import Explanation
from core.models.training_data import LabelledSentence, TaggedSentence, TrainingData
from core.statistics.bootstrap import Floats, Mask
from core.text.tagging import tag

PENALTIES = {OPINION: 50, POLARITY: 300}
"""They shrink the correction, so that a few labels can help and can do little harm."""

TAUGHT_PENALTY, TAUGHT_INTERCEPT_PENALTY = 150, 3
"""Taught labels say more about where the line lies than about the cues. Chosen on NewsSD."""

_EDITION = "edition"


class CueModel:
    """`starter`, corrected by any examples. Their labels must be meanings."""

    def __init__(self, examples: Sequence[LabelledSentence], folds: Mapping[int, int]) -> None:
        self._measured = lru_cache(1)(_measured)  # the examples are usually predicted next
        measures = self._measured(tuple(example.sentence for example in examples))
        self._opinion = _Corrected(OPINION, examples, measures, folds)
        self._polarity = _Corrected(POLARITY, examples, measures, folds)

    def opinion(self, sentences: Sequence[TaggedSentence]) -> Floats:
        return self._opinion.held_out(sentences, self._measured(tuple(sentences)))[:, 1]

    def polarities(self, sentences: Sequence[TaggedSentence]) -> Floats:
        return self._polarity.held_out(sentences, self._measured(tuple(sentences)))

    def from_measures(self, measures: Measures) -> tuple[Floats, Floats]:
        """Opinion and polarities in bulk, by all that was learned: not for labelled sentences."""
        return self._opinion.chances(measures)[:, 1], self._polarity.chances(measures)

    @property
    def weights(self) -> NamedWeights:
        return {**OPINION.named(self._opinion.weights), **POLARITY.named(self._polarity.weights)}


class TunedClassifier(OpinionClassifier):
    reads_cues = True

    def __init__(self, data: TrainingData) -> None:
        super().__init__(data)
        examples = self._examples(data)
        self._model = CueModel(examples, data.folds if examples else {})
        self.learned_from = len(examples)

    def _examples(self, data: TrainingData) -> Sequence[LabelledSentence]:
        return data.examples_by_meaning

    def opinion(self, sentences: Sequence[TaggedSentence]) -> Floats:
        return self._model.opinion(sentences)

    def polarities(self, sentences: Sequence[TaggedSentence]) -> Floats:
        return self._model.polarities(sentences)

    def predict_by_cues(self, cues: Measures) -> Floats:
        return self._combined(*self._model.from_measures(cues))

    def learned(self) -> Mapping[str, object]:
        return {**self._model.weights, _EDITION: edition()}

    @classmethod
    def explain(cls, sentence: PredictedSentence) -> Explanation:
        kept = sentence.learned([_EDITION, *OPINION.classes, *POLARITY.classes])
        if kept.get(_EDITION) != edition():
            return Explanation(note=OTHER_EDITION)
        tagged = tag(sentence.text, is_long=sentence.question.unit is not Unit.SENTENCE)
        why = explain_by_cues(tagged, kept, sentence.question.meaning(sentence.label))
        return in_labels(why, sentence.question, sentence.label)


class StarterClassifier(TunedClassifier):
    is_cross_validated = True

    def _examples(self, data: TrainingData) -> Sequence[LabelledSentence]:
        return []

    @classmethod
    def was_fitted_on(cls, text: str) -> bool:
        return starter(OPINION).was_fitted_on(text)


class TunedPolarity(PolarityClassifier):
    def __init__(self, data: TrainingData) -> None:
        super().__init__(data)
        self._model = self._fit(data)

    def _fit(self, data: TrainingData) -> CueModel:
        return CueModel(data.examples_by_meaning, data.folds)

    def polarities(self, sentences: Sequence[TaggedSentence]) -> Floats:
        return self._model.polarities(sentences)

    def learned(self) -> Mapping[str, object]:
        return {**self._model.weights, _EDITION: edition()}

    @classmethod
    def explain(cls, sentence: PredictedSentence) -> Explanation:
        why = TunedClassifier.explain(sentence)
        return replace(why, cues={k: v for k, v in why.cues.items() if k == sentence.label})


class StarterPolarity(TunedPolarity):
    is_cross_validated = True

    def _fit(self, data: TrainingData) -> CueModel:
        return CueModel([], {})

    @classmethod
    def was_fitted_on(cls, text: str) -> bool:
        return starter(POLARITY).was_fitted_on(text)


class _Corrected:
    def __init__(
        self,
        task: CueTask,
        examples: Sequence[LabelledSentence],
        measures: Measures,
        folds: Mapping[int, int],
    ) -> None:
        self._starter = starter(task)
        self._folds = folds
        terms = self._starter.terms(measures)
        targets = task.targets([example.labels for example in examples])
        if task is OPINION:
            targets *= np.reshape([example.weight for example in examples], (-1, 1))
        offsets = self._starter.held_out_logits(terms, [e.sentence.text for e in examples])
        is_taught = np.array([example.is_taught for example in examples], bool)
        fold_of = np.array([folds[example.sentence.id] for example in examples])

        # The key None, which is no example's fold, gets the correction from all of them.
        self._corrections = {}
        for fold in {None, *folds.values()}:
            rest = fold_of != fold
            self._corrections[fold] = _correction(
                task, terms[rest], targets[rest], offsets[rest], is_taught[rest]
            )
        self.weights = self._starter.weights + self._corrections[None]

    def chances(self, measures: Measures) -> Floats:
        return np.asarray(softmax(self._starter.terms(measures) @ self.weights, axis=1))

    def held_out(self, sentences: Sequence[TaggedSentence], measures: Measures) -> Floats:
        terms = self._starter.terms(measures)
        logits = self._starter.held_out_logits(terms, [sentence.text for sentence in sentences])
        for row, sentence in enumerate(sentences):
            logits[row] += terms[row] @ self._corrections[self._folds.get(sentence.id)]
        return np.asarray(softmax(logits, axis=1))


def _correction(
    task: CueTask, terms: Floats, targets: Floats, offsets: Floats, is_taught: Mask
) -> Floats:
    penalties = task.penalties(PENALTIES[task])
    if task is POLARITY:
        return regress_without_base_rate(terms, targets, penalties, offsets, is_taught)
    if is_taught.any():
        for_taught = np.append(task.penalties(TAUGHT_PENALTY)[:-1], TAUGHT_INTERCEPT_PENALTY)
        penalties += is_taught.mean() * (for_taught - penalties)
    return regress(terms, half_balanced(targets, is_taught), penalties, offsets)


def _measured(sentences: Sequence[TaggedSentence]) -> Measures:
    return measure([sentence.tagged for sentence in sentences], wording())
