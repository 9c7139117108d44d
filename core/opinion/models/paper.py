"""What the paper's sentence classifiers share: their training sample, polarity and explanation."""

from collections.abc import Sequence

from core.opinion.explanation import explain_by_lexicon, in_labels
from core.opinion.models.contract import PredictedSentence
from core.opinion.models.meanings import OpinionClassifier
from core.opinion.models.polarity import OrientationPolarity
from core.opinion.orientation import Lexicon
from core.opinion.training_data import TaggedSentence, TrainingData
from core.records.evaluations import Remark
from core.records.opinions import Explanation
from core.statistics.arrays import Floats
from core.text.tagging import tag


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
        tagged, codebook = tag(sentence.text), sentence.codebook
        why = explain_by_lexicon(
            sentence.model,
            tagged,
            Lexicon(sentence.lexicon(tagged.words)),
            sentence.settings.word_classes,
            codebook.meaning(sentence.label),
        )
        return in_labels(why, codebook, sentence.label)
