"""The study's standards, as the gold against which the classifiers are scored."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from core.annotation.standards import gold_labels
from core.opinion.scores import Scores, score
from core.records.judgments import Standard
from core.records.labels import Coarse, Label, Level
from core.study.predictions import predicted_labels
from core.workflows.opinion.materials import StudyMaterials

FACT_AND_OPINION = (Coarse.FACT, Coarse.OPINION)


@dataclass(frozen=True)
class Gold:
    standard: Standard
    classes: Sequence[Label | Coarse]
    labels: Mapping[int, Label | Coarse]
    documents: Mapping[int, int]
    left_out: int
    """Sentences of the standard whose label is none of the classes."""
    seed: int

    def score(self, predicted: Mapping[int, Label | Coarse]) -> Scores | None:
        """On the sentences that have a prediction, if there are any."""
        ids = [id for id in self.labels if id in predicted]
        if not ids:
            return None
        gold, guesses, documents = (
            [self.labels[id] for id in ids],
            [predicted[id] for id in ids],
            [self.documents[id] for id in ids],
        )
        return score(gold, guesses, documents, self.classes, self.seed)


def golds(materials: StudyMaterials, level: Level, classes: Sequence[Label | Coarse]) -> list[Gold]:
    documents = {sentence.id: sentence.judgments[0].document_id for sentence in materials.judged}
    found = []
    for standard in Standard:
        every = gold_labels(materials.judged, standard, level)
        labels = {id: label for id, label in every.items() if label in classes}
        left_out = len(every) - len(labels)
        found.append(Gold(standard, classes, labels, documents, left_out, materials.settings.seed))
    return found


def coarse(label: Label | Coarse) -> Coarse:
    return label.coarse if isinstance(label, Label) else label


def stored_scores(materials: StudyMaterials) -> dict[Standard, tuple[int, float | None]]:
    """The count and the macro-F1 of the current predictions, on each standard that has any."""
    labels = predicted_labels(materials.study, [sentence.id for sentence in materials.judged])
    predicted = {id: label.coarse for id, label in labels.items()}
    return {
        gold.standard: (scores.count, scores.macro_f1.value)
        for gold in golds(materials, Level.COARSE, FACT_AND_OPINION)
        if (scores := gold.score(predicted))
    }
