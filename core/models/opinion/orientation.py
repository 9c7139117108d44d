"""How positive or negative a word is: by the company that it keeps, or by installed lexicons."""

import random
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from textblob.en import sentiment
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from core.coding.codebook.labels import Meaning
from core.models.opinion.vocabulary import GROUP_NAMES, NEGATIONS
from core.models.predictions import LexiconEntry, WordList
from core.statistics.bootstrap import Floats, Integers
from core.text.tagging import WORD_CLASSES, Tagged, is_adjective
from core.text.tokens import WordClass

SEED_PAIRS = (1, 20, 100, 600)
EPSILON = 0.5

Word = tuple[str, WordClass]

_VADER_SCALE = 4
_NEGATION_REACH = 3
_NEGATED = -0.74
"""VADER's finding: "not good" is less bad than "good" is good."""


def bundled_adjectives() -> WordList:
    """The adjectives that TextBlob or VADER scores, without those on which the two conflict."""
    positive, negative = set(), set()
    for word, valence in scored_words().items():
        if is_adjective(word):
            if max(valence.vader, valence.textblob) > 0:
                positive.add(word)
            if min(valence.vader, valence.textblob) < 0:
                negative.add(word)
    return WordList(frozenset(positive - negative), frozenset(negative - positive))


def draw_seeds(pool: WordList, pairs: int, seed: int) -> WordList:
    """Draw up to this many pairs of seed words. A larger draw contains every smaller one."""
    shuffler = random.Random(seed)
    sides = [shuffler.sample(sorted(side), len(side)) for side in (pool.positive, pool.negative)]
    positive, negative = (frozenset(side[: min(pairs, pool.pairs)]) for side in sides)
    return WordList(positive, negative)


@dataclass(frozen=True)
class Meetings:
    """How often each word met seeds within a sentence."""

    words: list[Word]
    counts: Integers
    """A row for each word: its occurrences, then its meetings with each side of each seed set."""


def count_meetings(
    sentences: Iterable[Tagged], seed_sets: Sequence[WordList], skip_negated: bool
) -> Meetings:
    columns: dict[Word, int] = {}
    found: list[int] = []
    ends = [0]
    for sentence in sentences:
        if not skip_negated or NEGATIONS.isdisjoint(sentence.words):
            found += [columns.setdefault(word, len(columns)) for word in _open_words(sentence)]
            ends.append(len(found))
    uses = csr_array(([1] * len(found), found, ends), (len(ends) - 1, len(columns)), np.int64)
    uses.sum_duplicates()

    sides = [side for seeds in seed_sets for side in (seeds.positive, seeds.negative)]
    is_seed = np.zeros((len(columns), len(sides)), np.int64)
    for (word, word_class), column in columns.items():
        if word_class is WordClass.ADJECTIVE:
            is_seed[column] = [word in side for side in sides]
    with_itself = uses.power(2).sum(axis=0)[:, None] * is_seed
    met = uses.T @ (uses @ is_seed) - with_itself
    return Meetings(list(columns), np.column_stack([uses.sum(axis=0), met]))


def _open_words(sentence: Tagged) -> list[Word]:
    return [
        (word, WORD_CLASSES[tag])
        for word, tag in zip(sentence.words, sentence.tags, strict=True)
        if tag in WORD_CLASSES and word[0].isalpha() and word != "n't"
    ]


