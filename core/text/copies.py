"""Near-identical sentences, and the groups that they make.

Draws, folds and splits all ask this module, so that they agree on what a copy is.
"""

import string
import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import filterfalse
from typing import Generic, TypeVar

T = TypeVar("T")

Wording = tuple[bytes, ...]
"""A sentence's words, without case, punctuation and the small words that editors add or drop."""

FEWEST_WORDS = 6
"""A shorter wording is a copy only of itself."""
WORDS_TO_ALLOW_A_CHANGE = 12

_MOST_COMPARED = 30
"""Wordings that start or end alike. Without a limit, form letters would take quadratic time."""
_SMALL_WORDS = frozenset(b"a an the that on of at in to and s mr mrs ms dr".split())
_NEGATIONS = frozenset(b"not no never nor neither cannot t without hardly".split())
_PLAIN = bytes.maketrans(
    (string.ascii_uppercase + string.punctuation).encode(),
    (string.ascii_lowercase + " " * len(string.punctuation)).encode(),
)
_TYPOGRAPHY = "“”‘’—–…«»„\xa0"


def wording(sentence: str) -> Wording:
    if not sentence.isascii():
        for mark in _TYPOGRAPHY:
            sentence = sentence.replace(mark, " ")
        if not sentence.isascii():
            sentence = unicodedata.normalize("NFKC", sentence).casefold()
    words = sentence.encode().translate(_PLAIN).split()
    return tuple(filterfalse(_SMALL_WORDS.__contains__, words)) or (sentence.encode(),)


def are_near(one: Wording, other: Wording) -> bool:
    """Whether they differ by one short addition, or if they are long, by one word.

    Another number or a negation makes another statement.
    """
    short, long = sorted((one, other), key=len)
    if len(short) < FEWEST_WORDS or one == other:
        return one == other
    start = _same_words(short, long)
    end = _same_words(short[start:][::-1], long[::-1])
    dropped, added = short[start : len(short) - end], long[start : len(long) - end]
    if not _NEGATIONS.isdisjoint(dropped + added):
        return False
    is_credit = not dropped and not (start and end)  # which may well hold a date
    if not is_credit and not all(word.isalpha() or not word.isascii() for word in dropped + added):
        return False
    if dropped:
        return len(dropped) == len(added) == 1 and len(short) >= WORDS_TO_ALLOW_A_CHANGE
    return len(added) <= len(short) // (2 if is_credit else 4)


def _same_words(short: Wording, long: Wording) -> int:
    return next((place for place, word in enumerate(short) if word != long[place]), len(short))


def ends(words: Wording) -> list[Wording]:
    """A wording's first and last words. Two wordings that are near share one of these."""
    if len(words) < FEWEST_WORDS:
        return [words]
    sizes = (3,) if len(words) < 10 else (3, 5) if len(words) < 14 else (5,)
    return [part for size in sizes for part in (words[:size], words[-size:])]


class WordingIndex(Generic[T]):
    """Wordings, each with a value, that can be looked up by any near-identical wording."""

    def __init__(self, entries: Iterable[tuple[Wording, T]] = ()) -> None:
        self._values: dict[Wording, T] = {}
        self._by_end: defaultdict[Wording, list[Wording]] = defaultdict(list)
        for words, value in entries:
            self.add(words, value)

    def add(self, words: Wording, value: T) -> None:
        if words not in self._values:
            self._values[words] = value
            for end in ends(words):
                self._by_end[end].append(words)

    def matches(self, words: Wording) -> Iterator[T]:
        if words in self._values:
            yield self._values[words]
        alike = (self._by_end.get(end, [])[-_MOST_COMPARED:] for end in ends(words))
        for other in dict.fromkeys(other for some in alike for other in some):
            if other != words and are_near(words, other):
                yield self._values[other]

    def __contains__(self, words: Wording) -> bool:
        return any(True for _ in self.matches(words))


class SentenceSet:
    """A set of sentences in which near-identical ones count as the same."""

    def __init__(self, sentences: Iterable[str] = ()) -> None:
        self._index = WordingIndex((wording(sentence), None) for sentence in sentences)

    def add(self, sentence: str) -> None:
        self._index.add(wording(sentence), None)

    def __contains__(self, sentence: str) -> bool:
        return wording(sentence) in self._index


class SentenceGroups:
    """Groups near-identical sentences one at a time, for when they can't all be read first."""

    def __init__(self) -> None:
        self._index = WordingIndex[str]()

    def first_copy(self, sentence: str) -> str:
        words = wording(sentence)
        first = next(self._index.matches(words), sentence)
        self._index.add(words, first)
        return first


def sentence_groups(sentences: Iterable[str]) -> list[int]:
    """For each sentence, the place of the first of its copies, which may be its own."""
    index, links, count = WordingIndex[int](), [], 0
    for count, words in enumerate(map(wording, sentences), 1):
        links += [(count - 1, earlier) for earlier in index.matches(words)]
        index.add(words, count - 1)
    return first_linked(count, links)


def held_together(sentences: Sequence[tuple[Hashable, str]]) -> list[int]:
    """For each (story, text), the place of the first that must be in the same fold or split.

    A story is a document with its reprints. Stories that share a sentence stay together too.
    """
    first_of_story: dict[Hashable, int] = {}
    links = [(at, first_of_story.setdefault(story, at)) for at, (story, _) in enumerate(sentences)]
    links += enumerate(sentence_groups(text for _, text in sentences))
    return first_linked(len(sentences), links)


def first_linked(count: int, links: Iterable[tuple[int, int]]) -> list[int]:
    """For each place up to `count`, the lowest place that a chain of links leads to."""
    first = list(range(count))

    def root(place: int) -> int:
        while first[place] != place:
            first[place] = first[first[place]]
            place = first[place]
        return place

    for link in links:
        low, high = sorted(map(root, link))
        first[high] = low
    return [root(place) for place in range(count)]
