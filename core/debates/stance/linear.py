"""Linear classifiers on n-gram counts. Vocabulary and idf come from the training rows alone."""

import math
import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC
from sklearn.utils.sparsefuncs_fast import inplace_csr_row_normalize_l2

from core.debates.graph import Cues
from core.debates.stance.examples import Reader
from core.debates.stance.ngrams import Counts
from core.statistics.bootstrap import Floats, Integers, Mask

_ROWS_PER_DF = 100
"""A small study would lose most of its words to `min_df`, so that is lowered in proportion."""

CUES_EACH_WAY = 6

_FUNCTION_WORDS = ENGLISH_STOP_WORDS - {"against", "cannot", "never", "no", "not"}


@dataclass(frozen=True)
class Features:
    reader: Reader
    longest: int = 1
    min_df: int = 1
    length: float = 1.0
    """The length that each row is scaled to."""

    @property
    def lowest_min_df(self) -> int:
        return min(self.min_df, 2)


@dataclass(frozen=True)
class ClassifierConfig:
    features: tuple[Features, ...]
    """The blocks of columns. Their readers must give the same examples in the same order."""
    c: float = 1.0
    is_svm: bool = False
    """An SVM on presence, or else logistic regression on sublinear tf-idf."""


@dataclass(frozen=True, eq=False)
class _Vocabulary:
    counts: Counts
    columns: Integers
    idf: Floats | None
    length: float

    def vectors(self, rows: Integers | slice) -> csr_array:
        vectors = self.counts.matrix[rows][:, self.columns]
        if self.idf is None:
            vectors.data = np.ones_like(vectors.data)
        else:
            vectors.data = (1 + np.log(vectors.data)) * self.idf[vectors.indices]
        inplace_csr_row_normalize_l2(vectors)
        vectors.data *= self.length
        return vectors


class LinearClassifier:
    """A classifier that is fitted on some rows of the counts and scores all, positive for yes."""

    def __init__(
        self, config: ClassifierConfig, counts: Sequence[Counts], rows: Integers, yes: Mask
    ) -> None:
        self._vocabularies = [
            _vocabulary(features, its_counts, rows, config.is_svm)
            for features, its_counts in zip(config.features, counts, strict=True)
        ]
        parts = [vocabulary.vectors(slice(None)) for vocabulary in self._vocabularies]
        vectors = hstack(parts, format="csr") if len(parts) > 1 else parts[0]
        weights, bias = _fit(config, vectors[rows], yes)
        self.scores: Floats = vectors @ weights + bias
        self._weights = np.split(
            weights, np.cumsum([part.shape[1] for part in parts[:-1]], dtype=int)
        )

    def cues(self, groups: Sequence[Sequence[int]]) -> list[Cues]:
        """For each group of rows, the n-grams that added most to its scores."""
        rows = np.array([row for group in groups for row in group], dtype=np.int64)
        owners = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
        added: list[Counter[str]] = [Counter() for _ in groups]
        for vocabulary, weights in zip(self._vocabularies, self._weights, strict=True):
            vectors = vocabulary.vectors(rows)
            terms = vectors.data * weights[vectors.indices]
            for owner, start, end in zip(owners, vectors.indptr, vectors.indptr[1:], strict=False):
                top = start + np.argsort(-np.abs(terms[start:end]))[: 8 * CUES_EACH_WAY]
                columns = vocabulary.columns[vectors.indices[top]].tolist()
                for column, term in zip(columns, terms[top].tolist(), strict=True):
                    added[owner][vocabulary.counts.name(column)] += term
        return [weightiest(each) for each in added]


def _vocabulary(features: Features, counts: Counts, rows: Integers, is_svm: bool) -> _Vocabulary:
    frequency = np.bincount(counts.matrix[rows].indices, minlength=counts.matrix.shape[1])
    min_df = np.clip(len(rows) // _ROWS_PER_DF, features.lowest_min_df, features.min_df)
    columns = np.flatnonzero(frequency >= min_df)
    idf = None if is_svm else 1 + np.log((1 + len(rows)) / (1 + frequency[columns]))
    return _Vocabulary(counts, columns, idf, features.length)


def _fit(config: ClassifierConfig, vectors: csr_array, yes: Mask) -> tuple[Floats, float]:
    """The weights and the bias. With nothing to tell apart, the bias is the smoothed log-odds."""
    if yes.all() or not yes.any() or vectors.shape[1] == 0:
        return np.zeros(vectors.shape[1]), math.log((1 + yes.sum()) / (1 + (~yes).sum()))
    if config.is_svm:
        model = LinearSVC(C=config.c, loss="hinge", tol=0.01, random_state=0)
    else:
        model = LogisticRegression(
            C=config.c, solver="liblinear", dual=True, tol=0.1, random_state=0
        )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit(vectors, yes)  # the same words under both answers slow it, and do no harm
    return model.coef_[0], float(model.intercept_[0])


def is_telling(ngram: str) -> bool:
    """Whether an n-gram is worth showing as a cue. The models weigh the others too."""
    return any(
        word not in _FUNCTION_WORDS and not word.startswith("'") and any(map(str.isalpha, word))
        for word in ngram.split()
    )


def weightiest(added: Counter[str]) -> Cues:
    """The cues with most weight on each side, skipping any that overlaps a weightier one."""
    cues: list[tuple[str, float]] = []
    sides: tuple[list[str], list[str]] = [], []
    for name in sorted(added, key=lambda name: -abs(added[name])):
        weight, spaced = round(added[name], 4), f" {name} "
        its_side = sides[weight > 0]
        is_wanted = weight and len(its_side) < CUES_EACH_WAY and is_telling(name)
        if is_wanted and not any(other in spaced or spaced in other for other in its_side):
            cues.append((name, weight))
            its_side.append(spaced)
    return tuple(cues)
