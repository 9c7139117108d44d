"""Teaching a model: which sentences to label next, retraining, and what the labels have done.

Every score is held out: a labelled sentence is predicted by a fit that never saw its document.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from zlib import crc32

from core.base.errors import MissingData
from core.base.imports import on_first_use
from core.base.progress import Progress, silent
from core.coding.codebook.labels import Codebook, Level, Meaning
from core.coding.judgments import Standard
from core.coding.rounds.junk import worth_judging
from core.coding.standards.settling import default_standard, standard_labels
from core.coding.store.codebook import load_codebook
from core.corpus.documents import Sentence
from core.corpus.store.documents import sentences_by_id
from core.models.choosing import scorable_labels, spec_to_retrain, unseen_by
from core.models.predicting import retrain
from core.models.predictions import ScoreChange
from core.models.registry import polarity_labels
from core.models.review.view import Order, SentenceFilter
from core.models.runs import MAIN_MODEL, ModelChoice, Run, Task
from core.models.store import sentence_list
from core.models.store.corrections import labelled_texts, taught_labels
from core.models.store.predictions import chosen_run
from core.models.store.runs import current_run
from core.models.store.sentence_list import label_moves, stored_probabilities
from core.study.file import Study
from core.text.copies import fingerprint

with on_first_use():
    from core.models import contract, study_data

BATCH = 200
"""More than anyone labels between two retrains, each of which changes the order."""
MOST_CONSIDERED = 30_000
_BANDS = 3

CURVE_STEPS = 5

Labels = Mapping[int, str]


@dataclass(frozen=True)
class Retraining:
    model: str
    moves: Mapping[tuple[str, str], int]
    """How many sentences went from one label to another, the commonest move first."""
    score: ScoreChange | None
    """By group: macro-F1 on a standard, or else accuracy on the taught sentences."""
    polarity: ScoreChange | None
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


def sentences_to_teach(
    study: Study, view: SentenceFilter, run: Run | None, topic_is_phrase: bool = False
) -> list[int]:
    """The least sure third in a shuffled order, spread over documents, with fragments last.

    None has been judged or labelled, or awaits a judgment, and none is a copy of such a sentence
    or of another in the list. The very least sure alone would be too much alike to learn from.
    """
    is_chosen = view.order is Order.NATURAL
    if run and is_chosen:
        view = replace(view, order=Order.LEAST_SURE)
    ids = sentence_list.sentence_ids(study, view, run, None, MOST_CONSIDERED, topic_is_phrase)
    if is_chosen:
        bands = _BANDS if run else 1
        ranks = {id: (bands * at // len(ids), _shuffled(id)) for at, id in enumerate(ids)}
        ids.sort(key=ranks.__getitem__)

    of_document: Counter[int] = Counter()
    turns = {}
    for sentence in islice(_unlabelled(study, ids), BATCH):
        is_junk = not worth_judging([sentence])
        turns[sentence.id] = is_junk, of_document[sentence.document_id]
        of_document[sentence.document_id] += not is_junk
    return sorted(turns, key=turns.__getitem__) if is_chosen else list(turns)


def _shuffled(id: int) -> int:
    """A sentence's place is fixed, so that the list stays as it is until the next retrain."""
    return crc32(str(id).encode())


def _unlabelled(study: Study, ids: Sequence[int]) -> Iterator[Sentence]:
    taken = set(map(fingerprint, labelled_texts(study)))
    for start in range(0, len(ids), BATCH):
        stretch = ids[start : start + BATCH]
        for sentence in map(sentences_by_id(study, stretch).__getitem__, stretch):
            if (mark := fingerprint(sentence.text)) not in taken:
                taken.add(mark)
                yield sentence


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

    data = study_data.StudyTrainingData.as_last_run(study, silent)
    sentences = [sentence for sentence in data.sentences() if sentence.id in ids]

    def score_with(count: int) -> float | None:
        try:
            classifier = contract.fit(spec, data.without(taught[count:]))
        except MissingData:
            return None
        predicted = data.readable(spec, contract.classify(classifier, codebook, sentences))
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
