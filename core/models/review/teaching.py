"""Teaching a model: retraining it, and what the labels have done.

Every score is held out: a labelled sentence is predicted by a fit that never saw its document.
"""

import random
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from core.base.errors import MissingData
from core.base.imports import on_first_use
from core.base.progress import Progress, silent
from core.coding.codebook.labels import Level
from core.coding.codebook.questions import Question
from core.coding.judgments import Standard
from core.coding.standards.gold import standard_to_score_against
from core.coding.standards.settling import judged_sentences
from core.coding.store.codebook import load_question
from core.corpus.store.documents import sentences_by_id
from core.corpus.store.traits import stories
from core.models.choosing import spec_to_retrain
from core.models.predicting import retrain
from core.models.predictions import ScoreChange
from core.models.registry import ModelSpec, polarity_labels
from core.models.runs import MAIN_MODEL, ModelChoice, Run, Task
from core.models.scoring.scorer import Gold, scorable_labels, sentence_gold, unseen_by
from core.models.store.corrections import taught_labels
from core.models.store.predictions import chosen_run
from core.models.store.runs import current_run
from core.models.store.sentence_list import label_moves
from core.models.store.tallies import stored_probabilities
from core.study.file import Study

with on_first_use():
    from core.models import contract, study_data


CURVE_STEPS = 5
SHUFFLES = 3
"""A gain must lead each. On NewsSD, one alone let 2 of 40 shuffled lessons pass as gains."""

Labels = Mapping[int, str]


class Verdict(StrEnum):
    """What a change in a score amounts to."""

    NO_EFFECT = "no effect"
    CHANCE = "could be chance"
    UNFAIR = "no fair test"
    """It is on taught sentences, where the earlier model, which doubted them, had to be poor."""
    LIKE_SHUFFLED = "no clear lead over shuffled labels"
    """Even shuffled labels say how common each is, and that alone can raise a score."""
    GAIN = "a gain"
    LOSS = "a loss"


@dataclass(frozen=True)
class Effect:
    change: ScoreChange
    verdict: Verdict | None
    """None where there is no earlier score."""


@dataclass(frozen=True)
class Retraining:
    model: str
    moves: Mapping[tuple[str, str], int]
    """How many sentences went from one label to another, the commonest move first."""
    score: Effect | None
    """By group: macro-F1 on a standard, or else accuracy, since taught classes are skewed."""
    polarity: Effect | None
    """The accuracy on positive, negative and neutral opinions, supposing each is an opinion."""
    by_standard: tuple[ScoreChange, ...]
    """Macro-F1 on every standard."""

    @property
    def changed(self) -> int:
        return sum(self.moves.values())


@dataclass(frozen=True)
class LearningCurve:
    model: str
    standard: Standard | None
    """None where the taught sentences are scored."""
    sentences: int
    scores: Mapping[int, float | None]
    """As in `Retraining.score`, by the number of taught labels. Empty until there is one."""
    whole: Effect | None = None
    """From the first point that has a score to the last."""


def retrain_model(
    study: Study,
    model: ModelChoice = MAIN_MODEL,
    standard: Standard | None = None,
    *,
    progress: Progress = silent,
) -> Retraining:
    """Retrain a model, or the default if it can't learn. Changes count from this model's labels."""
    question, old = load_question(study), chosen_run(study, model.for_browsing())
    groups = _test_set(study, standard, Level.COARSE)
    polarities = _test_set(study, standard, Level.FINE, polarity_labels(question))

    def predicted(run: Run | None) -> tuple[Labels, Labels]:
        if run is None:
            return {}, {}
        labels = scorable_labels(study, run, groups.labels)
        ids = unseen_by(study, run.model, polarities.labels)
        return labels, _polarities(study, run, question, ids)

    groups_before, polarities_before = predicted(old)
    outcome = retrain(study, _name(study, model), old, progress=progress)
    new = current_run(study, Task.SENTENCES, outcome.model)
    groups_after, polarities_after = predicted(new)
    spec = spec_to_retrain(study, outcome.model)
    shuffled = _labels_if_shuffled(study, spec, groups)
    return Retraining(
        outcome.model,
        label_moves(study, new) if new else {},
        _effect(groups, groups_before, groups_after, shuffled),
        _effect(polarities, polarities_before, polarities_after),
        outcome.scores,
    )


