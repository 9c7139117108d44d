"""Finding the articles that reprint another, without comparing every pair."""

import struct
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence

from core.text.copies import SentenceSet, ends, wording

MARKED_SENTENCES = 6
OPENING_SENTENCES = 16
"""Only this many opening sentences can be marked, since editors cut from the end."""
SHARE_OF_SHORTER, SHARE_OF_LONGER = 0.85, 0.3
"""How much of each of two articles they must have in common to be copies."""
CREDIT_CHARACTERS = 150
"""A credit line may differ too, if it is at most a quarter of the shorter article."""
SHARE_OF_BOTH = 0.65
"""This much of each is enough too, as when a paper has given a story a new opening."""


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
