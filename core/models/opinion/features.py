"""The paper's five feature sets, and their sparse counts.

Unlike `stance/ngrams.py`, this counts any feature, such as a tag or a synset, and can count new
sentences after training. Unlike the article models' `HashingVectorizer`, it gives each feature a
column of its own, which the smoothing of the paper's naive Bayes depends on.
"""

from array import array
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial
from itertools import pairwise
from math import isnan

import numpy as np
from scipy.sparse import csr_array

from core.base.progress import tracked
from core.coding.codebook.labels import Meaning
from core.models.opinion.orientation import Lexicon, mean_orientation
from core.models.training_data import TrainingData
from core.statistics.bootstrap import Integers
from core.text.chunks import main_clause
from core.text.tagging import Tagged
from core.text.tokens import WordClass

Features = Callable[[Tagged], Iterable[Hashable]]

_SIGNS = {Meaning.POSITIVE: "+", Meaning.NEGATIVE: "-", None: ""}
_WORD_CLASSES = frozenset(WordClass)
_BINS_PER_UNIT = 10


def words(sentence: Tagged) -> Iterable[Hashable]:
    return sentence.words


def bigrams(sentence: Tagged) -> Iterable[Hashable]:
    return pairwise(sentence.words)


def trigrams(sentence: Tagged) -> Iterable[Hashable]:
    return zip(sentence.words, sentence.words[1:], sentence.words[2:], strict=False)


def parts_of_speech(sentence: Tagged) -> Iterable[Hashable]:
    return sentence.tags


def polarity(lexicon: Lexicon, sentence: Tagged) -> Iterator[str]:
    entries = lexicon.entries_in(sentence)
    signs = [_SIGNS[entry.polarity] if entry else "" for entry in entries]
    oriented = list(filter(None, signs))
    yield from oriented
    yield from map("".join, pairwise(oriented))
    yield from (tag[:2] + sign for tag, sign in zip(sentence.tags, signs, strict=True) if sign)

    clause = main_clause(sentence)
    for role, phrase in (("verb", clause.verb), ("subject", clause.subject)):
        if phrase:
            yield f"{role} {signs[phrase.head]}"
            yield from (f"{role} modifier {signs[at]}" for at in phrase.modifiers if signs[at])

    mean = mean_orientation(entries, _WORD_CLASSES)
    if not isnan(mean):
        yield f"mean {round(mean * _BINS_PER_UNIT)}"


def added_by(feature_set: int, data: TrainingData) -> Features:
    plain = (words, bigrams, trigrams, parts_of_speech)
    if feature_set <= len(plain):
        return plain[feature_set - 1]
    return partial(polarity, data.lexicon())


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
