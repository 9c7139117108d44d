"""Classifiers of whole articles, by their text alone: no headline, source or type."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from core.opinion.folds import ARTICLE_FOLDS, fingerprint, folds_by_class
from core.opinion.materials import Floats, Lacking
from core.opinion.sampling import NEEDS_TYPES, evened
from core.records.labels import Coarse
from core.records.opinions import Verdict
from core.records.progress import Progress, tracked

DOCUMENT_CLASSIFIERS: Mapping[str, Callable[[], Any]] = {
    "bayes": MultinomialNB,
    "tuned": lambda: make_pipeline(
        TfidfTransformer(sublinear_tf=True), LogisticRegression(C=10, solver="liblinear")
    ),
}

_WORD_OR_MARK = r"\w+|[?!:;]"


class CountedArticles:
    """Typed articles, counted once for every classifier and fold."""

    def __init__(self, texts: Sequence[str], is_opinion: Sequence[bool], seed: int) -> None:
        self._counter = CountVectorizer(token_pattern=_WORD_OR_MARK, dtype=np.float32)
        try:
            self.counts = self._counter.fit_transform(texts)
        except ValueError:  # no article, or no word in any
            raise Lacking(NEEDS_TYPES) from None
        self.is_opinion = np.array(is_opinion)
        self.folds = np.array(folds_by_class(texts, is_opinion, seed))
        self.seed = seed

    def count(self, texts: Sequence[str]) -> csr_matrix:
        return self._counter.transform(texts)


class DocumentModel:
    def __init__(self, name: str, articles: CountedArticles, allowed: NDArray[np.bool_]) -> None:
        rows = np.flatnonzero(allowed)
        rows = rows[evened(articles.is_opinion[rows].tolist(), [1] * len(rows), articles.seed)]
        counts = articles.counts[rows]
        self._known = np.flatnonzero(counts.getnnz(axis=0))
        self._model = DOCUMENT_CLASSIFIERS[name]()
        self._model.fit(counts[:, self._known], articles.is_opinion[rows])

    def opinion(self, counts: csr_matrix) -> Floats:
        if not counts.shape[0]:
            return np.zeros(0)
        return np.asarray(self._model.predict_proba(counts[:, self._known])[:, 1], float)


def cross_validated(
    name: str, articles: CountedArticles, allowed: NDArray[np.bool_], progress: Progress
) -> Floats:
    """How far each article is an opinion, by a model of the allowed articles of the other folds."""
    chances = np.zeros(len(allowed))
    for fold in tracked(range(ARTICLE_FOLDS), f"Training {name} on articles", progress):
        held = articles.folds == fold
        chances[held] = DocumentModel(name, articles, allowed & ~held).opinion(
            articles.counts[held]
        )
    return chances


class ArticlePredictor:
    """`tuned`, as one model for each fold, so that none predicts an article whose type it saw."""

    def __init__(
        self, texts: Sequence[str], is_opinion: Sequence[bool], seed: int, progress: Progress
    ) -> None:
        self._articles = CountedArticles(texts, is_opinion, seed)
        self._fold_of = dict(zip(map(fingerprint, texts), self._articles.folds, strict=True))
        self._models = [
            DocumentModel("tuned", self._articles, self._articles.folds != fold)
            for fold in tracked(range(ARTICLE_FOLDS), "Training on articles", progress)
        ]

    def opinion(self, texts: Sequence[str]) -> list[float]:
        counts = self._articles.count(texts)
        chances = np.transpose([model.opinion(counts) for model in self._models])
        folds = [self._fold_of.get(fingerprint(text)) for text in texts]
        return [
            float(row.mean() if fold is None else row[fold])
            for row, fold in zip(chances, folds, strict=True)
        ]


def article_verdict(opinion: float) -> Verdict:
    label = Coarse.OPINION if opinion > 0.5 else Coarse.FACT
    return Verdict(label, round(max(opinion, 1 - opinion), 3))
