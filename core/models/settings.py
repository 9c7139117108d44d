"""What a user can choose about the opinion models, and what a run records of that."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Self

from core.base.serialising import from_plain
from core.models.predictions import WordList
from core.models.runs import Run
from core.text.tokens import WordClass

FEATURE_SETS = range(1, 6)


class WordClasses(StrEnum):
    """The paper's seven choices of the words that make a sentence's polarity."""

    ADJECTIVES = "adjectives"
    ADVERBS = "adverbs"
    NOUNS = "nouns"
    VERBS = "verbs"
    ADJECTIVES_ADVERBS = "adjectives+adverbs"
    ADJECTIVES_ADVERBS_VERBS = "adjectives+adverbs+verbs"
    ALL = "adjectives+adverbs+nouns+verbs"

    @property
    def members(self) -> frozenset[WordClass]:
        return frozenset(WordClass(plural.removesuffix("s")) for plural in self.split("+"))


@dataclass(frozen=True)
class Settings:
    seed: int = 0
    threshold: float = 0.01
    """The similarity above which `similarity-frequency` counts a sentence."""
    word_classes: WordClasses = WordClasses.ADJECTIVES_ADVERBS_VERBS
    """Whose orientation gives the polarity under the paper's models."""
    skip_negated: bool = False
    """Leave sentences with a negation out of the lexicon's counts."""
    seed_words: Path | None = None
    """A list of positive and negative adjectives, in place of TextBlob's and VADER's."""


DEFAULTS = Settings()


@dataclass(frozen=True)
class RunConfig:
    """What a built-in model was run with, as the study records it."""

    settings: Settings
    """Without `seed_words`, whose file may be on another machine by the next run."""
    seeds: WordList
    starter_edition: str
    last_sentence: int
    sentences: int
    """How many there were. Taking an import back leaves a gap in their ids."""

    @classmethod
    def of(cls, run: Run) -> Self:
        return from_plain(cls, run.settings)

    def reads_like(self, other: Self) -> bool:
        """Whether the same text would give the same cues, lexicon and article models."""
        ours, theirs = (
            (it.settings.seed, it.settings.skip_negated, it.seeds, it.starter_edition)
            for it in (self, other)
        )
        return ours == theirs
