"""Sparse counts of features, kept by their hashes: millions of trigrams as text would not fit.

Unlike `core.stance.ngrams`, this counts any feature, such as a tag or a synset, and can count new
sentences after training. Unlike the article models' `HashingVectorizer`, it gives each feature a
column of its own, which the smoothing of the paper's naive Bayes depends on.
"""

from array import array
from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_array

from core.opinion.features import Features
from core.opinion.training_data import TrainingData
from core.records.progress import tracked
from core.statistics.arrays import Integers
from core.text.tagging import Tagged


class FeatureCounts:
    """Counts by Python's 64-bit hashes, which almost never collide but hold only in one process."""

    def __init__(self, data: TrainingData, name: str, features: Features) -> None:
        self._features = features
        articles = tracked(data.articles(), f"Counting {name}", data.progress)
        hashes, ends = self._hashed(s for article in articles for s in article.sentences)
        self._known, columns = np.unique(hashes, return_inverse=True)
        self.training = self._matrix(columns, ends)
        """A row for each sentence of the typed articles."""

    def of(self, sentences: Iterable[Tagged]) -> csr_array:
        """The counts for new sentences. Features that training never met are left out."""
        hashes, ends = self._hashed(sentences)
        columns = np.searchsorted(self._known, hashes)
        is_known = columns < np.searchsorted(self._known, hashes, side="right")
        known_before = np.concatenate([[0], is_known.cumsum()])
        return self._matrix(columns[is_known], known_before[ends])

    def _hashed(self, sentences: Iterable[Tagged]) -> tuple[Integers, Integers]:
        hashes, ends = array("q"), [0]
        for sentence in sentences:
            hashes.extend(map(hash, self._features(sentence)))
            ends.append(len(hashes))
        return np.asarray(hashes), np.array(ends)

    def _matrix(self, columns: Integers, ends: Integers) -> csr_array:
        parts = (np.ones(len(columns)), columns.astype(np.int32), ends.astype(np.int32))
        counts = csr_array(parts, shape=(len(ends) - 1, len(self._known)))
        counts.sum_duplicates()
        return counts
