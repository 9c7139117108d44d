"""The words of names and seats, without case, accents or punctuation."""

import re
import unicodedata
from functools import lru_cache

WORD = re.compile(r"\w[\w\u0300-\u036f]*(?:[-'’](?!s\b)\w[\w\u0300-\u036f]*)*")
BRACKETED = re.compile(r"[(\[]([^()\[\]]*)[)\]]")


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


@lru_cache(maxsize=100_000)
def folded(word: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", word).casefold()))


def folded_words(text: str) -> list[str]:
    return [folded(word) for word in WORD.findall(text)]


def without_brackets(text: str) -> str:
    return BRACKETED.sub(" ", text)
