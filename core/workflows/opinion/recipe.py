"""What a run was made from, as the study records it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from core.opinion.settings import Settings, WordClasses
from core.records.opinions import WordList
from core.study.file import Study
from core.study.runs import RunKind, current_run


@dataclass(frozen=True)
class Recipe:
    settings: Settings
    seeds: WordList
    """The words themselves, since their file may be on another machine by the next run."""
    last_sentence: int
    types: str
    """A fingerprint of the articles' types, which a later import can change."""
    starter_edition: str

    def reads_like(self, other: "Recipe") -> bool:
        """Whether the cues, the lexicon and the article models would come out the same."""
        return self._reading() == other._reading()

    def _reading(self) -> tuple[object, ...]:
        options = (self.settings.seed, self.settings.skip_negated)
        return (*options, self.seeds, self.last_sentence, self.types, self.starter_edition)

    def as_json(self) -> dict[str, object]:
        return {
            "seed": self.settings.seed,
            "threshold": self.settings.threshold,
            "word_classes": self.settings.word_classes,
            "skip_negated": self.settings.skip_negated,
            "positive_seeds": sorted(self.seeds.positive),
            "negative_seeds": sorted(self.seeds.negative),
            "last_sentence": self.last_sentence,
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
        return cls(
            settings, seeds, stored["last_sentence"], stored["types"], stored["starter_edition"]
        )


@dataclass(frozen=True)
class StoredRun:
    id: int
    model: str
    recipe: Recipe


def stored_run(study: Study) -> StoredRun | None:
    run = current_run(study, RunKind.OPINION)
    return StoredRun(run.id, run.model, Recipe.from_json(run.settings)) if run else None
