"""Copies of text: exact ones, near-identical sentences, and articles that reprint another.

Draws, folds and splits all ask this module, so that they agree on what a copy is.
"""

import re
import string
import struct
import unicodedata
import zlib
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from hashlib import blake2b
from itertools import filterfalse
from typing import Generic, TypeVar

from core.text.scripts import MARKS, is_unspaced, spaced

_NOT_LETTER_OR_DIGIT = re.compile(rf"[^\w{MARKS}]+|_")

T = TypeVar("T")

Wording = tuple[bytes, ...]
"""A sentence's words, without case, punctuation and the small words that editors add or drop."""

FEWEST_WORDS = 6
"""A shorter wording is a copy only of itself."""
WORDS_TO_ALLOW_A_CHANGE = 12

_MOST_COMPARED = 30
"""Wordings that start or end alike. Without a limit, form letters would take quadratic time."""
_SMALL_WORDS = frozenset(b"a an the that on of at in to and s mr mrs ms dr".split())
_NEGATIONS = frozenset(
    """not no never nor neither cannot t without hardly
    nicht nie kein keine keinen keiner ohne niet geen nooit zonder ikke inte ingen ej ei nem
    ne pas jamais sans non mai senza nunca sin não sem nu nije değil yok tidak bukan không
    не ни нет без δεν μην όχι لا لم لن ليس غير לא אין नहीं न 안 못""".encode().split()
)
_PLAIN = bytes.maketrans(
    (string.ascii_uppercase + string.punctuation).encode(),
    (string.ascii_lowercase + " " * len(string.punctuation)).encode(),
)
_TYPOGRAPHY = "“”‘’—–…«»„\xa0"
_OTHER_PUNCTUATION = re.compile("[¡¿،؛؟۔।॥。、「」『』《》【】]")

MARKED_SENTENCES = 6
OPENING_SENTENCES = 16
"""Only this many opening sentences can be marked, since editors cut from the end."""
SHARE_OF_SHORTER, SHARE_OF_LONGER = 0.85, 0.3
"""How much of each of two articles they must have in common to be copies."""
CREDIT_CHARACTERS = 150
"""A credit line may differ too, if it is at most a quarter of the shorter article."""
SHARE_OF_BOTH = 0.65
"""This much of each is enough too, as when a paper has given a story a new opening."""


def fingerprint(text: str) -> str:
    """A short hash that ignores case, spacing and punctuation."""
    letters = _NOT_LETTER_OR_DIGIT.sub("", text.casefold())
    return blake2b(letters.encode(), digest_size=5).hexdigest()


def wording(sentence: str) -> Wording:
    if not sentence.isascii():
        for mark in _TYPOGRAPHY:
            sentence = sentence.replace(mark, " ")
        if not sentence.isascii():
            sentence = unicodedata.normalize("NFKC", sentence).casefold()
            sentence = spaced(_OTHER_PUNCTUATION.sub(" ", sentence))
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
    if not is_credit and not all(map(_may_be_edited, dropped + added)):
        return False
    if dropped:
        return len(dropped) == len(added) == 1 and len(short) >= WORDS_TO_ALLOW_A_CHANGE
    return len(added) <= len(short) // (2 if is_credit else 4)


def _may_be_edited(word: bytes) -> bool:
    """Not a number, nor one character of Chinese or the like, which may be one or a negation."""
    return word.isalpha() or not (word.isascii() or is_unspaced(word.decode()))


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


class LinkedGroups:
    """Places from 0, in groups that links join. A group is known by its lowest place."""

    def __init__(self, count: int) -> None:
        self._earlier = list(range(count))

    def first(self, place: int) -> int:
        earlier = self._earlier
        while earlier[place] != place:
            earlier[place] = earlier[earlier[place]]
            place = earlier[place]
        return place

    def join(self, one: int, other: int) -> tuple[int, int]:
        """Return the groups that these were in. The second is now part of the first."""
        low, high = sorted((self.first(one), self.first(other)))
        self._earlier[high] = low
        return low, high


def sentence_groups(sentences: Iterable[str]) -> list[int]:
    """For each sentence, the place of the first of its copies, which may be its own."""
    return held_together(list(enumerate(sentences)))


