"""The order of the ring and of each block."""

import random
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence

from core.annotation.ring import Ring
from core.records.frames import Draw


def deal_blocks(draws: Sequence[Draw], ring: Ring, seed: int) -> list[list[Draw]]:
    """Lay the sentences in the ring, and cut it into blocks.

    Each block is then shuffled, since its shared sentences would otherwise be at its ends.
    """
    chance = random.Random(seed)
    laid = interleave(draws, chance)
    return [interleave([laid[position] for position in block], chance) for block in ring.blocks]


def interleave(draws: Iterable[Draw], chance: random.Random) -> list[Draw]:
    """A random order in which neighbours differ in topic and document wherever they can."""
    topics = []
    for of_topic in _groups(draws, lambda draw: draw.topic):
        documents = _groups(of_topic, lambda draw: draw.document_id)
        topics.append(_alternate([chance.sample(each, len(each)) for each in documents], chance))
    return _alternate(topics, chance)


def _groups(draws: Iterable[Draw], key: Callable[[Draw], object]) -> list[list[Draw]]:
    groups = defaultdict(list)
    for draw in draws:
        groups[key(draw)].append(draw)
    return list(groups.values())


def _alternate(groups: list[list[Draw]], chance: random.Random) -> list[Draw]:
    """Spread each group over the whole length, never twice running unless nothing else is left.

    Taking from the fullest group first would be simpler, but would put shared sentences last.
    """
    places = sorted(
        ((turn + chance.random()) / len(group), index)
        for index, group in enumerate(groups)
        for turn in range(len(group))
    )
    turns = deque(index for _, index in places)
    largest = max(map(len, groups), default=0)
    order: list[Draw] = []
    last = None
    while turns:
        choice = next((index for index in turns if index != last), turns[0])
        if len(turns) < 2 * largest:
            fullest = max(range(len(groups)), key=lambda index: len(groups[index]))
            if fullest != last and 2 * len(groups[fullest]) > len(turns):
                choice = fullest
        turns.remove(choice)
        order.append(groups[choice].pop())
        last = choice
    return order
