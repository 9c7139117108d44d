"""What differs between writing systems: spaces between words, marks that combine, and stops."""

import re
import unicodedata
from functools import cache

UNSPACED = (
    "\u0e01-\u0e4e\u0e81-\u0ecd\u1000-\u103f\u1780-\u17d3"  # Thai, Lao, Burmese and Khmer
    "\u3005\u3041-\u309a\u30a1-\u30fa\u30fc"  # kana
    "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"  # Chinese characters
)
"""For a character class: the scripts that put no space between words."""
MARKS = (
    "\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u064b-\u065f\u0670"
    "\u07a6-\u07b0\u0900-\u0963\u0971-\u0df3\u0f71-\u0fbc"
)
"""For a character class: with `\\w`, it covers the vowel signs of Hindi, Arabic and the like."""
STOPS = ".?!。？！．｡؟۔।॥։።፧။។།"
CLOSERS = "\"'”’“‘»«›‹)\\]」』）》\u200e\u200f"
"""For a character class: what may follow a sentence's stop. German closes with “, and Danish «."""

_UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")

# SQLite itself ignores case and accents in the Latin script, but for Turkish's dotless i.
_NOT_LATIN = re.compile("[^\0-\u0130\u0132-\u02ff\u1e00-\u1eff\u2000-\u20cf]")
_IGNORED = re.compile(
    "[\u0300-\u036f\u0591-\u05c7\u0610-\u061a\u0640\u064b-\u065f\u0670\u06d6-\u06ed"
    "\u20d0-\u20ff\ufe00-\ufe0f]"
)
"""Accents, the vowels of Hebrew and Arabic, and what follows an emoji."""
_HANGUL = "가-힣"
# Korean joins particles and compounds to a word, so a word is sought as a run of syllables. A sign
# in each gap keeps that run from starting in one word and ending in the next.
_GAP_IN_KOREAN = re.compile(rf"(?<=[{_HANGUL}])\W(?=\W*[{_HANGUL}])")
_GAP = "\ue000"
_SET_APART = re.compile(f"[{UNSPACED}{_HANGUL}{_GAP}]")
_INDEXED_AS = {"ı": "i", "ى": "ي", "ی": "ي", "ک": "ك", "й": "й", "ї": "ї"}
"""Letters that are typed for each other, and those whose accent makes another letter."""


def is_unspaced(text: str) -> bool:
    """Whether any of it is in a script without spaces."""
    return not text.isascii() and bool(_UNSPACED_RUN.search(text))


def spaced(text: str) -> str:
    """The text with each character of such a script set apart, to stand for a word."""
    return text if text.isascii() else _UNSPACED_RUN.sub(lambda run: f" {' '.join(run[0])} ", text)


def index_form(text: str) -> str:
    """A text or a query as the search index gets it. Latin text is unchanged.

    Studies' indexes hold these forms, so a change here needs a migration.
    """
    return text if text.isascii() or not _NOT_LATIN.search(text) else "".join(index_pieces(text))


def index_pieces(text: str) -> list[str]:
    """What each character becomes in the index."""
    return list(map(_indexed, _GAP_IN_KOREAN.sub(_GAP, text)))


@cache
def _indexed(character: str) -> str:
    is_in_word = unicodedata.category(character).startswith(("L", "M", "Nd"))
    if is_in_word and _NOT_LATIN.match(character):
        bare = _IGNORED.sub("", unicodedata.normalize("NFKD", character).casefold())
        character = _INDEXED_AS.get(character.lower(), unicodedata.normalize("NFC", bare))
    return _SET_APART.sub(r" \g<0> ", character)
