"""The four numbers that hold for a whole graph: an α for each kind of link, and θ."""

from dataclasses import replace
from enum import StrEnum

from core.records.graph import LinkKind, Scenario, StanceModel
from core.records.scenarios import changed
from core.stance.network import AS_TRAINED, Wiring


class Dial(StrEnum):
    REFERENCE = "reference"
    PARTY = "party"
    SIMILARITY = "similarity"
    THETA = "theta"

    @property
    def kind(self) -> LinkKind:
        """The links that it acts on."""
        return LinkKind.REFERENCE if self is Dial.THETA else LinkKind(self)

    def reach(self, model: StanceModel) -> float:
        """Where its slider and its curve end. Both start at 0."""
        return _REACH[model][self]

    def setting(self, wiring: Wiring, scenario: Scenario = AS_TRAINED) -> float:
        return wiring.theta(scenario) if self is Dial.THETA else wiring.alpha(self.kind, scenario)

    def turned(self, scenario: Scenario, value: float | None) -> Scenario:
        """None turns it back to each debate's trained value."""
        if self is Dial.THETA:
            return replace(scenario, theta=value)
        return replace(scenario, alphas=changed(scenario.alphas, self.kind, value))


_REACH: dict[StanceModel, dict[Dial, float]] = {
    StanceModel.PAPER: {Dial.REFERENCE: 10, Dial.PARTY: 0.1, Dial.SIMILARITY: 2, Dial.THETA: 3},
    StanceModel.TUNED: {Dial.REFERENCE: 2, Dial.PARTY: 20, Dial.SIMILARITY: 2, Dial.THETA: 3},
}
