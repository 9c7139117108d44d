"""Choosing the words and phrases that are shown as the reasons for a score."""

from collections import Counter

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from core.records.graph import Cues

CUES_EACH_WAY = 6

_FUNCTION_WORDS = ENGLISH_STOP_WORDS - {"against", "cannot", "never", "no", "not"}


def is_telling(ngram: str) -> bool:
    """Whether an n-gram is worth showing as a cue. The models weigh the others too."""
    return any(
        word not in _FUNCTION_WORDS and not word.startswith("'") and any(map(str.isalpha, word))
        for word in ngram.split()
    )


def weightiest(added: Counter[str]) -> Cues:
    """The cues with most weight on each side, skipping any that overlaps a weightier one."""
    cues: list[tuple[str, float]] = []
    for name in sorted(added, key=lambda name: -abs(added[name])):
        weight = round(float(added[name]), 4)
        its_side = [f" {other} " for other, theirs in cues if theirs * weight > 0]
        is_new = not any(other in f" {name} " or f" {name} " in other for other in its_side)
        if weight and is_new and len(its_side) < CUES_EACH_WAY and is_telling(name):
            cues.append((name, weight))
    return tuple(cues)
