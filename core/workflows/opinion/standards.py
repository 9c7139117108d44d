"""The study's standards, as the gold against which the classifiers are scored."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from core.annotation.standards import gold_labels
from core.records.codebook import Codebook
from core.records.judgments import Standard
from core.records.labels import Level, Meaning
from core.statistics.scores import Scores, score
from core.workflows.opinion.training_data import StudyTrainingData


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
