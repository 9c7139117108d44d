"""How far a labelling is from changing. Each answer is a cut with speakers pinned, so is exact."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain

import numpy as np

from core.records.debates import Side
from core.records.graph import Pair
from core.records.progress import Progress, silent
from core.stance.cut import Cut, solve
from core.stance.network import Network
from core.stance.whatif.crossing import DECIMALS, Crossing, CrossingSearch, crossing


@dataclass(frozen=True, slots=True)
class Margin:
    cost: float
    """The extra cost of the cheapest labelling that puts the speaker on the other side."""
    followers: tuple[str, ...]
    """Who else changes sides in that labelling."""


@dataclass(frozen=True, slots=True)
class TippingPoint:
    strength: float
    flips: tuple[str, ...]
    """Who changes sides just past it."""


def margins(network: Network, progress: Progress = silent) -> dict[str, Margin]:
    """The margin of every speaker who is not pinned."""
    cut = solve(network)
    searches = (CrossingSearch(network, cut.supports, side).cheapest() for side in Side)
    crossings: dict[int, Crossing] = {}
    for place, found in chain.from_iterable(searches):
        progress("Margins", len(crossings), len(cut.speakers) - len(network.pins))
        crossings[place] = found
    return {
        speaker: Margin(crossings[place].cost, _flips(cut, crossings[place], but=place))
        for place, speaker in enumerate(cut.speakers)
        if place in crossings
    }


def next_to_check(margins: Mapping[str, Margin]) -> str | None:
    """The least certain speaker. Margins come from the network alone, so no vote is read.

    A margin is shared among all who would flip. Otherwise the members of a bloc that is barely
    on its side would hold each other there, and look certain.
    """

    def for_each_flip(speaker: str) -> tuple[float, str]:
        margin = margins[speaker]
        return margin.cost / (1 + len(margin.followers)), speaker

    return min(margins, key=for_each_flip, default=None)


def tipping_point(network: Network, ends: Pair, strength: float) -> TippingPoint | None:
    """Where the labelling first changes as one link moves from `strength`, if it ever does.

    A severed link tips as it grows, once joining its ends is the cheaper. Any other tips as it
    weakens, once parting them is. In the other direction nothing can change.
    """
    cut = solve(network)
    one, other = (network.speakers.index(speaker) for speaker in ends)
    is_severed = cut.supports[one] != cut.supports[other]
    choices = [{one: side, other: side if is_severed else side.other} for side in Side]
    rivals = [
        solve(network.pinned(one, sides[one]).pinned(other, sides[other])).supports
        for sides in choices
        if all(network.pins.get(place, side) is side for place, side in sides.items())
    ]
    if not rivals:
        return None

    rival = min(crossing(network, cut.supports, each != cut.supports) for each in rivals)
    tips_at = round(strength + rival.cost if is_severed else strength - rival.cost, DECIMALS)
    wins_a_tie = rival.supporters < cut.supports.sum()
    if tips_at < 0 or (tips_at == 0 and not is_severed and not wins_a_tie):
        return None
    return TippingPoint(abs(tips_at), _flips(cut, rival))


def _flips(cut: Cut, rival: Crossing, but: int | None = None) -> tuple[str, ...]:
    places = np.flatnonzero(rival.flips).tolist()
    return tuple(cut.speakers[place] for place in places if place != but)
