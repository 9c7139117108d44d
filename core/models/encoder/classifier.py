"""A head that learns labels from an encoder's vectors, and the words that mattered.

`encoder` starts from what its shipped heads say, in the labels that mean the same, and
`multilingual` from nothing. The study's own labels correct that in two regressions: one chooses
the group, and one the label within it.
The labels of a `multiple` question are each learned as yes or no, from the study alone.
"""

import math
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np
from scipy.special import expit, softmax

from core.base.errors import MissingData
from core.base.imports import on_first_use
from core.base.progress import Progress, silent
from core.base.serialising import plain
from core.base.wording import shortened
from core.coding.codebook.labels import Level, Meaning
from core.coding.codebook.questions import Question
from core.models.contract import (
    OTHER_EDITION,
    Classifier,
    Learned,
    PredictedSentence,
    check_labels,
)
from core.models.encoder import shipped
from core.models.encoder.base import ENCODER, MULTILINGUAL, Pretrained
from core.models.encoder.shipped import shipped_meanings, standard_scores
from core.models.opinion.explanation import MOST_SIDES, SMALL_WORDS, weightiest
from core.models.opinion.regression import (
    balanced,
    half_balanced,
    regress,
    regress_each_label,
    regress_without_base_rate,
)
from core.models.predictions import POLARITIES, Cue, Explanation, OrientedWord
from core.models.registry import polarity_labels, scored_classes
from core.models.training_data import Embedder, TaggedSentence, TrainingData, Vectors, rows_by_fold
from core.statistics.bootstrap import Floats, Mask
from core.text.scripts import MARKS, UNSPACED

with on_first_use():
    from core.models.encoder import network

PENALTY = 333 / 768
"""For each dimension. With `encoder`'s 768, that is scikit-learn's C = 0.003."""
INTERCEPT_PENALTY = 3
"""Weak, since teams differ most in where they draw the line."""

_SHIPPED = (Meaning.FACT, *POLARITIES)
_NO_POLARITY = (Meaning.MIXED, Meaning.UNDETERMINED)
_NEVER = 1e-12
_KEPT_DECIMALS = 5
"""The precision at which the study keeps the weights, so that a resumed run predicts alike."""

_EDITION = "edition"
_CLASSES = "classes"
_FOLDS = "folds"

_LETTERS = rf"(?:[^\W{UNSPACED}]|[{MARKS}])+"
_WORD = re.compile(rf"[{UNSPACED}]|{_LETTERS}(?:['’.,-]{_LETTERS})*|[?!]")
_MOST_WORDS = 100
"""The most words to leave out in turn, since the text is read again for each."""
_LEAST_ORIENTATION = 1.5
"""In log-odds of positive against negative."""


def embedder(model: Pretrained) -> Embedder:
    width = len(shipped.scales(model)["means"])

    def embed(texts: Sequence[str], progress: Progress) -> Vectors:
        if not texts:
            return np.zeros((0, width), np.int8)
        return shipped.as_kept(model, network.loaded(model).read(texts, progress))

    return Embedder(model.name, shipped.edition(model), width, embed)


def classes_for(question: Question, given: Collection[str]) -> tuple[str, ...]:
    """What can be predicted. A group stands for its labels until something tells them apart.

    Beside the polarities, a label such as Both or Unclear only says that it is an opinion.
    """
    if question.is_multiple:
        return question.classes(Level.FINE)
    classes: list[str] = []
    scored = set(scored_classes(question, Level.FINE))
    for group in question.classes(Level.COARSE):
        members = [it for it in question.members(group) if it.label in scored]
        if any(it.means in POLARITIES for it in members):
            classes += [it.label for it in members if it.means not in _NO_POLARITY]
        elif len(members) < 2 or any(it.label in given for it in members):
            classes += [it.label for it in members]
        else:
            classes.append(group)
    return tuple(classes)


