"""Finding a stored sentence in the text as the user's file had it."""

import html
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from core.text.markup import ENTITY, TAG

_MARKUP = re.compile(
    rf"(?s:<!--.*?-->|<(script|style)\b.*?</\1>)|{TAG.pattern}|\]\([^()\s]+\)|{ENTITY.pattern}"
)


@dataclass(frozen=True, slots=True)
class TypedSpan:
    start: int
    end: int
    text: str
    """With the line ends and any markup that the file had inside the sentence."""


class TypedText:
    """A document before and after its line ends, accents, spaces and markup were tidied."""

    def __init__(self, stored: str, typed: str) -> None:
        self._stored, self._typed = stored, typed
        self._places = list(_characters(typed, stored))
        self._letters = "".join(character for character, _, _ in self._places)

    def span(self, start: int, end: int) -> TypedSpan:
        before, sentence = _packed(self._stored[:start]), _packed(self._stored[start:end])
        first = self._letters.find(sentence, len(before))
        last = first + len(sentence) - 1
        if first < 0:  # marks such as Markdown's stand inside it
            first, last = self._scattered(before, sentence)
        start, end = self._places[first][1], self._places[last][2]
        return TypedSpan(start, end, self._typed[start:end])

    def _scattered(self, before: str, sentence: str) -> tuple[int, int]:
        places = [-1]
        for character in before + sentence:
            places.append(max(self._letters.find(character, places[-1] + 1), places[-1]))
        return places[len(before) + 1], places[-1]


def _packed(text: str) -> str:
    return "".join(text.split())


def _characters(typed: str, stored: str) -> Iterator[tuple[str, int, int]]:
    """Each character that a reader sees, but for spaces, with where it starts and ends."""
    position = 0
    for markup in _MARKUP.finditer(typed):
        if markup[0] not in stored:  # or it only looked like markup
            yield from _composed(typed, position, markup.start())
            if markup[0].startswith("&"):
                yield from ((c, *markup.span()) for c in _packed(html.unescape(markup[0])))
            position = markup.end()
    yield from _composed(typed, position, len(typed))


def _composed(typed: str, start: int, end: int) -> Iterator[tuple[str, int, int]]:
    """Each character with its place, where a letter and its combining accent are one."""
    for place in range(start + 1, end + 1):
        letter = _normal(typed[start:place])
        if place == end or _normal(typed[start : place + 1]) == letter + _normal(typed[place]):
            for character in _packed(letter):
                yield character, start, place
            start = place


def _normal(text: str) -> str:
    return unicodedata.normalize("NFC", text)
