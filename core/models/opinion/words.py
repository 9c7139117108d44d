"""`words`: logistic regression on words and pairs of words, which learns any codebook."""

import math
import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache, cached_property, partial
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from scipy.special import expit, softmax
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer

from core.coding.codebook.labels import Level
from core.coding.codebook.questions import Question
from core.corpus.documents import Unit
from core.models.contract import Classifier, PredictedSentence, decide
from core.models.opinion.explanation import MOST_CUES, MOST_SIDES, SMALL_WORDS, weightiest
from core.models.opinion.regression import minimised, regress_each_label
from core.models.predictions import Cue, Explanation
from core.models.registry import scored_classes
from core.models.training_data import LabelledSentence, TaggedSentence, TrainingData, rows_by_fold
from core.statistics.bootstrap import Floats, Mask
from core.text.scripts import MARKS, UNSPACED

PENALTY = 0.1
"""Half of scikit-learn's 1 / C."""
PENALTY_OF_SETS = 0.5
"""Stronger, or a rare label is learned by heart and hardly ever predicted."""
MOST_FEATURES = 50_000
LONG_TEXT, MOST_OF_LONG_TEXTS = 1000, 5000
"""In texts of so many characters, rare pairs of words would drown those that tell."""
MOST_WEIGHTS = 1_200_000
"""A large codebook gets fewer features, or its fit would take gigabytes."""

_INTERCEPT = "(intercept)"
"""A term that every sentence has, and no text can spell."""
_CLASSES = "(classes)"
_SMALL = "(small words)"
_SHORT, _COMMON_IDF = 4, 1 + math.log(20)
"""Where there is no list, a word is small if it is this short, and in one text of twenty."""
_TELLING = "?!"
_WORD = re.compile(rf"[{UNSPACED}]|(?:[^\W{UNSPACED}]+|[{MARKS}])+|[^\w\s]")


class WordClassifier(Classifier):
    def __init__(self, data: TrainingData) -> None:
        self.classes = tuple(scored_classes(data.question, Level.FINE))
        self._question = data.question
        self._labelled = data.labelled
        self._folds = data.folds
        self._is_english = any(data.is_english(each.id) for each in data.labelled)
        self.learned_from = len(data.examples)

        counter = CountVectorizer(analyzer=_terms, dtype=float)
        # The last row stands in for the examples of a fit that has none.
        counts = counter.fit_transform([*(each.sentence.text for each in data.examples), ""])
        names = counter.get_feature_names_out()

        @cache
        def without(fold: int | None) -> _Fit:
            data.progress("Training words", 0, 0)
            rest = data.outside(fold, data.examples)
            return _Fit(
                [*rest.values()], counts[[*rest] or [-1]], names, self.classes, data.question
            )

        self._without = without

    def predict(self, sentences: Sequence[TaggedSentence]) -> Floats:
        found = np.zeros((len(sentences), len(self.classes)))
        for fold, rows in rows_by_fold(self._folds, sentences).items():
            found[rows] = self._without(fold).predict([sentences[row].text for row in rows])
        return found

    def learned(self) -> Mapping[str, object]:
        """Each term's weights, and for a labelled sentence those of the fit that predicted it."""
        held_out = decide(self._question, self.classes, self.predict(self._labelled))
        whole = self._without(None)
        return {
            _CLASSES: self.classes,
            _SMALL: sorted(self._small_words),
            **whole.weights(list(whole.columns)),
            **{
                _key(sentence.id): self._telling(sentence, predicted.label)
                for sentence, predicted in zip(self._labelled, held_out, strict=True)
            },
        }

    @cached_property
    def _small_words(self) -> frozenset[str]:
        if self._is_english:
            return SMALL_WORDS
        whole = self._without(None)
        short = whole.weights([it for it in whole.columns if len(it) <= _SHORT and it.islower()])
        return frozenset(
            word for word, (idf, *_) in short.items() if idf < _COMMON_IDF and word.isalpha()
        )

    def _telling(self, sentence: TaggedSentence, answer: str) -> dict[str, object]:
        """Only the sides and terms that explain it, since an article has thousands of weights."""
        known = self._without(self._folds[sentence.id]).weights(_terms(sentence.text))
        known = _with_small_words_as_one(known, self._small_words)
        sides, known = _by_side(known, self.classes, answer, self._question)
        terms, pulls = _pulls(known)
        if not terms:
            return {}
        top = np.argsort(-pulls, axis=0, kind="stable")[:MOST_CUES]
        kept = {terms[row]: known.pop(terms[row]) for row in np.unique(top)}
        rest = math.hypot(*(idf for idf, *_ in known.values()))  # so that the length stays
        return {_CLASSES: sides, _INTERCEPT: [rest], **kept}

    @classmethod
    def explain(cls, sentence: PredictedSentence) -> Explanation:
        """The terms that weigh most for each predicted label, and for the strongest rival."""
        key, question = _key(sentence.id), sentence.question
        found = dict(sentence.learned([_CLASSES, _SMALL, key, *_terms(sentence.text)]))
        small = set(found.pop(_SMALL, ()))
        known = {_CLASSES: found[_CLASSES], **found.get(key, found)}
        sides = [question.current(each) for each in known.pop(_CLASSES)]
        if _CLASSES not in found.get(key, {}):  # `_telling` has not chosen the sides
            known = _with_small_words_as_one(known, small)
            sides, known = _by_side(known, sides, sentence.label, question)
        terms, pulls = _pulls(known)
        if not terms:
            return Explanation(note=f"The model never met any of this {question.noun}'s words.")
        names = list(map(_cue_name, terms))
        # A long text's weight is spread over thousands of terms.
        ranked = weightiest if question.unit is Unit.SENTENCE else partial(weightiest, least=0.001)
        columns = zip(sides, pulls.T.tolist(), strict=True)
        return Explanation({side: ranked(list(map(Cue, names, its))) for side, its in columns})