@dataclass(frozen=True)
class Head:
    members: Mask
    """A row for each group, which marks its classes."""
    shares: Floats
    """How each shipped probability is dealt among the classes."""
    floors: Floats
    """The prior of each class that the study has labels of, and the shipped heads don't know."""
    group_weights: Floats
    class_weights: Floats

    def probabilities(self, vectors: Vectors) -> Floats:
        terms = _terms(vectors)
        priors = _priors(vectors, self.shares, self.floors)
        groups = softmax(np.log(priors @ self.members.T) + terms @ self.group_weights, axis=1)
        logits = np.log(priors) + terms @ self.class_weights
        for group, inside in enumerate(self.members):
            logits[:, inside] = groups[:, [group]] * softmax(logits[:, inside], axis=1)
        return np.asarray(logits)


@dataclass(frozen=True)
class HeadOfSets:
    weights: Floats

    def probabilities(self, vectors: Vectors) -> Floats:
        return np.asarray(expit(_terms(vectors) @ self.weights))


def fit_head(
    question: Question,
    classes: Sequence[str],
    vectors: Vectors,
    labels: Sequence[Sequence[str]],
    taught_weights: Mapping[int, float] | None = None,
    is_adapted: bool = True,
) -> Head | HeadOfSets:
    """Fit the head to the study's labels. Groups count alike, as do labels without meanings.

    `taught_weights` has the rows whose labels were taught, and not judged. Only the vectors of an
    adapted model have shipped heads to start from.
    """
    terms = _terms(vectors)
    penalties = np.append(np.full(vectors.shape[1], PENALTY * vectors.shape[1]), INTERCEPT_PENALTY)
    if question.is_multiple:
        found = regress_each_label(terms, question, labels, penalties / 2)
        return HeadOfSets(found.round(_KEPT_DECIMALS))
    coarse = [question.class_of(each, Level.COARSE) for each in classes]
    groups = list(dict.fromkeys(coarse))
    members = np.array([[each == group for each in coarse] for group in groups])
    of_classes = _shares_given(labels, classes)
    of_groups = _shares_given(
        [[question.class_of(label, Level.COARSE) for label in each] for each in labels], groups
    )

    shares = _meaning_shares(question, classes) * is_adapted
    is_taught = of_classes.any(axis=0)
    is_taught |= (of_groups.any(axis=0) & ~(members @ is_taught)) @ members
    floors = (is_taught & ~shares.any(axis=0)) / len(classes)
    if not shares.any():  # each group starts out as likely as any other, however many labels it has
        floors = is_taught / ((members & is_taught).sum(axis=1) @ members).clip(1)
    priors = _priors(vectors, shares, floors)

    weights = taught_weights or {}
    taught = np.isin(np.arange(len(labels)), list(weights))

    def corrected(targets: Floats, chances: Floats, keeps_base_rate: bool = False) -> Floats:
        rows = targets.any(axis=1)
        problem = terms[rows], targets[rows], penalties, np.log(chances[rows])
        if keeps_base_rate:
            return regress_without_base_rate(*problem, taught[rows]).round(_KEPT_DECIMALS)
        return regress(*problem).round(_KEPT_DECIMALS)

    class_weights = np.zeros((len(penalties), len(classes)))
    for inside in members[members.sum(axis=1) > 1]:
        targets, is_shipped = of_classes[:, inside], bool(shares[:, inside].any())
        targets = targets if is_shipped else balanced(targets)
        class_weights[:, inside] = corrected(targets, priors[:, inside], is_shipped)
    if shares.any():
        of_groups[taught] *= np.reshape([weights[row] for row in sorted(weights)], (-1, 1))
    of_groups = half_balanced(of_groups, taught) if shares.any() else balanced(of_groups)
    group_weights = corrected(of_groups, priors @ members.T)
    return Head(members, shares, floors, group_weights, class_weights)


def _meaning_shares(question: Question, classes: Sequence[str]) -> Floats:
    """Each meaning's share for each class: the classes that have it, or else all opinions."""
    meant = [question.meaning(each) if question.has_meanings else None for each in classes]
    opinions = [each not in (None, Meaning.FACT) for each in meant]
    rows = [[each == meaning for each in meant] for meaning in _SHIPPED]
    fitting = np.array([rows[0], *(row if any(row) else opinions for row in rows[1:])])
    return np.asarray(fitting / fitting.sum(axis=1, keepdims=True).clip(1))


