"""What a user can choose about the opinion models. Light enough to import for `--help`."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from core.records.opinions import WordClass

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
