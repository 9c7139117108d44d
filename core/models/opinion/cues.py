"""The cues that the default models weigh: a few dozen numbers for each sentence."""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from math import log1p, sqrt

import numpy as np
from numpy.typing import NDArray
from textblob.en import spelling

from core.models.opinion.orientation import Valence, valences_in
from core.models.opinion.vocabulary import (
    CONTRASTS,
    ENDINGS,
    GROUP_NAMES,
    OPENING_CONJUNCTIONS,
    TAG_LISTS,
    WORD_LISTS,
)
from core.text.tagging import Tagged, quoted

Measures = NDArray[np.float16]
"""A row for each sentence and a column for each of `CUES`, as precise as the study keeps them."""

Wording = Mapping[str, float]
"""How much more a word belongs to editorials than to news."""

WORDING, CHARGED = "editorial wording", "charged words"
_COUNTED = (*WORD_LISTS, *TAG_LISTS, *ENDINGS, "rare words")
_SHARES = {
    f"share of {name}": _COUNTED.index(name)
    for name in ("adjectives", "adverbs", "names", "numbers", "past tense")
}
_FORM = ("length", "an opening conjunction", "share in quotation marks")
_CHARGED = (
    "charged words",
    "the most charged word",
    "charged words outside quotation marks",
    "evaluative words",
)
_SUBJECTIVE = (
    "subjective words",
    "the most subjective word",
    "subjective words outside quotation marks",
)
_ORIENTED = (
    "positive words",
    "negative words",
    "the most positive word",
    "the most negative word",
    "praising words",
    "disparaging words",
    "positive balance",
    "positive balance after a contrast",
    "one-sidedness",
)

_VALENCED = (*_CHARGED, *_SUBJECTIVE, *_ORIENTED)

CUES = (*_COUNTED, *_SHARES, *_FORM, *_VALENCED, WORDING)
OPINION_CUES = tuple(cue for cue in CUES if cue not in _ORIENTED)
POLARITY_CUES = (*_ORIENTED, "subjective words", "negation", "contrast", "question marks", "length")

FAMILIES = {
    **{share: _COUNTED[index] for share, index in _SHARES.items()},
    **dict.fromkeys(_VALENCED, CHARGED),
}
"""Cues that measure much the same. Their weights offset each other, so they count as one."""

_SHORTEST_DERIVED_WORD = 6


def measure(sentences: Sequence[Tagged], wording: Wording) -> Measures:
    """A longer text counts as its average sentence, since most cues grow with length."""
    if any(each.sentences for each in sentences):
        means = [
            measure(it.sentences or [it], wording).mean(axis=0, dtype=float) for it in sentences
        ]
        return np.array(means, np.float16)
    counts = np.zeros((len(sentences), len(_COUNTED)))
    others = np.zeros((len(sentences), len(CUES) - len(_COUNTED) - len(_SHARES)))
    for row, sentence in enumerate(sentences):
        found = [cue for cues in map(_counted, sentence.words, sentence.tags) for cue in cues]
        counts[row] = np.bincount(found, minlength=len(_COUNTED))
        inside = quoted(sentence)
        weights = [wording[word] for word in own_words(sentence, inside) if word in wording]
        others[row] = (*_form_and_valence(sentence, inside), sum(weights) / sqrt(len(weights) or 1))
    lengths = np.array([len(sentence.words) or 1 for sentence in sentences])
    shares = counts[:, list(_SHARES.values())] / lengths[:, None]
    return np.hstack([np.log1p(counts), shares, others]).astype(np.float16)


def own_words(sentence: Tagged, inside: Sequence[bool]) -> list[str]:
    """The writer's distinct words: none that is quoted, and no names, which belong to a topic."""
    tokens = zip(sentence.words, sentence.tags, inside, strict=True)
    own = (word for word, tag, is_quoted in tokens if not is_quoted and not tag.startswith("NNP"))
    return list(dict.fromkeys(filter(str.isalpha, own)))


def words_behind(cue: str, sentence: Tagged) -> list[str]:
    """The words of the sentence that add to a cue, if it is one that counts words."""
    index, tokens = CUES.index(cue), zip(sentence.words, sentence.tags, strict=True)
    return [word for word, tag in tokens if index in _counted(word, tag)]


@cache
def _common_words() -> frozenset[str]:
    return frozenset(spelling.keys())


@lru_cache(maxsize=2**17)
def _counted(word: str, tag: str) -> tuple[int, ...]:
    """Which of the counted cues a token adds to. No group's name adds to any."""
    if word in GROUP_NAMES:
        return ()
    is_long = len(word) >= _SHORTEST_DERIVED_WORD and word.isalpha() and not tag.startswith("NNP")
    matches = (
        *(word in words for words in WORD_LISTS.values()),
        *(tag in tags for tags in TAG_LISTS.values()),
        *(is_long and word.endswith(endings) for endings in ENDINGS.values()),
        is_long and word not in _common_words(),
    )
    return tuple(index for index, is_match in enumerate(matches) if is_match)


def _form_and_valence(sentence: Tagged, inside: list[bool]) -> tuple[float, ...]:
    words = sentence.words
    return (
        log1p(len(words)),
        not OPENING_CONJUNCTIONS.isdisjoint(words[:1]),
        sum(inside) / (len(words) or 1),
        *_valence_cues(valences_in(sentence), inside, _last_contrast(sentence)),
    )


def _last_contrast(sentence: Tagged) -> int:
    found = (at for at, word in enumerate(sentence.words) if word in CONTRASTS)
    return max(found, default=len(sentence.words))


def _valence_cues(scored: dict[int, Valence], inside: list[bool], turn: int) -> tuple[float, ...]:
    """The cues of `_VALENCED`, in their order."""
    vader = [valence.vader for valence in scored.values()]
    textblob = [valence.textblob for valence in scored.values()]
    subjectivity = [valence.subjectivity for valence in scored.values()]
    unquoted = [valence for at, valence in scored.items() if not inside[at]]
    balance = _squashed(sum(vader))
    return (
        log1p(sum(map(abs, vader))),
        max(map(abs, vader), default=0),
        log1p(sum(abs(valence.vader) for valence in unquoted)),
        log1p(sum(map(abs, textblob))),
        log1p(sum(subjectivity)),
        max(subjectivity, default=0),
        log1p(sum(valence.subjectivity for valence in unquoted)),
        log1p(sum(score for score in vader if score > 0)),
        log1p(-sum(score for score in vader if score < 0)),
        max([0, *vader]),
        -min([0, *vader]),
        log1p(sum(score for score in textblob if score > 0)),
        log1p(-sum(score for score in textblob if score < 0)),
        balance,
        _squashed(sum(valence.vader for at, valence in scored.items() if at > turn)),
        abs(balance),
    )


def _squashed(total: float) -> float:
    """Map a sum onto −1 to 1, as VADER does with its compound score."""
    return total / sqrt(total * total + 1)
