"""What the opinion classifiers say of sentences and words, and why."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from core.coding.codebook.labels import Coarse, Meaning
from core.coding.judgments import Standard
from core.corpus.documents import ArticleType
from core.text.tokens import WordClass

POLARITIES = (Meaning.POSITIVE, Meaning.NEGATIVE, Meaning.NEUTRAL)

FEWEST_MOVED = 6
"""Five coins fall alike once in 16 throws, though a bootstrap of them would leave out zero."""


@dataclass(frozen=True, slots=True)
class Prediction:
    label: str
    """A label, a group or a set of the codebook. For an article, fact or opinion."""
    confidence: float | None = None
    probabilities: tuple[float, ...] = ()
    """In the order of its model's classes, if the model has them."""
    rationale: str = ""
    """The model's own words for why it chose the label."""


@dataclass(frozen=True, slots=True)
class ScoreChange:
    """The stored predictions' score, before a run and after it."""

    standard: Standard | None
    """None where the study has none, so that the taught sentences are scored."""
    sentences: int
    before: float | None
    after: float | None
    interval: tuple[float, float] | None = None
    """Of `after` less `before`, from the same resamples for both."""
    moved: int = 0
    """In how many documents a scored sentence got another label."""

    @property
    def could_be_chance(self) -> bool:
        low, high = self.interval or (0, 0)
        return low <= 0 <= high or self.moved < FEWEST_MOVED

    @property
    def has_risen(self) -> bool:
        """Whether it has, beyond chance."""
        return not self.could_be_chance and min(self.interval or [0]) > 0


@dataclass(frozen=True, slots=True)
class OpinionRun:
    """What a run of a sentence model did, in counts."""

    model: str
    sentences: int
    opinions: int | None
    """None if no label of the codebook means an opinion."""
    articles: int
    words: int
    """In the lexicon."""
    learned_from: int
    """Labelled sentences."""
    changed: int
    """Sentences whose label is not that of the run before."""
    scores: tuple[ScoreChange, ...]
    notes: tuple[str, ...]
    not_english: int = 0
    """Sentences that were left unpredicted for their language."""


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
    cues: Mapping[str, tuple[Cue, ...]] = field(default_factory=dict)
    """By the label that they speak for. The side that won and the weightiest cue come first."""
    oriented: tuple[OrientedWord, ...] = ()
    note: str = ""
    rationale: str = ""


@dataclass(frozen=True, slots=True)
class LexiconEntry:
    word: str
    word_class: WordClass
    orientation: float
    """The log-likelihood ratio of meeting positive seeds against negative ones."""
    with_positive: int
    with_negative: int
    occurrences: int
    polarity: Meaning | None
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


def article_class(type: ArticleType) -> Coarse:
    """What a model of whole articles should say of one with this type."""
    return Coarse.OPINION if type.is_opinion else Coarse.FACT
