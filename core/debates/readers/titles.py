"""Titles for debates that have none: the bill's number and the most telling words."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import islice

Transcript = Sequence[tuple[str, str]]
"""Each speech's speaker and text."""

TELLING_WORDS = 3
COMMON = 0.75
"""A word that this share of the debates use is too common for a title."""

_BILL = re.compile(
    r"\b(?:H\.R\.|S\.|H\. ?(?:J\. ?|Con\. )?Res\.|House (?:Joint |Concurrent )?Resolution) \d+"
)
_WORD_BUT_NO_NAME = re.compile(r"\b[a-z]{3,}\b|\b[A-Z]{3,}\b")


def titles(debates: Mapping[str, Transcript]) -> dict[str, str]:
    """A title for each debate, from words that many of its speakers use and few others do."""
    shares = {key: _shares_of_speakers(transcript) for key, transcript in debates.items()}
    overall: defaultdict[str, list[float]] = defaultdict(list)
    for share in shares.values():
        for word, used in share.items():
            overall[word].append(used)
    usual = {
        word: sum(uses) / len(debates)
        for word, uses in overall.items()
        if len(uses) < COMMON * len(debates)
    }
    return {
        key: ": ".join(filter(None, [_bill(debates[key]), _telling_words(share, usual)])) or key
        for key, share in shares.items()
    }


def _telling_words(share: Mapping[str, float], usual: Mapping[str, float]) -> str:
    weights = {
        word: share[word] * math.log(share[word] / usual[word]) for word in share.keys() & usual
    }
    by_stem: dict[str, str] = {}
    for word in sorted(weights, key=lambda word: (-weights[word], word)):
        by_stem.setdefault(word[:5].rstrip("s"), word)  # "cell" or "cells", not both
    return ", ".join(islice(by_stem.values(), TELLING_WORDS))


def _shares_of_speakers(transcript: Transcript) -> dict[str, float]:
    words: defaultdict[str, set[str]] = defaultdict(set)
    for speaker, text in transcript:
        words[speaker].update(_WORD_BUT_NO_NAME.findall(text))
    users = Counter(word for used in words.values() for word in used)
    return {word: count / len(words) for word, count in users.items() if count > 1}


def _bill(transcript: Transcript) -> str:
    counts = Counter(bill for _, text in transcript for bill in dict.fromkeys(_BILL.findall(text)))
    return max(counts, key=counts.__getitem__, default="")
