"""The numbers that hold for a whole graph: an α for each kind of link, and θ."""

from dataclasses import replace
from enum import StrEnum

from core.records.graph import DebateGraph, LinkKind, Scenario, Units
from core.records.scenarios import changed
from core.stance.network import AS_TRAINED, NetworkBuilder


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
