"""What each of the paper's five feature sets adds to the one before."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial
from itertools import pairwise
from math import isnan

from core.opinion.orientation import Lexicon, mean_orientation
from core.opinion.training_data import TrainingData
from core.records.labels import Meaning
from core.records.opinions import WordClass
from core.text.chunks import main_clause
from core.text.tagging import Tagged

Features = Callable[[Tagged], Iterable[Hashable]]

_SIGNS = {Meaning.POSITIVE: "+", Meaning.NEGATIVE: "-", None: ""}
_WORD_CLASSES = frozenset(WordClass)
_BINS_PER_UNIT = 10


def words(sentence: Tagged) -> Iterable[Hashable]:
    return sentence.words


def bigrams(sentence: Tagged) -> Iterable[Hashable]:
    return pairwise(sentence.words)


def trigrams(sentence: Tagged) -> Iterable[Hashable]:
    return zip(sentence.words, sentence.words[1:], sentence.words[2:], strict=False)


def parts_of_speech(sentence: Tagged) -> Iterable[Hashable]:
    return sentence.tags


def polarity(lexicon: Lexicon, sentence: Tagged) -> Iterator[str]:
    entries = lexicon.entries_in(sentence)
    signs = [_SIGNS[entry.polarity] if entry else "" for entry in entries]
    oriented = list(filter(None, signs))
    yield from oriented
    yield from map("".join, pairwise(oriented))
    yield from (tag[:2] + sign for tag, sign in zip(sentence.tags, signs, strict=True) if sign)

    clause = main_clause(sentence)
    for role, phrase in (("verb", clause.verb), ("subject", clause.subject)):
        if phrase:
            yield f"{role} {signs[phrase.head]}"
            yield from (f"{role} modifier {signs[at]}" for at in phrase.modifiers if signs[at])

    mean = mean_orientation(entries, _WORD_CLASSES)
    if not isnan(mean):
        yield f"mean {round(mean * _BINS_PER_UNIT)}"


def added_by(feature_set: int, data: TrainingData) -> Features:
    plain = (words, bigrams, trigrams, parts_of_speech)
    if feature_set <= len(plain):
        return plain[feature_set - 1]
    return partial(polarity, data.lexicon())
