"""The one scorer: which items count, which predictions are wrong, and how sure a score is."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from core.coding.codebook.labels import Codebook, Level, Meaning
from core.coding.judgments import Standard
from core.coding.standards.gold import gold_labels
from core.corpus.store.traits import originals
from core.models.choosing import unseen_by
from core.models.runs import Model
from core.models.scoring.evaluations import Measurement, Remark, Subject, defined
from core.models.store.corrections import sentences_with_topics
from core.models.study_data import StudyTrainingData
from core.statistics.scores import PairedItem, Scores, score
from core.study.file import Study

T = TypeVar("T")


@dataclass(frozen=True)
class Gold:
    standard: Standard
    codebook: Codebook
    level: Level
    classes: Sequence[str]
    labels: Mapping[int, str]
    documents: Mapping[int, int]
    left_out: int
    """Sentences of the standard whose label is none of the classes."""
    seed: int

    def score(self, predicted: Mapping[int, str]) -> Scores | None:
        """The scores on the sentences that have a prediction at this level, if there are any.

        A prediction that is none of the classes is wrong.
        """
        guesses = {
            id: guess
            for id in self.labels
            if id in predicted and (guess := self.codebook.class_of(predicted[id], self.level))
        }
        if not guesses:
            return None
        scores = score(
            [self.labels[id] for id in guesses],
            list(guesses.values()),
            [self.documents[id] for id in guesses],
            list(dict.fromkeys([*self.classes, *guesses.values()])),
            self.seed,
        )
        return replace(scores, by_class={each: scores.by_class[each] for each in self.classes})


def golds(data: StudyTrainingData, level: Level, classes: Sequence[str] = ()) -> list[Gold]:
    """Each standard's gold labels in these classes, or else in all that aren't uncertain."""
    codebook, seed = data.codebook, data.settings.seed
    classes = classes or [
        each for each in codebook.classes(level) if codebook.meaning(each) != Meaning.UNCERTAIN
    ]
    documents = {sentence.id: sentence.judgments[0].document_id for sentence in data.judged}
    found = []
    for standard in Standard:
        every = gold_labels(data.judged, standard, level)
        labels = {id: label for id, label in every.items() if label in classes}
        left_out = len(every) - len(labels)
        found.append(Gold(standard, codebook, level, classes, labels, documents, left_out, seed))
    return found


def commonest(labels: Iterable[T]) -> T:
    return Counter(labels).most_common(1)[0][0]


def with_coverage(model: Measurement, scores: Scores | None, in_gold: int) -> Measurement:
    """Say so if a model has no prediction for some of the gold's items."""
    unpredicted = in_gold - (scores.count if scores else 0)
    if not unpredicted:
        return model
    return replace(
        model,
        figures={**model.figures, **defined(unpredicted=unpredicted)},
        remarks=(*model.remarks, Remark.WITHOUT_UNPREDICTED),
    )


def with_scores(model: Measurement, scores: Scores | None) -> list[Measurement]:
    """The model's measurement with its headline figures, and then one for each class."""
    if scores is None:
        return [replace(model, figures={**model.figures, **defined(count=0)}, predictions_of="")]
    headline = defined(
        count=scores.count,
        macro_f1=scores.macro_f1,
        accuracy=scores.accuracy,
        balanced_accuracy=scores.balanced_accuracy,
    )
    by_class = (
        Measurement(
            Subject.CLASS,
            model.name,
            defined(count=each.count, recall=each.recall, precision=each.precision, f1=each.f1),
            {**model.scope, "class": name},
            predictions_of=model.predictions_of,
        )
        for name, each in scores.by_class.items()
    )
    return [replace(model, figures={**model.figures, **headline}), *by_class]


@dataclass(frozen=True)
class ModelLabels:
    """What a model said of some sentences."""

    model: Model
    classes: Collection[str]
    labels: Mapping[int, str]

    def can_give(self, label: str, codebook: Codebook, level: Level) -> bool:
        within_reach = (codebook.class_of(codebook.current(it), level) for it in self.classes)
        return level is Level.COARSE or self.model.is_imported or label in within_reach


def paired_sentences(
    study: Study,
    codebook: Codebook,
    level: Level,
    gold: Mapping[int, str],
    first: ModelLabels,
    second: ModelLabels,
) -> Iterator[PairedItem]:
    """The sentences that both models predict at this level, could get right and never saw."""
    models = (first, second)
    scored = {
        label
        for label in set(gold.values())
        if codebook.meaning(label) != Meaning.UNCERTAIN
        and all(each.can_give(label, codebook, level) for each in models)
    }
    ids = {id for id in gold if gold[id] in scored}
    for each in models:
        ids = set(unseen_by(study, each.model, ids & each.labels.keys()))
    stories = originals(study)
    for id, document, *_ in sentences_with_topics(study, ids):
        one, other = (codebook.class_of(each.labels[id], level) for each in models)
        if one and other:
            yield PairedItem(id, stories.get(document, document), gold[id], one, other)
