"""Classifiers of whole articles, by their text alone: no headline, source, type or boilerplate."""

import random
import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix, vstack
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from core.base.errors import MissingData
from core.base.progress import Progress, tracked
from core.coding.codebook.labels import Coarse
from core.corpus.documents import ArticleType
from core.models.opinion.vocabulary import GROUP_NAMES
from core.models.predictions import Prediction
from core.models.training_data import ARTICLE_FOLDS, TypedArticle, folds_by_class
from core.statistics.bootstrap import Floats, Mask
from core.text.boilerplate import without_boilerplate
from core.text.copies import SentenceSet, fingerprint

_COUNTED_AT_ONCE = 200
_WORD = re.compile(r"\w+")

ARTICLES_PER_TYPE = 2000
SENTENCES_PER_CLASS = 100_000
"""About what the paper's sample held. It keeps the n-gram models under 2 GB."""

NEEDS_TYPES = (
    "It needs several articles of opinion (editorial or letter) and of fact (news or business). "
    "Import articles that have a type."
)


@dataclass(frozen=True)
class DocumentMethod:
    token_pattern: str
    longest_ngram: int
    most_features: int | None
    """How many of the commonest features are used. None for all."""
    build: Callable[[], Any]

    def count(self, texts: Sequence[str]) -> csr_matrix:
        counter = HashingVectorizer(
            token_pattern=self.token_pattern,
            ngram_range=(1, self.longest_ngram),
            alternate_sign=False,
            norm=None,
            dtype=np.float32,
        )
        return counter.transform(map(_without_give_aways, texts))


def _without_give_aways(text: str) -> str:
    """Remove publishers' notices, which would reveal the type, and the names of social groups."""
    return _WORD.sub(
        lambda word: "" if word[0].lower() in GROUP_NAMES else word[0], without_boilerplate(text)
    )


def _tf_idf_regression() -> Any:
    regression = LogisticRegression(C=100, solver="liblinear")
    return make_pipeline(TfidfTransformer(sublinear_tf=True), regression)


BAYES = DocumentMethod(r"\w+", 1, None, MultinomialNB)
TUNED = DocumentMethod(r"\w+|[^\w\s]", 2, 20_000, _tf_idf_regression)


class CountedArticles:
    """Typed articles, counted once for every fold."""

    def __init__(
        self,
        method: DocumentMethod,
        texts: Sequence[str],
        is_opinion: Sequence[bool],
        stories: Sequence[int],
        seed: int,
        progress: Progress,
    ) -> None:
        if not texts:
            raise MissingData(NEEDS_TYPES)
        starts = tracked(range(0, len(texts), _COUNTED_AT_ONCE), "Counting words", progress)
        self.counts = vstack([method.count(texts[at : at + _COUNTED_AT_ONCE]) for at in starts])
        self.method, self.keys = method, list(map(fingerprint, texts))
        self._is_opinion = np.array(is_opinion)
        self._folds = np.array(folds_by_class(texts, is_opinion, stories, seed))
        self._seed = seed
        self._progress = progress

    def train(self, allowed: Mask) -> "FittedDocumentModel":
        rows = np.flatnonzero(allowed)
        rows = rows[evened(self._is_opinion[rows].tolist(), [1] * len(rows), self._seed)]
        return FittedDocumentModel(self.method, self.counts[rows], self._is_opinion[rows])

    def cross_validate(self, allowed: Mask) -> tuple[Floats, list["FittedDocumentModel"]]:
        """Each article's out-of-fold probability of being opinion, and the folds' models."""
        chances = np.zeros(len(allowed))
        models = []
        for fold in tracked(range(ARTICLE_FOLDS), "Training on articles", self._progress):
            held = self._folds == fold
            models.append(self.train(allowed & ~held))
            chances[held] = models[-1].opinion(self.counts[held])
        return chances, models


class FittedDocumentModel:
    def __init__(self, method: DocumentMethod, counts: csr_matrix, is_opinion: Mask) -> None:
        holders = counts.getnnz(axis=0)
        present = np.flatnonzero(holders)
        if not present.size:
            raise MissingData("It needs articles with words in them.")
        commonest = np.argsort(-holders[present], kind="stable")[: method.most_features]
        self._features = np.sort(present[commonest])
        self._model = method.build().fit(counts[:, self._features], is_opinion)

    def opinion(self, counts: csr_matrix) -> Floats:
        if not counts.shape[0]:
            return np.zeros(0)
        return np.asarray(self._model.predict_proba(counts[:, self._features])[:, 1], float)


class ArticlePredictor:
    """A method as one model for each fold, so that none predicts an article whose type it saw."""

    def __init__(self, articles: CountedArticles) -> None:
        self._method = articles.method
        chances, self._models = articles.cross_validate(np.ones(len(articles.keys), bool))
        self._held_out = dict(zip(articles.keys, chances.tolist(), strict=True))

    def opinion(self, texts: Sequence[str]) -> list[float]:
        """The probability that each is opinion.

        An unseen article gets the mean of the folds' models.
        """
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


def article_prediction(opinion: float) -> Prediction:
    label = Coarse.OPINION if opinion > 0.5 else Coarse.FACT
    return Prediction(label, round(max(opinion, 1 - opinion), 3))


def sample_by_type(types: Mapping[int, ArticleType], seed: int) -> list[int]:
    """The ids of up to 2,000 articles of each type, as in the paper."""
    chooser = random.Random(seed)
    chosen: list[int] = []
    for kind in ArticleType:
        ids = sorted(id for id in types if types[id] is kind)
        chosen += chooser.sample(ids, min(len(ids), ARTICLES_PER_TYPE))
    return sorted(chosen)


@dataclass(frozen=True)
class ArticleSample:
    articles: Sequence[TypedArticle]
    keeps_judged_articles: bool


def training_sample(
    articles: Sequence[TypedArticle], under_evaluation: Collection[str], seed: int
) -> ArticleSample:
    """Leave out each article that holds one of these sentences or a copy of one, then even up.

    Where that would cost a class most of its articles, only the sentences themselves go.
    """
    held_out = SentenceSet(under_evaluation)
    stripped, untouched = [], []
    for article in articles:
        others = [s for s in article.sentences if not under_evaluation or s.text not in held_out]
        stripped.append(replace(article, sentences=others))
        if len(others) == len(article.sentences):
            untouched.append(article)
    before, after = (Counter(a.is_opinion for a in each) for each in (articles, untouched))
    keeps_judged = any(2 * after[side] < before[side] for side in before)
    pool = stripped if keeps_judged else untouched
    kept = evened([a.is_opinion for a in pool], [len(a.sentences) for a in pool], seed)
    return ArticleSample([pool[row] for row in kept], keeps_judged)


def evened(is_opinion: Sequence[bool], sizes: Sequence[int], seed: int) -> list[int]:
    """Which articles to keep, so that the two classes are about the same size.

    At one to four, naive Bayes would call everything by the larger class.
    """
    totals = {False: 0, True: 0}
    for side, size in zip(is_opinion, sizes, strict=True):
        totals[side] += size
    if not all(totals.values()):
        raise MissingData(NEEDS_TYPES)
    room = dict.fromkeys(totals, min(*totals.values(), SENTENCES_PER_CLASS))
    kept = []
    for row in random.Random(seed).sample(range(len(sizes)), len(sizes)):
        if sizes[row] and room[is_opinion[row]] > 0:
            room[is_opinion[row]] -= sizes[row]
            kept.append(row)
    return sorted(kept)
