"""What people say of sentences, and the gold standards derived from it."""

from dataclasses import dataclass
from enum import StrEnum


@dataclass(frozen=True, slots=True)
class Judgment:
    """An evaluator's latest label for a sentence, given blind."""

    sentence_id: int
    document_id: int
    evaluator: str
    rank: int
    """Where the evaluator stood when the blocks were drawn. Standard A takes the lowest."""
    label: str
    """One of the codebook's labels, or only a group."""
    note: str = ""
    seconds: float | None = None
    round: int | None = None
    """None for a sentence that was merged in and never drawn."""


class Standard(StrEnum):
    A = "a"
    B = "b"
    MAJORITY = "majority"
    ADJUDICATED = "adjudicated"

    @property
    def full_name(self) -> str:
        return f"standard {self.name}" if len(self) == 1 else f"the {self} standard"
