"""How far a labelling is from changing. Each answer is a cut with speakers pinned, so is exact."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from core.records.debates import Side
from core.records.graph import Pair
from core.records.progress import Progress, silent, tracked
from core.stance.cut import Cut, solve
from core.stance.network import Network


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
    found = {}
    for place, (speaker, side) in enumerate(tracked(cut.labels.items(), "Margins", progress)):
        if place not in network.pins:
            forced = solve(network.pinned(place, side.other))
            followers = tuple(other for other in _flips(cut, forced) if other != speaker)
            found[speaker] = Margin(_extra_cost(cut, forced), followers)
    return found


def next_to_check(margins: Mapping[str, Margin]) -> str | None:
    """The least certain speaker. Margins come from the network alone, so no vote is read."""
    return min(margins, key=lambda speaker: (margins[speaker].cost, speaker), default=None)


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
        solve(network.pinned(one, sides[one]).pinned(other, sides[other]))
        for sides in choices
        if all(network.pins.get(place, side) is side for place, side in sides.items())
    ]
    if not rivals:
        return None

    rival = min(rivals, key=lambda each: (_extra_cost(cut, each), each.supports.sum()))
    gap = _extra_cost(cut, rival)
    tips_at = round(strength + gap if is_severed else strength - gap, _DECIMALS)
    wins_a_tie = rival.supports.sum() < cut.supports.sum()
    if tips_at < 0 or (tips_at == 0 and not is_severed and not wins_a_tie):
        return None
    return TippingPoint(abs(tips_at), _flips(cut, rival))


_DECIMALS = 9  # the solver's resolution: finer differences are rounding, and must not break ties


def _extra_cost(cut: Cut, rival: Cut) -> float:
    return max(0.0, round(rival.cost - cut.cost, _DECIMALS))


def _flips(cut: Cut, rival: Cut) -> tuple[str, ...]:
    return tuple(cut.speakers[place] for place in np.flatnonzero(cut.supports != rival.supports))
