"""What differs between writing systems: spaces between words, marks that combine, and stops."""

import re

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

_UNSPACED_CHARACTER = re.compile(f"[{UNSPACED}]")


def is_unspaced(text: str) -> bool:
    """Whether any of it is in a script without spaces."""
    return not text.isascii() and bool(_UNSPACED_CHARACTER.search(text))


def spaced(text: str) -> str:
    """The text with each character of such a script set apart, to stand for a word."""
    return text if text.isascii() else _UNSPACED_CHARACTER.sub(r" \g<0> ", text)
