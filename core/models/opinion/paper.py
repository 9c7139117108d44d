"""What the paper's sentence classifiers share: their training sample, polarity and explanation."""

from collections.abc import Sequence

import numpy as np

from core.coding.codebook.labels import Meaning
from core.models.contract import OpinionClassifier, PolarityClassifier, PredictedSentence
from core.models.opinion.explanation import explain_by_lexicon, in_labels
from core.models.opinion.orientation import Lexicon, mean_orientation
from core.models.opinion.regression import POLARITY
from core.models.predictions import POLARITIES, Explanation
from core.models.scoring.evaluations import Remark
from core.models.settings import WordClasses
from core.models.training_data import TaggedSentence, TrainingData
from core.statistics.bootstrap import Floats
from core.text.tagging import Tagged, tag


class PaperClassifier(OpinionClassifier):
    def __init__(self, data: TrainingData) -> None:
        super().__init__(data)
        self._data = data
        if data.keeps_judged_articles:
            self.remarks = (Remark.KEEPS_JUDGED_ARTICLES,)

    def polarities(self, sentences: Sequence[TaggedSentence]) -> Floats:
        polarity = self._data.shared(OrientationPolarity, self._data.settings.word_classes)
        return polarity.polarities(sentences)

    @classmethod
    def explain(cls, sentence: PredictedSentence) -> Explanation:
        tagged, question = tag(sentence.text), sentence.question
        why = explain_by_lexicon(
            sentence.model,
            tagged,
            Lexicon(sentence.lexicon(tagged.words)),
            sentence.settings.word_classes,
            question.meaning(sentence.label),
        )
        return in_labels(why, question, sentence.label)


class OrientationPolarity(PolarityClassifier):
    def __init__(self, data: TrainingData, word_classes: WordClasses) -> None:
        super().__init__(data)
        self._lexicon = data.lexicon()
        self._classes = word_classes.members
        self._folds = data.folds

        sample = np.array([self._score(sentence) for sentence in data.opinions()])
        targets = POLARITY.targets([example.labels for example in data.examples_by_meaning])
        fold_of = np.array(
            [self._folds[example.sentence.id] for example in data.examples_by_meaning]
        )
        self._cut_offs = {
            fold: cut_offs(sample, targets[fold_of != fold].sum(axis=0))
            for fold in {None, *self._folds.values()}
        }

    def polarities(self, sentences: Sequence[TaggedSentence]) -> Floats:
        """The method has no probabilities, so its choice gets them all."""
        return np.eye(len(POLARITIES))[
            [POLARITIES.index(self._polarity(sentence)) for sentence in sentences]
        ]

    def _polarity(self, sentence: TaggedSentence) -> Meaning:
        score = self._score(sentence.tagged)
        below, above = self._cut_offs[self._folds.get(sentence.id)]
        if score > above:
            return Meaning.POSITIVE
        return Meaning.NEGATIVE if score < below else Meaning.NEUTRAL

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
