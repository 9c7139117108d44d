"""What a scenario can change: α and θ for a whole graph, and single departures from the model."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum

from core.debates.debate import Side
from core.debates.graph import DebateGraph, LinkKind, Scenario, Units
from core.debates.stance.network import AS_TRAINED, NetworkBuilder
from core.debates.whatif.scenarios import (
    LinkKey,
    SavedScenario,
    changed,
    with_kind,
    with_link,
    with_pin,
)


class Parameter(StrEnum):
    REFERENCE = "reference"
    PARTY = "party"
    SIMILARITY = "similarity"
    MOVER = "mover"
    THETA = "theta"

    @property
    def kind(self) -> LinkKind:
        """The links that it acts on."""
        return LinkKind.REFERENCE if self is Parameter.THETA else LinkKind(self)

    def reach(self, graph: DebateGraph) -> float:
        """Where its slider and its curve end. Both start at 0."""
        return _REACH[graph.units][self] * (1 if self is Parameter.THETA else graph.scale)

    def bears_on(self, graph: DebateGraph) -> bool:
        return self is not Parameter.MOVER or graph.mover is not None

    def setting(self, builder: NetworkBuilder, scenario: Scenario = AS_TRAINED) -> float:
        return (
            builder.theta(scenario)
            if self is Parameter.THETA
            else builder.alpha(self.kind, scenario)
        )

    def turned(self, scenario: Scenario, value: float | None) -> Scenario:
        """The scenario with this parameter set. None restores each debate's trained value."""
        if self is Parameter.THETA:
            return replace(scenario, theta=value)
        return replace(scenario, alphas=changed(scenario.alphas, self.kind, value))


def strengths_set(scenario: Scenario) -> dict[str, float]:
    """What a scenario sets in every debate, by parameter. A kind of link that is off is 0."""
    given = {**scenario.alphas, **dict.fromkeys(scenario.off, 0.0)}
    values = {
        it.value: scenario.theta if it is Parameter.THETA else given.get(it.kind)
        for it in Parameter
    }
    return {name: float(value) for name, value in values.items() if value is not None}


_REACH: dict[Units, dict[Parameter, float]] = {
    Units.SPEECHES: {
        Parameter.REFERENCE: 10,
        Parameter.PARTY: 0.1,
        Parameter.SIMILARITY: 2,
        Parameter.MOVER: 10,
        Parameter.THETA: 3,
    },
    Units.LOG_ODDS: {
        Parameter.REFERENCE: 2,
        Parameter.PARTY: 20,
        Parameter.SIMILARITY: 2,
        Parameter.MOVER: 10,
        Parameter.THETA: 3,
    },
}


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
