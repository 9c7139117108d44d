"""Every sentence classifier on the same sentences."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from core.opinion.bayes import Pruning, SentenceBayes
from core.opinion.classifiers import CLASSIFIERS, CUE_MODELS, classify
from core.opinion.materials import Lacking
from core.opinion.polarity import OrientationPolarity
from core.opinion.tuned import CueModel
from core.records.opinions import Verdict
from core.study.predictions import sentences_with_verdicts, set_verdicts
from core.text.wordnet import find_wordnet
from core.workflows.opinion.materials import StudyMaterials


@dataclass
class Comparison:
    verdicts: dict[str, dict[int, Verdict]] = field(default_factory=dict)
    lacks: dict[str, str] = field(default_factory=dict)
    prunings: dict[str, Pruning] = field(default_factory=dict)


def compare(materials: StudyMaterials, asked: Iterable[int] = ()) -> Comparison:
    """Store verdicts on the labelled sentences, on these, and on those asked about before."""
    cases = materials.cases([*asked, *sentences_with_verdicts(materials.study)])
    comparison = Comparison()
    for done, (name, build) in enumerate(CLASSIFIERS.items()):
        materials.progress(f"Running {name}", done, len(CLASSIFIERS))
        try:
            classifier = build(materials)
        except Lacking as lack:
            comparison.lacks[name] = str(lack)
            continue
        if isinstance(classifier, CueModel):
            comparison.verdicts[name] = classify(classifier, classifier, cases)
            continue
        polarity = materials.shared(OrientationPolarity, materials.settings.word_classes)
        comparison.verdicts[name] = classify(classifier, polarity, cases)
        if isinstance(classifier, SentenceBayes) and classifier.pruning:
            comparison.prunings[name] = classifier.pruning
    set_verdicts(materials.study, {name: comparison.verdicts.get(name, {}) for name in CLASSIFIERS})
    return comparison


def method_notes(materials: StudyMaterials, model: str) -> list[str]:
    """Where a model that ran had to depart from the paper's method."""
    notes = []
    if model.startswith("similarity") and not find_wordnet():
        notes.append(
            "Without WordNet, similarity compares words and phrases only. "
            "`aisle fetch wordnet` adds synsets."
        )
    if model not in CUE_MODELS and materials.sample.keeps_judged_articles:
        notes.append(
            "Most typed articles hold a judged sentence, so they stay in training, and each "
            "sentence is predicted without its own article."
        )
    return notes
