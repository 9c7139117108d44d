"""The cheapest labelling of a debate's speakers."""

from dataclasses import dataclass

import numpy as np

from core.records.debates import Side
from core.records.graph import DebateGraph, Scenario
from core.stance.flow import SINK, SOURCE, source_sides
from core.stance.network import AS_TRAINED, STRONGEST, Network, NetworkBuilder
from core.statistics.arrays import Floats, Mask

_PIN = STRONGEST * 1e50
"""The pull of a pin, which is more than all the links together."""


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
    """The minimum cut. Pins always hold, and a tie goes to the labelling with fewest supporters."""
    supports = solve_each(network, network.links[np.newaxis])[0]
    return Cut(network.speakers, supports, network.cost(supports))


def solve_each(network: Network, links: Floats, pulls: Floats | float = 0.0) -> Mask:
    """Who supports, with each of a stack of matrices in place of the network's own links.

    `pulls` are added to the speakers' preferences for support, and may have a row for each matrix.
    """
    size = len(network.speakers)
    pull = np.zeros((len(links), size)) + (network.for_support - network.for_opposition + pulls)
    for place, side in network.pins.items():
        pull[:, place] = _PIN if side is Side.SUPPORT else -_PIN

    capacities = np.zeros((len(links), size + 2, size + 2))
    capacities[:, :size, :size] = links
    capacities[:, SOURCE, :size] = np.maximum(pull, 0)
    capacities[:, :size, SINK] = np.maximum(-pull, 0)
    without_links = np.hstack([pull > 0, np.tile([True, False], (len(links), 1))])
    return source_sides(capacities, without_links)[:, :size]


def cut_graph(graph: DebateGraph, scenario: Scenario = AS_TRAINED) -> Cut:
    return solve(NetworkBuilder(graph).network(scenario))