def learning_curve(
    study: Study, model: ModelChoice = MAIN_MODEL, standard: Standard | None = None
) -> LearningCurve:
    """The held-out score when the model learns the judgments and ever more of the taught labels."""
    spec = spec_to_retrain(study, _name(study, model))
    test = _test_set(study, standard, Level.COARSE)
    ids = set(unseen_by(study, spec.model, test.labels))
    taught = list(taught_labels(study))
    if not (taught and ids):
        return LearningCurve(spec.name, test.standard, len(ids), {})

    data = study_data.StudyTrainingData.as_last_run(study, silent)
    counts = sorted({len(taught) * step // CURVE_STEPS for step in range(CURVE_STEPS + 1)})
    labels = {n: _held_out(spec, data.without(taught[n:]), ids) for n in counts}
    fitted = list(filter(None, labels.values()))
    shuffled = _labels_if_shuffled(study, spec, test)
    return LearningCurve(
        spec.name,
        test.standard,
        len(ids),
        {n: test.headline(each, by_accuracy=not test.standard) for n, each in labels.items()},
        _effect(test, fitted[0], fitted[-1], shuffled) if len(fitted) > 1 else None,
    )


def _held_out(spec: ModelSpec, data: "study_data.StudyTrainingData", ids: Container[int]) -> Labels:
    """What a new fit says of these labelled sentences. Nothing, if it has too few labels."""
    try:
        classifier = contract.fit(spec, data)
    except MissingData:
        return {}
    sentences = [sentence for sentence in data.labelled if sentence.id in ids]
    predicted = data.readable(spec, contract.classify(classifier, data.question, sentences))
    return {id: it.label for id, it in predicted.items()}


def _labels_if_shuffled(study: Study, spec: ModelSpec, test: Gold[int]) -> Iterator[Labels]:
    """What the model says each time that any taught labels are dealt out anew."""
    data = study_data.StudyTrainingData.as_last_run(study, silent)
    taught = [each for each in data.examples if each.is_taught]
    for seed in range(SHUFFLES if taught else 0):
        dealt, other = iter(random.Random(seed).sample(taught, len(taught))), data.without(())
        other.examples = [
            replace(next(dealt), sentence=each.sentence) if each.is_taught else each
            for each in data.examples
        ]
        yield _held_out(spec, other, test.labels)


def _effect(
    test: Gold[int], before: Labels, after: Labels, shuffled: Iterable[Labels] = ()
) -> Effect | None:
    by_accuracy = not test.standard or test.level is Level.FINE
    if not (change := test.change(before, after, by_accuracy)):
        return None
    if change.before is None:
        return Effect(change, None)
    if change.could_be_chance:
        return Effect(change, Verdict.CHANCE if change.moved else Verdict.NO_EFFECT)
    if not test.standard:
        return Effect(change, Verdict.UNFAIR)
    if not change.has_risen:
        return Effect(change, Verdict.LOSS)
    leads = (test.change(labels, after, by_accuracy) for labels in shuffled if labels)
    is_clear = all(lead and lead.has_risen for lead in leads)
    return Effect(change, Verdict.GAIN if is_clear else Verdict.LIKE_SHUFFLED)


def _name(study: Study, model: ModelChoice) -> str | None:
    run = None if model.of_articles else chosen_run(study, model)
    return run.model.name if run else None


def _test_set(
    study: Study, standard: Standard | None, level: Level, classes: Sequence[str] | None = None
) -> Gold[int]:
    """The standard's sentences of these classes, or if it has none, the taught ones."""
    judged = judged_sentences(study)
    gold = sentence_gold(
        study, judged, standard or standard_to_score_against(judged), level, classes
    )
    if gold.labels:
        return gold
    question, scored = gold.question, set(gold.classes)
    taught = {id: question.class_of(it, level) for id, it in taught_labels(study).items()}
    labels = {id: it for id, it in taught.items() if it and scored >= {*question.labels_in(it)}}
    documents = {id: it.document_id for id, it in sentences_by_id(study, labels).items()}
    story = stories(study, documents.values())
    clusters = {id: story[document] for id, document in documents.items()}
    return replace(gold, labels=labels, clusters=clusters, standard=None)


def _polarities(study: Study, run: Run, question: Question, ids: list[int]) -> Labels:
    """The likeliest polarity of each, also where the sentence was called a fact."""
    classes = [question.current(each) for each in run.classes]
    columns = [at for at, each in enumerate(classes) if each in polarity_labels(question)]
    rows = stored_probabilities(study, run, ids) if len(columns) > 1 else {}
    return {id: classes[max(columns, key=row.__getitem__)] for id, row in rows.items()}
