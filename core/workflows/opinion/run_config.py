"""What a run was made from, as the study records it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from core.opinion.settings import Settings, WordClasses
from core.records.opinions import WordList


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
