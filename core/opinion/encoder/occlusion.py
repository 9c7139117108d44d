"""The words that mattered to the encoder: it reads the sentence again without each in turn."""

import re
from collections.abc import Sequence

import numpy as np

from core.opinion.encoder import adapter
from core.opinion.encoder.head import Head
from core.opinion.explanation import weightiest
from core.records.codebook import Codebook
from core.records.labels import Level
from core.records.opinions import Cue, Explanation, OrientedWord
from core.records.progress import silent
from core.statistics.arrays import Floats, Mask

_WORD = re.compile(r"\w+(?:['’.,-]\w+)*|[?!]")
_MOST_WORDS = 100
"""The most words to leave out in turn. The encoder reads no further than this."""
_LEAST_ORIENTATION = 1.5
"""In log-odds of positive against negative."""


def explain_by_occlusion(
    text: str, label: str, head: Head, classes: Sequence[str], codebook: Codebook
) -> Explanation:
    """Explain a label. A word's weight is how far the label's log-odds fall without that word."""
    words = list(_WORD.finditer(text))[:_MOST_WORDS]
    shortened = [f"{text[: w.start()].rstrip(' ')}{text[w.end() :]}".strip() for w in words]
    vectors = adapter.embedder().embed([text, *shortened], silent)
    chances = head.probabilities(vectors)

    def cues(pulls: Floats) -> tuple[Cue, ...]:
        pairs = zip(words, pulls.tolist(), strict=True)
        return weightiest([Cue(f"“{word[0]}”", pull) for word, pull in pairs])

    def pulls(side: Mask, rival: Mask) -> Floats:
        return _falls(chances @ side, chances @ rival)

    def group_of(side: Mask) -> str:
        return str(codebook.class_of(classes[int(side.argmax())], Level.COARSE))

    own = np.array([each == label for each in classes])
    group, *rivals = sorted(head.members, key=lambda it: (not it @ own, -chances[0] @ it))
    found = {}
    if rivals:
        between = pulls(group, rivals[0])
        found = {group_of(group): cues(between), group_of(rivals[0]): cues(-between)}
    if own.any() and (group & ~own).any():
        found[label] = cues(pulls(own, group & ~own))[: 1 if rivals else None]

    _, positive, negative, _ = adapter.shipped_meanings(vectors).T
    orientations = zip(words, _falls(positive, negative).tolist(), strict=True)
    oriented = (
        OrientedWord(*w.span(), it) for w, it in orientations if abs(it) >= _LEAST_ORIENTATION
    )
    return Explanation(found, tuple(oriented) if codebook.has_meanings else ())


def _falls(side: Floats, rival: Floats) -> Floats:
    log_odds = np.log(side) - np.log(rival)
    return np.asarray(log_odds[0] - log_odds[1:])
