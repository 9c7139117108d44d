"""Titles for debates that have none: the bill's number and the most telling words."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from core.records.debates import Debate

TELLING_WORDS = 3
COMMON = 0.75
"""A word that this share of the debates use tells nothing."""

_BILL = re.compile(r"\b(H\.R\.|S\.|H\. ?(?:J\. ?|Con\. )?Res\.|House Resolution) \d+")
_LOWER_CASE_WORD = re.compile(r"\b[a-z]{3,}\b|\b[A-Z]{3,}\b")


def titles(debates: Sequence[Debate]) -> list[str]:
    """A word tells if many of a debate's speakers use it, and few of the other debates do."""
    shares = [_shares_of_speakers(debate) for debate in debates]
    overall = Counter[str]()
    for share in shares:
        overall.update(share)
    spread = Counter(word for share in shares for word in share)

    def title(debate: Debate, share: dict[str, float]) -> str:
        weights = {
            word: used * math.log(used * len(debates) / overall[word])
            for word, used in share.items()
            if spread[word] < COMMON * len(debates)
        }
        words: dict[str, str] = {}
        for word in sorted(weights, key=lambda word: (-weights[word], word)):
            if weights[word] > 0 and len(words) < TELLING_WORDS:
                words.setdefault(word[:5].rstrip("s"), word)  # "cell" or "cells", not both
        return ": ".join(filter(None, [_bill(debate), ", ".join(words.values())])) or debate.key

    return [title(debate, share) for debate, share in zip(debates, shares, strict=True)]


def _shares_of_speakers(debate: Debate) -> dict[str, float]:
    words: dict[str, set[str]] = {}
    for speech in debate.speeches:
        words.setdefault(speech.speaker, set()).update(_LOWER_CASE_WORD.findall(speech.text))
    users = Counter(word for used in words.values() for word in used)
    return {word: count / len(words) for word, count in users.items() if count > 1}


def _bill(debate: Debate) -> str:
    named = (
        sorted({found[0] for found in _BILL.finditer(speech.text)}) for speech in debate.speeches
    )
    counts = Counter(bill for bills in named for bill in bills)
    return max(counts, key=counts.__getitem__, default="")
