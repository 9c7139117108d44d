"""Cutting a ring of sentences into blocks that overlap their neighbours."""

from dataclasses import dataclass
from itertools import pairwise

from core.records.errors import Refusal
from core.records.rounds import Round
from core.records.wording import counted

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
                f"{counted(self.sentences, 'sentence')} can't make "
                f"{counted(self.evaluators, 'block')}. "
                "Draw more sentences, or name fewer evaluators."
            )
        if not 0 <= self.common <= self.sentences - fewest:
            raise Refusal(
                f"The common set is part of the {self.sentences:,} sentences, and can hold up to "
                f"{self.sentences - fewest:,}. Make it smaller, or draw more sentences."
            )
        if self.sentences > MOST_SENTENCES or self.judgments > MOST_JUDGMENTS:
            raise Refusal(
                f"That is {self.sentences:,} sentences and {self.judgments:,} judgments. A round "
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
    return Ring(round.drawn, round.seats, round.protocol.overlap, round.protocol.common)