def held_together(sentences: Sequence[tuple[Hashable, str]]) -> list[int]:
    """For each (story, text), the place of the first that must be in the same fold or split."""
    links = ((at, it) for at, earlier in enumerate(earlier_kin(sentences)) for it in earlier)
    return first_linked(len(sentences), links)


def earlier_kin(sentences: Iterable[tuple[Hashable, str]]) -> Iterator[list[int]]:
    """For each (story, text), the places of the first of its story and of its earlier copies.

    A story is a document with its reprints.
    """
    index = WordingIndex[int]()
    first_of_story: dict[Hashable, int] = {}
    for place, (story, text) in enumerate(sentences):
        words = wording(text)
        yield [first_of_story.setdefault(story, place), *index.matches(words)]
        index.add(words, place)


def first_linked(count: int, links: Iterable[tuple[int, int]]) -> list[int]:
    """For each place up to `count`, the lowest place that a chain of links leads to."""
    groups = LinkedGroups(count)
    for link in links:
        groups.join(*link)
    return list(map(groups.first, range(count)))


def marks(sentences: Sequence[str]) -> bytes:
    """Hashes of an article's longest opening sentences, some of which any reprint has too.

    Studies store these, so a change here or to `wording` needs a migration.
    """
    longest_first = sorted(sentences[:OPENING_SENTENCES], key=len, reverse=True)
    parts = [wording(sentence) for sentence in longest_first[:MARKED_SENTENCES]]
    if len(parts) <= 3:  # so few that each may have been edited
        parts += [end for part in parts for end in ends(part)]
    hashes = {zlib.crc32(b" ".join(part)) for part in parts}
    return struct.pack(f"<{len(hashes)}I", *sorted(hashes))


def copied_articles(
    all_marks: Sequence[bytes], sentences_at: Callable[[int], Sequence[str]], first_new: int = 0
) -> Iterator[tuple[int, int]]:
    """The places of each article from `first_new` on and of an earlier one that it copies."""
    for later, earlier in _suspects(all_marks, first_new):
        if are_copies(sentences_at(later), sentences_at(earlier)):
            yield later, earlier


def are_copies(one: Sequence[str], other: Sequence[str]) -> bool:
    short, long = sorted((set(one), set(other)), key=_length)
    credit = min(CREDIT_CHARACTERS, _length(short) / 4)
    needed = max(SHARE_OF_SHORTER * _length(short) - credit, SHARE_OF_LONGER * _length(long))
    needed = min(needed, SHARE_OF_BOTH * _length(long))
    if (shared := _length(short & long)) < needed:
        rest = SentenceSet(long - short)
        shared += _length(sentence for sentence in short - long if sentence in rest)
    return shared >= needed


def _length(sentences: Iterable[str]) -> int:
    return sum(map(len, sentences))


def _suspects(all_marks: Sequence[bytes], first_new: int) -> list[tuple[int, int]]:
    """The pairs of articles that share enough marks to be worth comparing.

    To keep this linear, an article is paired only with the first and the latest holder of a mark.
    """
    import numpy as np  # slow to load, and not needed to open a study

    count = len(all_marks)
    sizes = np.array([len(each) // 4 for each in all_marks], int)
    hashes = np.frombuffer(b"".join(all_marks), "<u4")
    order = np.argsort(hashes, kind="stable")
    hashes, holders = hashes[order], np.repeat(np.arange(count), sizes)[order]
    repeats = np.flatnonzero((hashes[1:] == hashes[:-1]) & (holders[1:] >= first_new)) + 1
    later, previous = holders[repeats], holders[repeats - 1]
    first = holders[np.searchsorted(hashes, hashes[repeats])]
    pairs = np.concatenate([later * count + first, (later * count + previous)[previous != first]])
    pairs, shared = np.unique(pairs, return_counts=True)
    later, earlier = np.divmod(pairs, max(count, 1))
    # Long articles often share one quotation or one line of boilerplate.
    is_short = np.minimum(sizes[later], sizes[earlier]) < MARKED_SENTENCES
    enough = shared >= np.where(is_short, 1, 2)
    return list(zip(later[enough].tolist(), earlier[enough].tolist(), strict=True))
