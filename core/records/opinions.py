"""What the opinion classifiers say of sentences and words, and why."""

from dataclasses import dataclass
from enum import StrEnum

from core.records.judgments import Standard
from core.records.labels import Coarse, Label

POLARITIES = (Label.POSITIVE, Label.NEGATIVE, Label.NEUTRAL)


@dataclass(frozen=True, slots=True)
class Verdict:
    label: Label | Coarse
    confidence: float | None = None


@dataclass(frozen=True, slots=True)
class Moved:
    """The stored predictions' macro-F1 on a standard, before a run and after it."""

    standard: Standard
    sentences: int
    before: float | None
    after: float | None


@dataclass(frozen=True, slots=True)
class OpinionRun:
    """What a run of a sentence model did, in counts."""

    model: str
    sentences: int
    opinions: int
    articles: int
    words: int
    """In the lexicon."""
    learned_from: int
    """Labelled sentences."""
    changed: int
    """Sentences whose label is not that of the run before."""
    scores: tuple[Moved, ...]
    notes: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Cue:
    """Something about a sentence that moved the prediction."""

    name: str
    weight: float
    words: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class OrientedWord:
    start: int
    """In code points, from the start of the sentence."""
    end: int
    score: float
    """Above zero for a positive word, below for a negative one."""


@dataclass(frozen=True, slots=True)
class Explanation:
    """Each list of cues has the weightiest first."""

    model: str
    for_opinion: tuple[Cue, ...] = ()
    for_fact: tuple[Cue, ...] = ()
    for_polarity: tuple[Cue, ...] = ()
    """For the polarity that the sentence has, or would have as an opinion."""
    oriented: tuple[OrientedWord, ...] = ()
    note: str = ""


class WordClass(StrEnum):
    ADJECTIVE = "adjective"
    ADVERB = "adverb"
    NOUN = "noun"
    VERB = "verb"


@dataclass(frozen=True, slots=True)
class LexiconEntry:
    word: str
    word_class: WordClass
    orientation: float
    """The log-likelihood ratio of meeting positive seeds against negative ones."""
    with_positive: int
    with_negative: int
    occurrences: int
    polarity: Label | None
    """Given to the words in the outer quartiles of orientation."""
    is_seed: bool

    @property
    def cells(self) -> tuple[object, ...]:
        """Its fields in order, as a row of a table."""
        return tuple(getattr(self, name) for name in self.__match_args__)


@dataclass(frozen=True, slots=True)
class WordList:
    """Words of known orientation: seeds, or a list to score the lexicon against."""

    positive: frozenset[str]
    negative: frozenset[str]

    @property
    def words(self) -> frozenset[str]:
        return self.positive | self.negative

    @property
    def pairs(self) -> int:
        return min(len(self.positive), len(self.negative))


class LexiconOrder(StrEnum):
    FREQUENT = "frequent"
    POSITIVE = "positive"
    NEGATIVE = "negative"
    WORD = "word"
