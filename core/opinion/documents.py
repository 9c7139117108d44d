"""Classifiers of whole articles, by their text alone: no headline, source or type."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix, vstack
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from core.opinion.folds import ARTICLE_FOLDS, folds_by_class
from core.opinion.materials import Lacking
from core.opinion.sampling import NEEDS_TYPES, evened
from core.records.arrays import Floats, Mask
from core.records.labels import Coarse
from core.records.opinions import Verdict
from core.records.progress import Progress, tracked
from core.text.fingerprints import fingerprint

_COUNTED_AT_ONCE = 200


@dataclass(frozen=True)
class DocumentMethod:
    token_pattern: str
    longest_ngram: int
    most_features: int | None
    """Only so many of the commonest are used."""
    build: Callable[[], Any]

    def count(self, texts: Sequence[str]) -> csr_matrix:
        counter = HashingVectorizer(
            token_pattern=self.token_pattern,
            ngram_range=(1, self.longest_ngram),
            alternate_sign=False,
            norm=None,
            dtype=np.float32,
        )
        return counter.transform(texts)


def _tf_idf_regression() -> Any:
    regression = LogisticRegression(C=100, solver="liblinear")
    return make_pipeline(TfidfTransformer(sublinear_tf=True), regression)


DOCUMENT_METHODS: Mapping[str, DocumentMethod] = {
    "bayes": DocumentMethod(r"\w+", 1, None, MultinomialNB),
    "tuned": DocumentMethod(r"\w+|[^\w\s]", 2, 20_000, _tf_idf_regression),
}


class CountedArticles:
    """Typed articles, counted once for every fold."""

    def __init__(
        self,
        method: DocumentMethod,
        texts: Sequence[str],
        is_opinion: Sequence[bool],
        seed: int,
        progress: Progress,
    ) -> None:
        if not texts:
            raise Lacking(NEEDS_TYPES)
        starts = tracked(range(0, len(texts), _COUNTED_AT_ONCE), "Counting words", progress)
        self.counts = vstack([method.count(texts[at : at + _COUNTED_AT_ONCE]) for at in starts])
        self._method = method
        self._is_opinion = np.array(is_opinion)
        self._folds = np.array(folds_by_class(texts, is_opinion, seed))
        self._seed = seed
        self._progress = progress

    def train(self, allowed: Mask) -> "DocumentModel":
        rows = np.flatnonzero(allowed)
        rows = rows[evened(self._is_opinion[rows].tolist(), [1] * len(rows), self._seed)]
        return DocumentModel(self._method, self.counts[rows], self._is_opinion[rows])

    def cross_validate(self, allowed: Mask) -> tuple[Floats, list["DocumentModel"]]:
        """How far each article is an opinion by the other folds' model, and those models."""
        chances = np.zeros(len(allowed))
        models = []
        for fold in tracked(range(ARTICLE_FOLDS), "Training on articles", self._progress):
            held = self._folds == fold
            models.append(self.train(allowed & ~held))
            chances[held] = models[-1].opinion(self.counts[held])
        return chances, models


class DocumentModel:
    def __init__(self, method: DocumentMethod, counts: csr_matrix, is_opinion: Mask) -> None:
        holders = counts.getnnz(axis=0)
        present = np.flatnonzero(holders)
        if not present.size:
            raise Lacking("It needs articles with words in them.")
        commonest = np.argsort(-holders[present], kind="stable")[: method.most_features]
        self._features = np.sort(present[commonest])
        self._model = method.build().fit(counts[:, self._features], is_opinion)

    def opinion(self, counts: csr_matrix) -> Floats:
        if not counts.shape[0]:
            return np.zeros(0)
        return np.asarray(self._model.predict_proba(counts[:, self._features])[:, 1], float)


class ArticlePredictor:
    """`tuned`, as one model for each fold, so that none predicts an article whose type it saw."""

    def __init__(
        self, texts: Sequence[str], is_opinion: Sequence[bool], seed: int, progress: Progress
    ) -> None:
        self._method = DOCUMENT_METHODS["tuned"]
        articles = CountedArticles(self._method, texts, is_opinion, seed, progress)
        chances, self._models = articles.cross_validate(np.ones(len(texts), bool))
        self._held_out = dict(zip(map(fingerprint, texts), chances.tolist(), strict=True))

    def opinion(self, texts: Sequence[str]) -> list[float]:
        """An article that is new to them all gets the mean of the folds' models."""
        keys = [fingerprint(text) for text in texts]
        new = {
            key: text for key, text in zip(keys, texts, strict=True) if key not in self._held_out
        }
        chances = self._held_out
        if new:
            counts = self._method.count(list(new.values()))
            means = np.mean([model.opinion(counts) for model in self._models], axis=0)
            chances = chances | dict(zip(new, means.tolist(), strict=True))
        return [chances[key] for key in keys]


def article_verdict(opinion: float) -> Verdict:
    label = Coarse.OPINION if opinion > 0.5 else Coarse.FACT
    return Verdict(label, round(max(opinion, 1 - opinion), 3))
