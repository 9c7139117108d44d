"""Cutting a ring of sentences into blocks that overlap their neighbours."""

from dataclasses import dataclass
from itertools import pairwise

from core.records.errors import Refusal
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
    """Each block has an even share of the ring, and the `overlap` sentences that follow it."""

    sentences: int
    evaluators: int
    overlap: int | None
    """With None, or more than there is room for, everyone judges everything."""

    def __post_init__(self) -> None:
        if not 2 <= self.evaluators <= MOST_EVALUATORS:
            raise Refusal(
                f"A round needs 2 to {MOST_EVALUATORS} evaluators, not {self.evaluators:,}."
            )
        if self.overlap is not None and self.overlap < 0:
            raise Refusal("The overlap can't be less than 0.")
        if self.sentences < self.evaluators:
            raise Refusal(
                f"{counted(self.sentences, 'sentence')} can't make {self.evaluators} blocks. "
                "Draw more sentences, or name fewer evaluators."
            )
        if self.sentences > MOST_SENTENCES or self.judgments > MOST_JUDGMENTS:
            raise Refusal(
                f"That is {self.sentences:,} sentences and {self.judgments:,} judgments. A round "
                f"holds at most {MOST_SENTENCES:,} and {MOST_JUDGMENTS:,}. Draw several rounds."
            )

    @property
    def arcs(self) -> list[Arc]:
        overlap = self.sentences if self.overlap is None else self.overlap
        cuts = [seat * self.sentences // self.evaluators for seat in range(self.evaluators + 1)]
        return [
            Arc(start, min(end - start + overlap, self.sentences)) for start, end in pairwise(cuts)
        ]

    @property
    def blocks(self) -> list[list[int]]:
        """The positions in the ring that each evaluator judges."""
        return [
            [(arc.start + step) % self.sentences for step in range(arc.size)] for arc in self.arcs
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
        return sum(arc.size for arc in self.arcs)

    @property
    def shared(self) -> int:
        return sum(count > 1 for count in self.judges)
