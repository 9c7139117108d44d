"""How positive or negative a word is, by the lexicons that VADER and TextBlob install."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from textblob.en import sentiment
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from core.opinion.vocabulary import GROUP_NAMES, NEGATIONS
from core.text.tagging import Tagged

_VADER_SCALE = 4
_NEGATION_REACH = 3
_NEGATED = -0.74
"""VADER's finding: "not good" is less bad than "good" is good."""


@dataclass(frozen=True, slots=True)
class Valence:
    vader: float = 0
    """From −1 to 1, as is `textblob`."""
    textblob: float = 0
    subjectivity: float = 0


@cache
def scored_words() -> Mapping[str, Valence]:
    vader = SentimentIntensityAnalyzer().lexicon
    textblob = {word: senses[None][:2] for word, senses in sentiment.items()}
    return {
        word: Valence(vader.get(word, 0) / _VADER_SCALE, *textblob.get(word, (0, 0)))
        for word in sorted(vader.keys() | textblob.keys())
        if word.replace("-", "").isalpha() and word not in NEGATIONS
    }


@cache
def valences() -> Mapping[str, Valence]:
    """The scores that the cues weigh. The name of a social group must not count as an opinion."""
    return {word: valence for word, valence in scored_words().items() if word not in GROUP_NAMES}


def valences_in(sentence: Tagged) -> dict[int, Valence]:
    """The scored words by position, turned round after a negation. Names have no valence."""
    known = valences()
    found = {}
    for position, word in enumerate(sentence.words):
        if word not in known or (position and sentence.tags[position].startswith("NNP")):
            continue
        valence = known[word]
        if not NEGATIONS.isdisjoint(sentence.words[max(position - _NEGATION_REACH, 0) : position]):
            valence = Valence(
                _NEGATED * valence.vader, _NEGATED * valence.textblob, valence.subjectivity
            )
        found[position] = valence
    return found
