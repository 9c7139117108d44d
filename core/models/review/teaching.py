"""Teaching a model: which sentences to label next, retraining, and what the labels have done.

Every score is held out: a labelled sentence is predicted by a fit that never saw its document.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from zlib import crc32

from core.base.errors import MissingData
from core.base.imports import on_first_use
from core.base.progress import Progress, silent
from core.coding.codebook.labels import Level
from core.coding.codebook.questions import Question
from core.coding.judgments import Standard
from core.coding.standards.gold import standard_to_score_against
from core.coding.standards.settling import judged_sentences
from core.coding.store.codebook import load_question
from core.corpus.documents import Sentence
from core.corpus.store.documents import sentences_by_id, worth_drawing
from core.models.choosing import spec_to_retrain
from core.models.predicting import retrain
from core.models.predictions import ScoreChange
from core.models.registry import polarity_labels
from core.models.review.view import Order, View
from core.models.runs import MAIN_MODEL, ModelChoice, Run, Task
from core.models.scoring.scorer import Gold, ruled_out, scorable_labels, sentence_gold, unseen_by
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
    """By group: macro-F1 on a standard, or else accuracy, since taught classes are skewed."""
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
    study: Study, view: View, run: Run | None, topic_is_phrase: bool = False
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
        is_junk = not worth_drawing(study, [sentence])
        turns[sentence.id] = is_junk, of_document[sentence.document_id]
        of_document[sentence.document_id] += not is_junk
    return sorted(turns, key=turns.__getitem__) if is_chosen else list(turns)


def _shuffled(id: int) -> int:
    """A sentence's place is fixed, so that the list stays as it is until the next retrain."""
    return crc32(str(id).encode())


def _unlabelled(study: Study, ids: Sequence[int]) -> Iterator[Sentence]:
    taken = set(map(fingerprint, labelled_texts(study, ruled_out(study))))
    for start in range(0, len(ids), BATCH):
        stretch = ids[start : start + BATCH]
        for sentence in map(sentences_by_id(study, stretch).__getitem__, stretch):
            if (mark := fingerprint(sentence.text)) not in taken:
                taken.add(mark)
                yield sentence


def retrain_model(
    study: Study, model: ModelChoice = MAIN_MODEL, *, progress: Progress = silent
) -> Retraining:
    """Retrain a model, or the default if it can't learn. Changes count from this model's labels."""
    question, old = load_question(study), chosen_run(study, model.for_browsing())
    groups = _test_set(study, Level.COARSE)
    polarities = _test_set(study, Level.FINE, polarity_labels(question))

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
    return Retraining(
        outcome.model,
        label_moves(study, new) if new else {},
        groups.change(groups_before, groups_after, by_accuracy=not groups.standard),
        polarities.change(polarities_before, polarities_after, by_accuracy=True),
        outcome.scores,
    )


def learning_curve(study: Study, model: ModelChoice = MAIN_MODEL) -> LearningCurve:
    """The held-out score when the model learns the judgments and ever more of the taught labels."""
    question, spec = load_question(study), spec_to_retrain(study, _name(study, model))
    test = _test_set(study, Level.COARSE)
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
        predicted = data.readable(spec, contract.classify(classifier, question, sentences))
        labels = {id: it.label for id, it in predicted.items()}
        return test.headline(labels, by_accuracy=not test.standard)

    counts = sorted({len(taught) * step // CURVE_STEPS for step in range(CURVE_STEPS + 1)})
    return LearningCurve(
        spec.name, test.standard, len(sentences), {n: score_with(n) for n in counts}
    )


def _name(study: Study, model: ModelChoice) -> str | None:
    run = None if model.of_articles else chosen_run(study, model)
    return run.model.name if run else None


def _test_set(study: Study, level: Level, classes: Sequence[str] | None = None) -> Gold[int]:
    """The standard's sentences of these classes, or if it has none, the taught ones."""
    judged = judged_sentences(study)
    gold = sentence_gold(study, judged, standard_to_score_against(judged), level, classes)
    if gold.labels:
        return gold
    question, scored = gold.question, set(gold.classes)
    taught = {id: question.class_of(it, level) for id, it in taught_labels(study).items()}
    labels = {id: it for id, it in taught.items() if it and scored >= {*question.labels_in(it)}}
    return replace(gold, labels=labels, clusters=dict.fromkeys(labels), standard=None)


def _polarities(study: Study, run: Run, question: Question, ids: list[int]) -> Labels:
    """The likeliest polarity of each, also where the sentence was called a fact."""
    classes = [question.current(each) for each in run.classes]
    columns = [at for at, each in enumerate(classes) if each in polarity_labels(question)]
    rows = stored_probabilities(study, run, ids) if len(columns) > 1 else {}
    return {id: classes[max(columns, key=row.__getitem__)] for id, row in rows.items()}
