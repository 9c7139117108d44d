"""A scenario taken apart into its single departures from the trained model."""

from collections.abc import Iterator
from dataclasses import dataclass

from core.records.debates import Side
from core.records.graph import LinkKind, Scenario
from core.records.scenarios import LinkKey, SavedScenario
from core.stance.whatif.edits import with_kind, with_link, with_pin
from core.stance.whatif.parameters import Parameter


@dataclass(frozen=True, slots=True)
class ParameterSet:
    parameter: Parameter
    value: float
    debate: None = None
    """None, since a parameter holds in every debate."""

    def undone(self, part: Scenario) -> Scenario:
        return self.parameter.turned(part, None)


@dataclass(frozen=True, slots=True)
class KindOff:
    kind: LinkKind
    debate: None = None

    def undone(self, part: Scenario) -> Scenario:
        return with_kind(part, self.kind, is_on=True)


@dataclass(frozen=True, slots=True)
class LinkSet:
    link: LinkKey
    strength: float
    debate: str

    def undone(self, part: Scenario) -> Scenario:
        return with_link(part, self.link, None)


@dataclass(frozen=True, slots=True)
class SpeakerPinned:
    speaker: str
    side: Side
    debate: str

    def undone(self, part: Scenario) -> Scenario:
        return with_pin(part, self.speaker, None)


Departure = ParameterSet | KindOff | LinkSet | SpeakerPinned


def departures(scenario: SavedScenario, model: str) -> Iterator[Departure]:
    """The scenario's edits that apply under one model."""
    tuning = scenario.tuning(model)
    yield from (ParameterSet(Parameter(kind), alpha) for kind, alpha in tuning.alphas.items())
    if tuning.theta is not None:
        yield ParameterSet(Parameter.THETA, tuning.theta)
    yield from map(KindOff, sorted(tuning.off))
    for debate, links in tuning.links.items():
        yield from (LinkSet(link, strength, debate) for link, strength in links.items())
    for debate, pins in scenario.pins.items():
        yield from (SpeakerPinned(speaker, side, debate) for speaker, side in pins.items())


def without(scenario: SavedScenario, model: str, departure: Departure) -> SavedScenario:
    debate = departure.debate or ""  # any debate will do for an edit that holds in all
    return scenario.with_part(debate, model, departure.undone(scenario.part(debate, model)))
