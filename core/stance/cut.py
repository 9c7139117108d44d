"""The cheapest labelling of a debate's speakers."""

from dataclasses import dataclass

import numpy as np

from core.records.arrays import Floats, Mask
from core.records.debates import Side
from core.records.graph import DebateGraph, Scenario
from core.stance.flow import SINK, SOURCE, source_sides
from core.stance.network import AS_TRAINED, STRONGEST, Network, Wiring

_PIN = STRONGEST * 1e50
"""More than all the links together can come to."""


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
    supports = solve_each(network, network.links[np.newaxis])[0]
    return Cut(network.speakers, supports, network.cost(supports))


def solve_each(network: Network, links: Floats) -> Mask:
    """Who supports, with each of a stack of matrices in place of the network's own links."""
    size = len(network.speakers)
    pull = network.for_support - network.for_opposition
    for place, side in network.pins.items():
        pull[place] = _PIN if side is Side.SUPPORT else -_PIN

    capacities = np.zeros((len(links), size + 2, size + 2))
    capacities[:, :size, :size] = links
    capacities[:, SOURCE, :size] = np.maximum(pull, 0)
    capacities[:, :size, SINK] = np.maximum(-pull, 0)
    by_text_and_pins = np.append(pull > 0, [True, False])
    return source_sides(capacities, by_text_and_pins[np.newaxis])[:, :size]


def cut_graph(graph: DebateGraph, scenario: Scenario = AS_TRAINED) -> Cut:
    return solve(Wiring(graph).network(scenario))