def _with_small_words_as_one(
    known: Mapping[str, list[float]], small: Collection[str]
) -> dict[str, list[float]]:
    """“of the” is no reason, so such terms become one that pulls as they do together."""
    words = set(" ".join(known).split())
    slight = {it for it in words if it in small or (_is_mark(it) and it not in _TELLING)}
    kept = {term: row for term, row in known.items() if not slight.issuperset(term.split())}
    if len(rows := np.array([row for term, row in known.items() if term not in kept])):
        idf = math.hypot(*rows[:, 0])
        kept[_SMALL] = [round(idf, 3), *(rows[:, 0] @ rows[:, 1:] / idf).round(3).tolist()]
    return kept


def _pulls(known: Mapping[str, Sequence[float]]) -> tuple[list[str], Floats]:
    """A sentence's terms, and a row for each with how far it pulls towards each class."""
    terms = [term for term in known if term != _INTERCEPT]
    rows = np.array([known[term] for term in terms], ndmin=2)
    return terms, rows[:, :1] / math.hypot(*(row[0] for row in known.values())) * rows[:, 1:]


def _by_side(
    known: Mapping[str, list[float]], classes: Sequence[str], answer: str, question: Question
) -> tuple[list[str], dict[str, list[float]]]:
    """What was said and the strongest rival, with each term's idf and its weights for those.

    A group is chosen before a label in it, so groups are compared first.
    """
    terms, pulls = _pulls(known)
    if not terms:
        return [], dict(known)
    groups = [question.class_of(each, Level.COARSE) or each for each in classes]
    groups = groups if len(set(groups)) > 1 else list(classes)
    means = {it: np.equal(groups, it) / groups.count(it) for it in groups}
    said = [
        group for it, group in zip(classes, groups, strict=True) if it in question.labels_in(answer)
    ]
    ranked = sorted(means, key=lambda it: (it not in said, -pulls.sum(axis=0) @ means[it]))
    middle = 0 if question.is_multiple else np.mean(list(means.values()), axis=0)
    sides = {it: means[it] - middle for it in ranked[: min(len(said) + 1, MOST_SIDES)]}
    if answer in classes and answer not in means:
        sides[answer] = np.equal(classes, answer) - means[said[0]]
    rows, mix = np.array(list(known.values())), np.transpose(list(sides.values()))
    weighed = np.column_stack([rows[:, 0], (rows[:, 1:] @ mix).round(3)])
    return list(sides), dict(zip(known, weighed.tolist(), strict=True))


def _cue_name(term: str) -> str:
    """A mark is named, since one inside quotation marks can't be read."""
    if term == _SMALL:
        return "small words and punctuation"
    return unicodedata.name(term).lower() if _is_mark(term) else f"“{term}”"


def _is_mark(term: str) -> bool:
    return len(term) == 1 and unicodedata.category(term).startswith("P")


