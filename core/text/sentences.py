"""Where the sentences of a text start and end."""

from collections.abc import Iterator

import sentencex

Span = tuple[int, int]

LONG_SENTENCE = 300
_QUOTES_AND_BRACKETS = '"“”‘«»`()[]'
_MASK = str.maketrans(_QUOTES_AND_BRACKETS, " " * len(_QUOTES_AND_BRACKETS))


def sentence_spans(text: str) -> list[Span]:
    """Offsets in code points, without the space between sentences."""
    return list(_segments(text))


def _segments(text: str) -> Iterator[Span]:
    end = 0
    for segment in sentencex.segment("en", text):
        if sentence := segment.strip():
            start = text.index(sentence, end)
            end = start + len(sentence)
            yield start, end
