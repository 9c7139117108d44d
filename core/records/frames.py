"""What a round was drawn from, and with what chances. Shares are weighted by them."""

from collections.abc import Mapping, Set
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Draw:
    """A sentence that was drawn for a topic."""

    sentence_id: int
    document_id: int
    topic: str
    is_replacement: bool = False


@dataclass(frozen=True, slots=True)
class Visit:
    """A document that came up in a draw, whether or not it had a sentence to give."""

    usable: tuple[int, ...]
    """The ids of its sentences that are worth judging."""
    barred: tuple[int, ...] = ()
    """Those of them that had no chance, because an outside set had labelled them already."""


@dataclass(frozen=True, slots=True)
class Frame:
    """The sampling frame of one topic of a round."""

    topic: str
    documents: Set[int]
    sought: str
    """The index's query for the sentences that could be drawn. Empty if any could."""
    chance: float
    """Of coming up, for each document that no earlier frame of the round had drawn from."""
    per_document: int
    """How many sentences were taken from a document that had so many."""
    visits: Mapping[int, Visit]
    """By the document's id."""