class _Fit:
    """One fitted regression. Even its vocabulary and idf come from the training sentences alone."""

    def __init__(
        self,
        examples: Sequence[LabelledSentence],
        counts: csr_matrix,
        names: NDArray[np.object_],
        classes: Sequence[str],
        question: Question,
    ) -> None:
        """`counts` has a row for each example, and `names` has the term of each column."""
        are_long = sum(len(each.sentence.text) for each in examples) > LONG_TEXT * len(examples)
        most = min(MOST_OF_LONG_TEXTS if are_long else MOST_FEATURES, MOST_WEIGHTS // len(classes))
        holders = counts.getnnz(axis=0).astype(float)
        present = np.flatnonzero(holders)
        kept = np.sort(present[np.argsort(-holders[present])[:most]])
        self.columns = {term: column for column, term in enumerate(names[kept])}
        self._counter = CountVectorizer(
            analyzer=partial(_terms_among, frozenset(self.columns)),  # an unknown one is slow there
            vocabulary=self.columns,
            dtype=float,
        )
        self._tf_idf = TfidfTransformer()
        terms = self._tf_idf.fit_transform(counts[:, kept].sorted_indices())[: len(examples)]
        self._is_of_sets = question.is_multiple
        if self._is_of_sets:
            answers = [each.labels for each in examples]
            self._weights = regress_each_label(
                terms, question, answers, np.array([PENALTY_OF_SETS])
            )
            return

        # A row for each label given, with the classes that it allows: a group allows its members.
        given = [(row, label) for row, each in enumerate(examples) for label in each.labels]
        members = {it: {m.label for m in question.members(it)} for it in {it for _, it in given}}
        allowed = [[each in members[label] for each in classes] for _, label in given]
        is_allowed = np.array(allowed, bool).reshape(len(given), len(classes))
        rows = np.array([row for row, _ in given], int)[is_allowed.any(axis=1)]
        groups = np.array([question.class_of(each, Level.COARSE) for each in classes])
        in_group = groups[:, None] == groups
        # Each group starts out as likely as any other, however many labels it has.
        self._offsets = -np.log(in_group.sum(axis=1))
        self._weights = np.zeros((len(self.columns), len(classes)))
        if rows.size:
            shares = np.array([1 / len(examples[row].labels) for row in rows])
            is_allowed = is_allowed[is_allowed.any(axis=1)]
            shares = _balanced(shares, is_allowed, in_group)
            self._weights = _regression(terms[rows], is_allowed, shares, self._offsets)

    def predict(self, texts: Sequence[str]) -> Floats:
        logits = self._tf_idf.transform(self._counter.transform(texts)) @ self._weights
        chances = expit(logits) if self._is_of_sets else softmax(self._offsets + logits, axis=1)
        return np.asarray(chances)

    def weights(self, terms: Sequence[str]) -> dict[str, list[float]]:
        """For each known term, its idf and then its weight for each class."""
        known = [term for term in terms if term in self.columns]
        columns = [self.columns[term] for term in known]
        weights = np.column_stack([self._tf_idf.idf_[columns], self._weights[columns]])
        return dict(zip(known, weights.round(3).tolist(), strict=True))


def _balanced(shares: Floats, is_allowed: Mask, in_group: Mask) -> Floats:
    """Weights for the rows, with which the groups count alike, and so do the classes in each."""
    spread = is_allowed / is_allowed.sum(axis=1, keepdims=True)
    sizes = shares @ spread
    parts = (sizes > 0) / (in_group @ (sizes > 0).astype(int)).clip(1)
    return np.asarray(shares * (spread @ (sizes.sum() * parts / parts.sum() / sizes.clip(1))))


def _regression(terms: csr_matrix, is_allowed: Mask, shares: Floats, offsets: Floats) -> Floats:
    """The weights that make each row's allowed classes likeliest.

    scikit-learn can't learn from a label that names only a group.
    """

    def loss_and_gradient(weights: Floats) -> tuple[float, Floats]:
        chances = softmax(offsets + terms @ weights, axis=1)
        likelihoods = (chances * is_allowed).sum(axis=1)
        errors = (chances - chances * is_allowed / likelihoods[:, None]) * shares[:, None]
        loss = PENALTY * (weights**2).sum() - shares @ np.log(likelihoods)
        return loss, terms.T @ errors + 2 * PENALTY * weights

    return minimised(loss_and_gradient, (terms.shape[1], is_allowed.shape[1]), 1e-5)


def _terms(text: str) -> list[str]:
    """Each once: the words, and then the pairs of words."""
    return [*dict.fromkeys(_repeated_terms(text))]


def _terms_among(known: frozenset[str], text: str) -> frozenset[str]:
    return known.intersection(_repeated_terms(text))


def _repeated_terms(text: str) -> Iterator[str]:
    words = _WORD.findall(text.lower())
    return chain([_INTERCEPT], words, map(" ".join, pairwise(words)))


def _key(sentence_id: int) -> str:
    return f"(sentence {sentence_id})"
