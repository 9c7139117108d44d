"""Tokens in the manner of ConVote, and the classes of words that can have an orientation.

That is the Penn Treebank's: lower case, punctuation apart, `do n't`, `can not`, two backticks
for an opening quotation mark, and abbreviations, hyphens and numbers whole.
"""

import re
from dataclasses import dataclass
from enum import StrEnum

_TOKEN = re.compile(
    r"""
      (?: [^\W\d_] \. ){2,} (?: -\w+ )*                            # h.r.
    | (?: mrs? | ms | dr | jr | sr | st | res | inc | hon | [b-hj-z] ) \. (?= [\s,] )
    | can (?= not \b )
    | [^\W\d_]+ (?= n't \b ) | n't \b
    | (?<= \w ) ' (?: s | re | ve | ll | d | m ) \b
    | \w+ (?: (?: [-/.] | (?<= \d ) [,:] (?= \d ) | ' (?! (?: s|re|ve|ll|d|m ) \b ) ) \w+ )*
    | \.\.\. | -- | `` | '' | \S
    """,
    re.VERBOSE | re.IGNORECASE,
)
_STRAIGHT = str.maketrans("’‘‐‑", "''--")
_WRITTEN_AS = {"“": "``", "”": "''", "—": "--", "–": "--", "…": "..."}


@dataclass(frozen=True, slots=True)
class Token:
    text: str
    start: int
    end: int


def tokenise(text: str) -> list[Token]:
    found = _TOKEN.finditer(text.translate(_STRAIGHT))
    return [Token(_written(match), *match.span()) for match in found]


def _written(match: re.Match[str]) -> str:
    if match[0] == '"':
        before = match.string[match.start() - 1 : match.start()]
        return "``" if before.strip() in ("", "(", "[") else "''"
    return _WRITTEN_AS.get(match[0]) or match[0].lower()


class WordClass(StrEnum):
    ADJECTIVE = "adjective"
    ADVERB = "adverb"
    NOUN = "noun"
    VERB = "verb"
