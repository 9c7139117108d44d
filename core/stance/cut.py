"""The cheapest labelling of a debate's speakers."""

from dataclasses import dataclass

import numpy as np

from core.records.debates import Side
from core.records.graph import DebateGraph, Scenario
from core.stance.flow import SINK, SOURCE, Mask, source_side
from core.stance.network import AS_TRAINED, Network, Wiring


@dataclass(frozen=True, eq=False)
class Cut:
    speakers: tuple[str, ...]
    supports: Mask
    cost: float

    @property
    def labels(self) -> dict[str, Side]:
        sides = (Side.SUPPORT if supports else Side.OPPOSE for supports in self.supports)
        return dict(zip(self.speakers, sides, strict=True))


def solve(network: Network) -> Cut:
    """Pins always hold. Of labellings that tie, this is the one with the fewest supporters."""
    size = len(network.speakers)
    pull = network.for_support - network.for_opposition
    for place, side in network.pins.items():
        pull[place] = np.inf if side is Side.SUPPORT else -np.inf

    capacities = np.zeros((size + 2, size + 2))
    capacities[:size, :size] = network.links
    capacities[SOURCE, :size] = np.maximum(pull, 0)
    capacities[:size, SINK] = np.maximum(-pull, 0)
    by_text_and_pins = np.append(pull > 0, [True, False])

    supports = source_side(capacities, by_text_and_pins)[:size]
    return Cut(network.speakers, supports, network.cost(supports))


def cut_graph(graph: DebateGraph, scenario: Scenario = AS_TRAINED) -> Cut:
    return solve(Wiring(graph).network(scenario))