class MeetingTotals:
    """Adds up the meetings of a corpus, a batch at a time."""

    def __init__(self, seed_sets: Sequence[WordList]) -> None:
        self._seed_sets = seed_sets
        self._rows: dict[Word, int] = {}
        self._counts = np.zeros((0, 1 + 2 * len(seed_sets)), np.int64)

    def add(self, meetings: Meetings) -> None:
        rows = [self._rows.setdefault(word, len(self._rows)) for word in meetings.words]
        if len(self._rows) > len(self._counts):
            self._counts = np.pad(self._counts, [(0, len(self._rows)), (0, 0)])
        self._counts[rows] += meetings.counts

    def lexicon(self, seed_set: int = 0) -> "Lexicon":
        words = list(self._rows)
        counts = self._counts[: len(words), [0, 1 + 2 * seed_set, 2 + 2 * seed_set]]
        scores = _log_likelihood_ratios(counts[:, 1:], np.array([kind for _, kind in words]))
        scored = np.flatnonzero(~np.isnan(scores))
        if not scored.size:
            return Lexicon([])
        low, high = np.quantile(scores[scored], [0.25, 0.75])
        seeds = self._seed_sets[seed_set].words
        entries = []
        for row in scored:
            (word, word_class), score = words[row], float(scores[row])
            occurrences, with_positive, with_negative = counts[row].tolist()
            polarity = (
                Meaning.POSITIVE if score > high else Meaning.NEGATIVE if score < low else None
            )
            is_seed = word_class is WordClass.ADJECTIVE and word in seeds
            entries.append(
                LexiconEntry(
                    word,
                    word_class,
                    score,
                    with_positive,
                    with_negative,
                    occurrences,
                    polarity,
                    is_seed,
                )
            )
        return Lexicon(entries)


def _log_likelihood_ratios(met: Integers, classes: NDArray[np.str_]) -> Floats:
    """The paper's L(W, POS), or NaN if the word met no seed or its class met only one side."""
    scores = np.full(len(met), np.nan)
    for word_class in np.unique(classes):
        totals = met[classes == word_class].sum(axis=0)
        if totals.all():
            rows = (classes == word_class) & met.any(axis=1)
            positive, negative = ((met[rows] + EPSILON) / totals).T
            scores[rows] = np.log(positive / negative)
    return scores


@dataclass(frozen=True)
class Lexicon:
    entries: Sequence[LexiconEntry]

    @cached_property
    def _by_word(self) -> Mapping[tuple[str, WordClass | None], LexiconEntry]:
        return {(entry.word, entry.word_class): entry for entry in self.entries}

    def entries_in(self, sentence: Tagged) -> list[LexiconEntry | None]:
        """The lexicon's entry for each token, or None."""
        keys = zip(sentence.words, map(WORD_CLASSES.get, sentence.tags), strict=True)
        return list(map(self._by_word.get, keys))


def mean_orientation(
    entries: Iterable[LexiconEntry | None], classes: Collection[WordClass]
) -> float:
    """The mean orientation of the words of these classes. NaN if none has a score."""
    scores = [entry.orientation for entry in entries if entry and entry.word_class in classes]
    return sum(scores) / len(scores) if scores else np.nan


@dataclass(frozen=True, slots=True)
class Valence:
    vader: float = 0
    """From −1 to 1, as is `textblob`."""
    textblob: float = 0
    subjectivity: float = 0


@cache
def scored_words() -> Mapping[str, Valence]:
    vader = SentimentIntensityAnalyzer().lexicon
    textblob = {word: senses[None][:2] for word, senses in sentiment.items()}
    return {
        word: Valence(vader.get(word, 0) / _VADER_SCALE, *textblob.get(word, (0, 0)))
        for word in sorted(vader.keys() | textblob.keys())
        if word.replace("-", "").isalpha() and word not in NEGATIONS
    }


@cache
def valences() -> Mapping[str, Valence]:
    """The scores that the cues weigh. The name of a social group must not count as an opinion."""
    return {word: valence for word, valence in scored_words().items() if word not in GROUP_NAMES}


def valences_in(sentence: Tagged) -> dict[int, Valence]:
    """The scored words by position, turned round after a negation. Names have no valence."""
    known = valences()
    found = {}
    for position, word in enumerate(sentence.words):
        if word not in known or (position and sentence.tags[position].startswith("NNP")):
            continue
        valence = known[word]
        if not NEGATIONS.isdisjoint(sentence.words[max(position - _NEGATION_REACH, 0) : position]):
            valence = Valence(
                _NEGATED * valence.vader, _NEGATED * valence.textblob, valence.subjectivity
            )
        found[position] = valence
    return found