def _shares_given(labels: Sequence[Sequence[object]], classes: Sequence[object]) -> Floats:
    shares = [[given.count(each) / len(given) for each in classes] for given in labels]
    return np.reshape(shares, (len(labels), len(classes)))


def _priors(vectors: Vectors, shares: Floats, floors: Floats) -> Floats:
    known = shipped_meanings(vectors) @ shares if shares.any() else np.zeros((len(vectors), 1))
    return np.asarray(known + floors + _NEVER)


def _terms(vectors: Vectors) -> Floats:
    return np.column_stack([standard_scores(vectors), np.ones(len(vectors))])


class EncoderClassifier(Classifier):
    pretrained = ENCODER

    def __init__(self, data: TrainingData) -> None:
        if not data.question.has_meanings:
            check_labels(data)
        is_adapted = self.pretrained.is_adapted  # to English
        examples = [it for it in data.examples if not is_adapted or data.is_english(it.sentence.id)]
        self._data = data
        self.learned_from = len(examples)
        self.classes = self._head_classes = classes_for(
            data.question, {label for each in examples for label in each.labels}
        )
        vectors = data.vectors(self.embedder(), [each.sentence for each in examples])

        @cache
        def without(fold: int | None) -> Head | HeadOfSets:
            data.progress(f"Training {self.pretrained.name}", 0, 0)
            rest = data.outside(fold, examples)
            labels = [each.labels for each in rest.values()]
            taught = {at: each.weight for at, each in enumerate(rest.values()) if each.is_taught}
            return fit_head(
                data.question, self._head_classes, vectors[[*rest]], labels, taught, is_adapted
            )

        self._without = without

    @classmethod
    def embedder(cls) -> Embedder:
        return embedder(cls.pretrained)

    def predict(self, sentences: Sequence[TaggedSentence]) -> Floats:
        vectors = self._data.vectors(self.embedder(), sentences)
        found = np.zeros((len(sentences), len(self._head_classes)))
        for fold, rows in rows_by_fold(self._data.folds, sentences).items():
            found[rows] = self._without(fold).probabilities(vectors[rows])
        return found

    @classmethod
    def predict_later(cls, learned: Learned, read: Callable[[Embedder], Vectors]) -> Floats:
        cls.pretrained.require()
        if not (head := cls._kept_head(learned, None)):
            raise MissingData("Another version of Aisle began these predictions. Retrain to go on.")
        return head.probabilities(read(cls.embedder()))

    @classmethod
    def was_fitted_on(cls, text: str) -> bool:
        return cls.pretrained.is_adapted and shipped.was_fitted_on(text)

    def learned(self) -> Mapping[str, object]:
        folds = self._data.folds
        heads = {_key(fold): plain(self._without(fold)) for fold in {None, *folds.values()}}
        edition = self.embedder().edition
        return {**heads, _EDITION: edition, _CLASSES: self._head_classes, _FOLDS: folds}

    @classmethod
    def explain(cls, sentence: PredictedSentence) -> Explanation:
        kept, question = sentence.learned([_CLASSES, _FOLDS]), sentence.question
        if not (head := cls._kept_head(sentence.learned, kept[_FOLDS].get(str(sentence.id)))):
            return Explanation(note=OTHER_EDITION)
        classes = [question.current(each) for each in kept[_CLASSES]]
        try:
            cls.pretrained.require()
            return explain(cls.pretrained, sentence.text, sentence.label, head, classes, question)
        except MissingData as lack:
            return Explanation(note=lack.message)

    @classmethod
    def _kept_head(cls, learned: Learned, fold: int | None) -> Head | HeadOfSets | None:
        kept = learned([_EDITION, _key(fold)])
        if kept[_EDITION] != cls.embedder().edition:
            return None
        parts = {name: np.array(values) for name, values in kept[_key(fold)].items()}
        return Head(**parts) if "members" in parts else HeadOfSets(**parts)


