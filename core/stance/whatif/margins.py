"""How far a labelling is from changing. Each answer is a cut with speakers pinned, so is exact."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from core.records.arrays import Mask
from core.records.debates import Side
from core.records.graph import Pair
from core.records.progress import Progress, silent, tracked
from core.stance.cut import Cut, solve
from core.stance.network import Network

_DECIMALS = 9  # the solver's resolution: finer differences are rounding, and must not break ties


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
    sides = {side: _one_side(network, cut.supports, side) for side in Side}
    found = {}
    for place, (speaker, side) in enumerate(tracked(cut.labels.items(), "Margins", progress)):
        if place not in network.pins:
            fellows, rival = sides[side], cut.supports.copy()
            forced = fellows.pinned(fellows.speakers.index(speaker), side.other)
            rival[cut.supports == (side is Side.SUPPORT)] = solve(forced).supports
            followers = tuple(other for other in _flips(cut, rival) if other != speaker)
            found[speaker] = Margin(_extra_cost(network, cut, rival), followers)
    return found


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

    rival = min(rivals, key=lambda each: (_extra_cost(network, cut, each), each.sum()))
    gap = _extra_cost(network, cut, rival)
    tips_at = round(strength + gap if is_severed else strength - gap, _DECIMALS)
    wins_a_tie = rival.sum() < cut.supports.sum()
    if tips_at < 0 or (tips_at == 0 and not is_severed and not wins_a_tie):
        return None
    return TippingPoint(abs(tips_at), _flips(cut, rival))


def _one_side(network: Network, supports: Mask, side: Side) -> Network:
    """The speakers of one side, with their links to the rest folded into their text.

    Whoever crosses the aisle can only take others along, and never send anyone the other way.
    So the rest may be held still, and a quarter of the links is all that needs solving.
    """
    members = supports == (side is Side.SUPPORT)
    outwards = network.links[members][:, ~members].sum(axis=1)
    places = np.flatnonzero(members).tolist()
    return Network(
        speakers=tuple(network.speakers[place] for place in places),
        for_support=network.for_support[members] + outwards * (side is Side.OPPOSE),
        for_opposition=network.for_opposition[members] + outwards * (side is Side.SUPPORT),
        links=network.links[members][:, members],
        pins={new: side for new, old in enumerate(places) if old in network.pins},
    )


def _extra_cost(network: Network, cut: Cut, rival: Mask) -> float:
    """From what changes alone, so that a huge link elsewhere can't swallow it."""
    flips, signs = cut.supports != rival, np.where(cut.supports, 1.0, -1.0)
    text = (network.for_support - network.for_opposition)[flips]
    links = network.links[flips][:, ~flips] @ signs[~flips]
    return max(0.0, round(float(signs[flips] @ (text + links)), _DECIMALS))


def _flips(cut: Cut, rival: Mask) -> tuple[str, ...]:
    return tuple(cut.speakers[place] for place in np.flatnonzero(cut.supports != rival))
