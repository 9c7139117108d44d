"""Counting n-grams as arrays of numbers, many times as fast as joining and hashing strings.

The stance models show their n-grams as cues, so every column here can be spelt out. That needs all
the texts at once. The opinion models must count text that arrives later, so they use hashes.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array, hstack

from core.statistics.bootstrap import Integers

Tokens = Sequence[str]
Text = Sequence[Tokens]
"""Passages. No n-gram runs from one into the next."""

_GAP = -1


@dataclass(frozen=True, eq=False)
class Counts:
    matrix: csr_array
    """A row for each text, and a column for each n-gram."""
    words: Sequence[str]
    stream: Integers
    """All the texts end to end, as indexes into `words`."""
    spans: Integers
    """For each column, the start and end of one place in the stream that spells it."""

    def name(self, column: int) -> str:
        start, end = self.spans[column].tolist()
        return " ".join([self.words[word] for word in self.stream[start:end].tolist()])


def count_ngrams(texts: Sequence[Text], longest: int, min_df: int = 1) -> Counts:
    """Count the 1- to `longest`-grams that stand in at least `min_df` texts."""
    words, stream, owners = _numbered(texts)
    starts = np.flatnonzero(stream != _GAP)
    prefixes = np.zeros(len(starts), dtype=np.int64)
    matrices, spans = [], []
    for length in range(1, longest + 1):
        codes = prefixes * len(words) + stream[starts + length - 1]
        distinct, grams = np.unique(codes, return_inverse=True)
        cells = owners[starts], grams.astype(np.int32)
        matrix = coo_array((np.ones(len(grams)), cells), shape=(len(texts), len(distinct))).tocsr()
        is_common = np.bincount(matrix.indices, minlength=len(distinct)) >= min_df
        matrices.append(matrix[:, np.flatnonzero(is_common)])

        places = np.empty(len(distinct), dtype=np.int64)
        places[grams] = starts
        spans.append(places[is_common, np.newaxis] + [0, length])

        # An n-gram is no more common than its beginning, so only the common ones go on.
        goes_on = is_common[grams] & (stream[starts + length] != _GAP)
        starts, prefixes = starts[goes_on], grams[goes_on]
    return Counts(hstack(matrices, format="csr"), words, stream, np.concatenate(spans))


def _numbered(texts: Sequence[Text]) -> tuple[list[str], Integers, NDArray[np.int32]]:
    """The words, the stream with a gap after each passage, and the text that each place is in."""
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    stream: list[int] = []
    ends = [0]
    for text in texts:
        for passage in text:
            stream.extend(map(numbers.__getitem__, passage))
            stream.append(_GAP)
        ends.append(len(stream))
    owners = np.repeat(np.arange(len(texts), dtype=np.int32), np.diff(ends))
    return list(numbers), np.array(stream, dtype=np.int64), owners
