"""What a user keeps of their work on debates: named scenarios, and corrections."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import TypeVar

from core.records.debates import Side
from core.records.graph import LinkKind, Pair, Scenario

K = TypeVar("K")
V = TypeVar("V")

AS_TRAINED_NAME = "As trained"
"""The name shown when no scenario is in use. No scenario may take it."""

LinkKey = tuple[LinkKind, Pair]

MentionKey = tuple[str, int]
"""A speech's key, and an index among its mentions."""


@dataclass(frozen=True, slots=True)
class Tuning:
    """A scenario's strengths under one model. They mean nothing in another model's units."""

    alphas: Mapping[LinkKind, float] = field(default_factory=dict)
    theta: float | None = None
    off: frozenset[LinkKind] = frozenset()
    links: Mapping[str, Mapping[LinkKey, float]] = field(default_factory=dict)
    """By debate."""
    saw_votes: bool = False
    """Whether any was chosen with the votes in view. If so, its accuracy must not be reported."""


@dataclass(frozen=True, slots=True)
class SavedScenario:
    """One scenario for the whole study: α and θ hold in every debate, links and pins in theirs."""

    tunings: Mapping[str, Tuning] = field(default_factory=dict)
    pins: Mapping[str, Mapping[str, Side]] = field(default_factory=dict)
    """By debate, then speaker."""

    def tuning(self, model: str) -> Tuning:
        return self.tunings.get(model, Tuning())

    def part(self, debate: str, model: str) -> Scenario:
        """What bears on one debate's graph."""
        tuning = self.tuning(model)
        links, pins = tuning.links.get(debate, {}), self.pins.get(debate, {})
        return Scenario(tuning.alphas, tuning.theta, tuning.off, links, pins)

    def with_part(
        self, debate: str, model: str, part: Scenario, sees_votes: bool = False
    ) -> "SavedScenario":
        before = self.tuning(model)
        links = changed(before.links, debate, part.links or None)
        tuning = Tuning(part.alphas, part.theta, part.off, links)
        is_changed = tuning != replace(before, saw_votes=False)
        marked = replace(tuning, saw_votes=before.saw_votes or (is_changed and sees_votes))
        return SavedScenario(
            changed(self.tunings, model, None if tuning == Tuning() else marked),
            changed(self.pins, debate, part.pins or None),
        )


class Reading(StrEnum):
    """What a reviewer makes of a reference."""

    AGREES = "agrees"
    DISAGREES = "disagrees"
    NO_REFERENCE = "no reference"


@dataclass(frozen=True, slots=True)
class ReferenceCorrection:
    source: str
    target: str
    """Who is really meant."""
    reading: Reading | None = None
    """None leaves the classifier's score as it is."""


@dataclass(frozen=True, slots=True)
class Corrections:
    """Facts about one debate. They hold under every scenario and every model."""

    references: Mapping[MentionKey, ReferenceCorrection] = field(default_factory=dict)
    parties: Mapping[str, str] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.references) + len(self.parties)


@dataclass(frozen=True, slots=True)
class DebateWork:
    """Everything that can be edited, as one value, so that undo is going back to an older one."""

    scenarios: Mapping[str, SavedScenario] = field(default_factory=dict)
    current: str | None = None
    """The scenario in use, if any."""
    corrections: Mapping[str, Corrections] = field(default_factory=dict)
    """By debate."""

    @property
    def scenario(self) -> SavedScenario:
        return SavedScenario() if self.current is None else self.scenarios[self.current]

    def corrections_of(self, debate: str) -> Corrections:
        return self.corrections.get(debate, Corrections())

    def named(self, typed: str) -> str | None:
        """The scenario that is meant by a name, whatever its case and spacing."""
        wanted = typed.casefold().split()
        return next((name for name in self.scenarios if name.casefold().split() == wanted), None)


def changed(entries: Mapping[K, V], key: K, value: V | None) -> dict[K, V]:
    """A copy with one entry set. None removes the entry, so that equal work compares equal."""
    others = {each: entries[each] for each in entries if each != key}
    return others if value is None else {**others, key: value}
