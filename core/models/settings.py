"""What a user can choose about the opinion models, and what a run records of that."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any, Self

from core.models.predictions import WordList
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
    settings: Settings
    seeds: WordList
    """The words themselves, since their file may be on another machine by the next run."""
    last_sentence: int
    sentences: int
    """How many there are. Taking an import back leaves a gap in their ids."""
    types: str
    """A fingerprint of the articles' types, which a later import can change."""
    starter_edition: str

    def reads_like(self, other: "RunConfig") -> bool:
        """Whether the cues, the lexicon and the article models would come out the same."""
        return self._reading() == other._reading()

    def _reading(self) -> tuple[object, ...]:
        options = (self.settings.seed, self.settings.skip_negated)
        corpus = (self.last_sentence, self.sentences, self.types)
        return (*options, self.seeds, *corpus, self.starter_edition)

    def as_json(self) -> dict[str, object]:
        return {
            "seed": self.settings.seed,
            "threshold": self.settings.threshold,
            "word_classes": self.settings.word_classes,
            "skip_negated": self.settings.skip_negated,
            "positive_seeds": sorted(self.seeds.positive),
            "negative_seeds": sorted(self.seeds.negative),
            "last_sentence": self.last_sentence,
            "sentences": self.sentences,
            "types": self.types,
            "starter_edition": self.starter_edition,
        }

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        settings = Settings(
            seed=stored["seed"],
            threshold=stored["threshold"],
            word_classes=WordClasses(stored["word_classes"]),
            skip_negated=stored["skip_negated"],
        )
        seeds = WordList(frozenset(stored["positive_seeds"]), frozenset(stored["negative_seeds"]))
        corpus = stored["last_sentence"], stored["sentences"], stored["types"]
        return cls(settings, seeds, *corpus, stored["starter_edition"])
