"""Retraining the model on view, and measuring what the taught labels have done for it.

Every score is held out: a labelled sentence is predicted by a fit that never saw its document.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from core.opinion.models.registry import polarity_labels
from core.records.codebook import Codebook
from core.records.errors import MissingData
from core.records.judgments import Standard
from core.records.labels import Level, Meaning
from core.records.models import Run, Task
from core.records.opinions import ScoreChange
from core.records.progress import Progress, silent
from core.review.filters import MAIN_MODEL, ModelChoice
from core.review.teaching import LearningCurve, Retraining
from core.study.codebook import load_codebook
from core.study.corrections import taught_labels
from core.study.file import Study
from core.study.predictions import chosen_run
from core.study.runs import current_run
from core.study.sentence_list import label_moves, stored_probabilities
from core.workflows.annotation.gold import default_standard, standard_labels
from core.workflows.opinion.choosing import spec_to_retrain
from core.workflows.opinion.predicting import retrain
from core.workflows.opinion.seen import scorable_labels, unseen_by

CURVE_STEPS = 5

Labels = Mapping[int, str]


@dataclass(frozen=True)
class _TestSet:
    standard: Standard | None
    labels: Labels

    def measure(self, gold: Labels, predicted: Labels) -> float | None:
        """Macro-F1 on a standard. On taught sentences, accuracy, since their classes are skewed."""
        return _macro_f1(gold, predicted) if self.standard else _accuracy(gold, predicted)

    def move(
        self, measure: Callable[[Labels, Labels], float | None], before: Labels, after: Labels
    ) -> ScoreChange | None:
        """The score before and after.

        The earlier one is given only if it covers the same sentences.
        """
        gold = {id: label for id, label in self.labels.items() if id in after}
        if not gold or (score := measure(gold, after)) is None:
            return None
        earlier = measure(gold, before) if gold.keys() <= before.keys() else None
        return ScoreChange(self.standard, len(gold), earlier, score)


def retrain_model(
    study: Study, model: ModelChoice = MAIN_MODEL, *, progress: Progress = silent
) -> Retraining:
    """Retrain a model, or the default if it can't learn. Changes count from this model's labels."""
    codebook, old = load_codebook(study), chosen_run(study, model.for_browsing())
    groups = _test_set(study, codebook, Level.COARSE, _scored_groups(codebook))
    polarities = _test_set(study, codebook, Level.FINE, polarity_labels(codebook))

    def predicted(run: Run | None) -> tuple[Labels, Labels]:
        if run is None:
            return {}, {}
        labels = scorable_labels(study, run, groups.labels)
        ids = unseen_by(study, run.model, polarities.labels)
        return _at_level(codebook, Level.COARSE, labels), _polarities(study, run, codebook, ids)

    groups_before, polarities_before = predicted(old)
    outcome = retrain(study, _name(study, model), old, progress=progress)
    new = current_run(study, Task.SENTENCES, outcome.model)
    groups_after, polarities_after = predicted(new)
    return Retraining(
        outcome.model,
        label_moves(study, new) if new else {},
        groups.move(groups.measure, groups_before, groups_after),
        polarities.move(_accuracy, polarities_before, polarities_after),
        outcome.scores,
    )


def learning_curve(study: Study, model: ModelChoice = MAIN_MODEL) -> LearningCurve:
    """The held-out score when the model learns the judgments and ever more of the taught labels."""
    codebook, spec = load_codebook(study), spec_to_retrain(study, _name(study, model))
    test = _test_set(study, codebook, Level.COARSE, _scored_groups(codebook))
    ids = set(unseen_by(study, spec.model, test.labels))
    taught = list(taught_labels(study))
    if not (taught and ids):
        return LearningCurve(spec.name, test.standard, len(ids), {})

    from core.opinion.models.contract import classify, fit
    from core.workflows.opinion.training_data import StudyTrainingData

    data = StudyTrainingData.as_last_run(study, silent)
    sentences = [sentence for sentence in data.sentences() if sentence.id in ids]

    def score_with(count: int) -> float | None:
        try:
            classifier = fit(spec, data.without(taught[count:]))
        except MissingData:
            return None
        predicted = data.readable(spec, classify(classifier, codebook, sentences))
        guesses = _at_level(codebook, Level.COARSE, {id: it.label for id, it in predicted.items()})
        return test.measure({id: test.labels[id] for id in guesses}, guesses) if guesses else None

    counts = sorted({len(taught) * step // CURVE_STEPS for step in range(CURVE_STEPS + 1)})
    return LearningCurve(
        spec.name, test.standard, len(sentences), {n: score_with(n) for n in counts}
    )


def _name(study: Study, model: ModelChoice) -> str | None:
    run = None if model.of_articles else chosen_run(study, model)
    return run.model.name if run else None


def _scored_groups(codebook: Codebook) -> list[str]:
    groups = codebook.classes(Level.COARSE)
    return [each for each in groups if codebook.meaning(each) != Meaning.UNCERTAIN]


def _test_set(study: Study, codebook: Codebook, level: Level, classes: Collection[str]) -> _TestSet:
    """The standard's sentences of these classes, or if it has none, the taught ones."""
    standard = default_standard(study)
    gold = standard_labels(study, standard, level)
    if labels := {id: label for id, label in gold.items() if label in classes}:
        return _TestSet(standard, labels)
    taught = _at_level(codebook, level, taught_labels(study))
    return _TestSet(None, {id: label for id, label in taught.items() if label in classes})


def _at_level(codebook: Codebook, level: Level, labels: Labels) -> Labels:
    return {id: each for id, label in labels.items() if (each := codebook.class_of(label, level))}


def _polarities(study: Study, run: Run, codebook: Codebook, ids: list[int]) -> Labels:
    """The likeliest polarity of each, also where the sentence was called a fact."""
    classes = [codebook.current(each) for each in run.classes]
    columns = [at for at, each in enumerate(classes) if each in polarity_labels(codebook)]
    rows = stored_probabilities(study, run, ids) if len(columns) > 1 else {}
    return {id: classes[max(columns, key=row.__getitem__)] for id, row in rows.items()}


def _macro_f1(gold: Labels, predicted: Labels) -> float | None:
    from core.statistics.scores import score

    truths, guesses = list(gold.values()), [predicted[id] for id in gold]
    one_document = [0] * len(gold)  # so that nothing is resampled
    return score(truths, guesses, one_document, sorted({*truths, *guesses}), 0).macro_f1.value


def _accuracy(gold: Labels, predicted: Labels) -> float:
    return sum(predicted[id] == label for id, label in gold.items()) / len(gold)