class MultilingualClassifier(EncoderClassifier):
    pretrained = MULTILINGUAL


class EncoderPolarity(EncoderClassifier):
    """The same fit, supposing that each sentence is a positive, negative or neutral opinion."""

    def __init__(self, data: TrainingData) -> None:
        super().__init__(data)
        self.classes = polarity_labels(data.question)

    def predict(self, sentences: Sequence[TaggedSentence]) -> Floats:
        found = super().predict(sentences)[:, [self._head_classes.index(it) for it in self.classes]]
        return np.asarray(found / found.sum(axis=1, keepdims=True))


def _key(fold: int | None) -> str:
    return "head" if fold is None else f"head without fold {fold}"


def explain(
    model: Pretrained,
    text: str,
    label: str,
    head: Head | HeadOfSets,
    classes: Sequence[str],
    question: Question,
) -> Explanation:
    """Explain a label. A word's weight is how far the label's log-odds fall without that word."""
    note = ""
    if len(passages := _passages(text)) > 1:
        chances = head.probabilities(embedder(model).embed(passages, silent))
        text = passages[int((chances @ np.isin(classes, question.labels_in(label))).argmax())]
        opening = shortened(" ".join(text.split()), 50)
        note = f"These words are from the passage that speaks most for the answer: “{opening}”"
    words = list(_WORD.finditer(text))
    without = [f"{text[: w.start()].rstrip(' ')}{text[w.end() :]}".strip() for w in words]
    vectors = embedder(model).embed([text, *without], silent)
    chances = head.probabilities(vectors)

    def cues(pulls: Floats) -> tuple[Cue, ...]:
        pairs = zip(words, pulls.tolist(), strict=True)
        # To leave out a small word breaks the grammar, and the model reacts to that.
        return weightiest(
            [Cue(f"“{w[0]}”", it) for w, it in pairs if w[0].lower() not in SMALL_WORDS]
        )

    if isinstance(head, HeadOfSets):
        likeliest = np.argsort(-chances[0])[: min(len(question.labels_in(label)) + 1, MOST_SIDES)]
        falls = _falls(chances + _NEVER, 1 - chances + _NEVER)
        return Explanation({classes[at]: cues(falls[:, at]) for at in likeliest}, note=note)

    def pulls(side: Mask, rival: Mask) -> Floats:
        return _falls(chances @ side, chances @ rival)

    def group_of(side: Mask) -> str:
        return str(question.class_of(classes[int(side.argmax())], Level.COARSE))

    own = np.array([each == label for each in classes])
    group, *rivals = sorted(head.members, key=lambda it: (not it @ own, -chances[0] @ it))
    found = {}
    if rivals:
        between = pulls(group, rivals[0])
        found = {group_of(group): cues(between), group_of(rivals[0]): cues(-between)}
    if own.any() and (group & ~own).any():
        found[label] = cues(pulls(own, group & ~own))[: 1 if rivals else None]
    if note or not (model.is_adapted and question.has_meanings):
        return Explanation(found, note=note)

    _, positive, negative, _ = shipped_meanings(vectors).T
    orientations = zip(words, _falls(positive, negative).tolist(), strict=True)
    oriented = (
        OrientedWord(*w.span(), it) for w, it in orientations if abs(it) >= _LEAST_ORIENTATION
    )
    return Explanation(found, tuple(oriented))


def _passages(text: str) -> list[str]:
    starts = [word.start() for word in _WORD.finditer(text)]
    count = math.ceil(len(starts) / _MOST_WORDS)
    cuts = [starts[len(starts) * number // count] for number in range(1, count)]
    return [text[start:end] for start, end in pairwise([0, *cuts, len(text)])]


def _falls(side: Floats, rival: Floats) -> Floats:
    log_odds = np.log(side) - np.log(rival)
    return np.asarray(log_odds[0] - log_odds[1:])
