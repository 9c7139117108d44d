"""The labels that were agreed in a round, and how an evaluator's own compare."""

from dataclasses import dataclass
from enum import StrEnum

from core.records.answers import Answer, Item
from core.records.codebook import Codebook


class Basis(StrEnum):
    """Where an agreed label comes from."""

    KEY = "answer key"
    RULING = "ruling"
    UNANIMITY = "all agreed"


@dataclass(frozen=True, slots=True)
class AgreedLabel:
    label: str
    reason: str = ""
    basis: Basis = Basis.KEY


@dataclass(frozen=True, slots=True)
class KeyEntry:
    """A sentence of a practice round, with its place in the answer key."""

    sentence_id: int
    sentence_key: str
    text: str
    agreed: AgreedLabel | None
    context: tuple[str, str]
    """The sentence before and the one after, if the evaluators are shown them."""


@dataclass(frozen=True, slots=True)
class ComparedAnswer:
    sentence_id: int
    item: Item
    answer: Answer
    agreed: AgreedLabel


@dataclass(frozen=True)
class Feedback:
    """All that one evaluator is told about a round. It holds only sentences that they judged."""

    evaluator: str
    round: int
    is_practice: bool
    codebook: Codebook
    differing: tuple[ComparedAnswer, ...]
    matching: tuple[ComparedAnswer, ...]
    unsettled: int
    """Sentences that they judged, and that have no agreed label."""
    remaining: int

    @property
    def compared(self) -> int:
        return len(self.differing) + len(self.matching)
