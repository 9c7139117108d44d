"""How far a labelling is from changing. Each answer is a cut with speakers pinned, so is exact.

One cut for each speaker would do, but takes minutes in a large debate. Three facts save most of
the work, and keep the answers exact:

- Whoever crosses can only take others along. So the other side may be held still.
- To force a group across moves everyone whom any one of them would move. So the rest may be held
  still, and the group halved, in ever smaller cuts.
- A set that holds a speaker costs at least that speaker's margin. So whoever is known to cost more
  than a set already found may be held still. Speakers are taken from the costliest down, and those
  held keep a party from crossing as a bloc when a whole group is forced.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain

import numpy as np

from core.base.progress import Progress, silent
from core.debates.debate import Side
from core.debates.graph import Pair
from core.debates.stance.cut import Cut, solve
from core.debates.stance.network import Network
from core.statistics.bootstrap import Mask

DECIMALS = 9
"""The solver's resolution. Finer differences are rounding, and must not break ties."""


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


@dataclass(frozen=True, order=True)
class Crossing:
    """Some speakers changing sides. Of two that tie, the one that leaves fewer supporters wins."""

    cost: float
    supporters: int
    flips: Mask = field(compare=False)


def _flips(cut: Cut, rival: Crossing, but: int | None = None) -> tuple[str, ...]:
    places = np.flatnonzero(rival.flips).tolist()
    return tuple(cut.speakers[place] for place in places if place != but)


def crossing(network: Network, supports: Mask, flips: Mask) -> Crossing:
    """Price these flips. Only what changes is summed, so no huge link elsewhere rounds it away."""
    signs = np.where(supports, 1.0, -1.0)
    text = (network.for_support - network.for_opposition)[flips]
    links = network.links[flips] @ np.where(flips, 0.0, signs)
    cost = max(0.0, round(float(signs[flips] @ (text + links)), DECIMALS))
    return Crossing(cost, int((supports ^ flips).sum()), flips)


class CrossingSearch:
    def __init__(self, network: Network, supports: Mask, side: Side) -> None:
        """`supports` is the network's minimum cut."""
        self._network, self._supports = network, supports
        self._members = supports == (side is Side.SUPPORT)
        self._members[list(network.pins)] = False
        signs = np.where(supports, 1.0, -1.0)
        self._alone = signs * (network.for_support - network.for_opposition + network.links @ signs)
        self._priced: dict[bytes, Crossing] = {}

    def cheapest(self) -> Iterator[tuple[int, Crossing]]:
        """Each unpinned member's place, with the cheapest crossing that includes them."""
        found = {place: self._cascade(place) for place in np.flatnonzero(self._members).tolist()}
        exact: dict[int, Crossing] = {}
        while found:
            waiting = sorted(found, key=found.__getitem__, reverse=True)
            held = [place for place, each in exact.items() if each >= found[waiting[0]]]
            free = self._members.copy()
            free[held] = False
            group = waiting[: len(held) + 1]
            for place, flips in self._each_forced(group, free):
                exact[place] = min(found.pop(place), self._crossing(flips))
                yield place, exact[place]
            for each in {id(exact[place]): exact[place] for place in group}.values():
                for place in found.keys() & np.flatnonzero(each.flips).tolist():
                    found[place] = min(found[place], each)

    def _cascade(self, place: int) -> Crossing:
        """A good guess: the speaker crosses, and so does everyone who then gains by following."""
        flips, costs = np.zeros_like(self._members), self._alone.copy()
        newest = np.arange(len(flips)) == place
        while newest.any():
            flips |= newest
            costs -= 2 * self._network.links[newest].sum(axis=0)
            newest = (costs < 0) & self._members & ~flips
        return self._crossing(flips)

    def _each_forced(self, group: list[int], free: Mask) -> Iterator[tuple[int, Mask]]:
        """Who crosses with each speaker of the group, if only the free may."""
        flips = self._forced(group, free)
        if len(group) == 1:
            yield group[0], flips
        else:
            yield from self._each_forced(group[: len(group) // 2], flips)
            yield from self._each_forced(group[len(group) // 2 :], flips)

    def _forced(self, group: list[int], free: Mask) -> Mask:
        """A cut among the free, with their links to all the others folded into their text."""
        network, supports, free = self._network, self._supports.copy(), free.copy()
        supports[group] = ~supports[group]
        free[group] = False
        if free.any():
            links = network.links[free]
            part = Network(
                speakers=tuple(network.speakers[place] for place in np.flatnonzero(free)),
                for_support=network.for_support[free] + links @ (supports & ~free),
                for_opposition=network.for_opposition[free] + links @ (~supports & ~free),
                links=links[:, free],
            )
            supports[free] = solve(part).supports
        return np.not_equal(supports, self._supports)

    def _crossing(self, flips: Mask) -> Crossing:
        """Price these flips once, since most members of a bloc share the same crossing."""
        if (key := flips.tobytes()) not in self._priced:
            self._priced[key] = crossing(self._network, self._supports, flips)
        return self._priced[key]
