"""Every sentence classifier by name. A new one is a class, a line here and a name in `settings`."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from core.opinion.bayes import SentenceBayes
from core.opinion.materials import Case, Materials, PolarityClassifier, SentenceClassifier
from core.opinion.polarity import OrientationPolarity
from core.opinion.settings import FEATURE_SETS, WordClasses
from core.opinion.similarity import Similarity
from core.opinion.tuned import CueModel
from core.records.arrays import Floats
from core.records.labels import Label
from core.records.opinions import Verdict

CUE_MODELS: Mapping[str, Callable[[Materials], CueModel]] = {
    "starter": lambda materials: CueModel([], {}),
    "tuned": lambda materials: CueModel(materials.examples, materials.folds),
}

CLASSIFIERS: Mapping[str, Callable[[Materials], SentenceClassifier]] = {
    "similarity-score": partial(Similarity, by_frequency=False),
    "similarity-frequency": partial(Similarity, by_frequency=True),
    **{
        f"bayes-{n}": partial(SentenceBayes, feature_set=n, is_multiple=False) for n in FEATURE_SETS
    },
    **{
        f"multiple-bayes-{n}": partial(SentenceBayes, feature_set=n, is_multiple=True)
        for n in FEATURE_SETS
    },
    **CUE_MODELS,
}

POLARITY_CLASSIFIERS: Mapping[str, Callable[[Materials], PolarityClassifier]] = {
    **{str(classes): partial(OrientationPolarity, word_classes=classes) for classes in WordClasses},
    **CUE_MODELS,
}


def verdicts(opinion: Floats, polarities: Sequence[Label]) -> list[Verdict]:
    """Fact, or opinion with its polarity. The confidence is that of fact against opinion."""
    return [
        Verdict(polarity if chance > 0.5 else Label.FACT, round(max(chance, 1 - chance), 3))
        for chance, polarity in zip(opinion.tolist(), polarities, strict=True)
    ]


def classify(
    classifier: SentenceClassifier, polarity: PolarityClassifier, cases: Sequence[Case]
) -> dict[int, Verdict]:
    found = verdicts(classifier.opinion(cases), polarity.polarity(cases))
    return {case.id: verdict for case, verdict in zip(cases, found, strict=True)}
