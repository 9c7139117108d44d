"""Dealing a round's sentences into a ring of blocks, each of which overlaps its neighbours."""

import random
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from core.base.errors import Refusal
from core.base.wording import counted
from core.coding.rounds.protocol import Draw, Protocol, Round

MOST_SENTENCES = 50_000
MOST_EVALUATORS = 500
MOST_JUDGMENTS = 250_000


@dataclass(frozen=True, slots=True)
class Arc:
    """A block's stretch of the ring. It may run on past the last position to the first."""

    start: int
    size: int


@dataclass(frozen=True, slots=True)
class Ring:
    """The layout of a round's sentences in overlapping blocks.

    Each block has an even share of the ring, and the `overlap` sentences that follow it.
    """

    sentences: int
    evaluators: int
    overlap: int | None
    """With None, or more than there is room for, everyone judges everything."""
    common: int = 0
    """How many sentences are in every block. They are outside the ring, in the last positions."""
    noun: str = "sentence"

    def __post_init__(self) -> None:
        if not 1 <= self.evaluators <= MOST_EVALUATORS:
            raise Refusal(
                f"A round needs 1 to {MOST_EVALUATORS} evaluators, not {self.evaluators:,}."
            )
        if self.overlap is not None and self.overlap < 0:
            raise Refusal("The overlap can't be less than 0.")
        fewest = 1 if self.overlap is None else self.evaluators
        if self.sentences < fewest:
            raise Refusal(
                f"{counted(self.sentences, self.noun)} can't make "
                f"{counted(self.evaluators, 'block')}. "
                f"Draw more {self.noun}s, or name fewer evaluators."
            )
        if not 0 <= self.common <= self.sentences - fewest:
            raise Refusal(
                f"The common set is part of the {self.sentences:,} {self.noun}s, and can hold up "
                f"to {self.sentences - fewest:,}. Make it smaller, or draw more {self.noun}s."
            )
        if self.sentences > MOST_SENTENCES or self.judgments > MOST_JUDGMENTS:
            raise Refusal(
                f"That is {self.sentences:,} {self.noun}s and {self.judgments:,} judgments. A "
                "round "
                f"holds at most {MOST_SENTENCES:,} and {MOST_JUDGMENTS:,}. Draw several rounds."
            )

    @property
    def circumference(self) -> int:
        return self.sentences - self.common

    @property
    def arcs(self) -> list[Arc]:
        length = self.circumference
        overlap = length if self.overlap is None else self.overlap
        cuts = [seat * length // self.evaluators for seat in range(self.evaluators + 1)]
        return [Arc(start, min(end - start + overlap, length)) for start, end in pairwise(cuts)]

    @property
    def sizes(self) -> list[int]:
        return [arc.size + self.common for arc in self.arcs]

    @property
    def blocks(self) -> list[list[int]]:
        """The positions that each evaluator judges."""
        common = list(range(self.circumference, self.sentences))
        return [
            [(arc.start + step) % self.circumference for step in range(arc.size)] + common
            for arc in self.arcs
        ]

    @property
    def judges(self) -> list[int]:
        """How many evaluators judge each position."""
        counts = [0] * self.sentences
        for block in self.blocks:
            for position in block:
                counts[position] += 1
        return counts

    @property
    def judgments(self) -> int:
        return sum(self.sizes)

    @property
    def shared(self) -> int:
        return sum(count > 1 for count in self.judges)


def ring_of(round: Round) -> Ring:
    """The shape that a round had when it was drawn."""
    return Ring(round.drawn, round.seats, round.protocol.overlap, round.protocol.common, round.noun)


def deal_blocks(draws: Sequence[Draw], ring: Ring, protocol: Protocol) -> list[list[Draw]]:
    """Lay the sentences in the ring, and cut it into blocks.

    Each block is then shuffled, since its shared sentences would otherwise be at its ends. A
    column's values don't take turns in it as topics do, or one known source would give all away.
    """
    chance = random.Random(protocol.seed)
    laid = interleave(draws, chance)
    if protocol.across:
        laid = [replace(draw, topic="") for draw in laid]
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
        choice = turns[0]
        if len(groups[choice]) < len(turns):  # or the search would be in vain
            choice = next(index for index in turns if index != last)
        if len(turns) < 2 * largest:
            fullest = max(range(len(groups)), key=lambda index: len(groups[index]))
            if fullest != last and 2 * len(groups[fullest]) > len(turns):
                choice = fullest
        turns.remove(choice)
        order.append(groups[choice].pop())
        last = choice
    return order
