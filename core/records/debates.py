"""Debates. What was said is kept apart from the answers, so that a model can't read them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum

from core.records.documents import Split


class Side(StrEnum):
    SUPPORT = "support"
    OPPOSE = "oppose"

    @property
    def other(self) -> "Side":
        return Side.OPPOSE if self is Side.SUPPORT else Side.SUPPORT


class Stage(IntEnum):
    """The last of ConVote's three filters that a speech passes. Other corpora are unfiltered."""

    TRANSCRIPT = 1
    REFERENCES = 2
    CLASSIFIED = 3


@dataclass(frozen=True, slots=True)
class Mention:
    """One reference to a speaker."""

    speaker: str
    start: int
    end: int
    """Where the name stands in the speech's text; an empty span if only a column gave it."""
    token: int | None
    """How many of the speech's tokens come before the end of the name; None without a place."""


@dataclass(frozen=True, slots=True)
class Speech:
    key: str
    """Unique in a study, and free of vote and party."""
    speaker: str
    text: str
    """As prose, for people and for the sentence classifiers."""
    tokens: tuple[str, ...]
    """Lower-cased in ConVote's manner, without reference tags, for the stance models."""
    mentions: tuple[Mention, ...] = ()
    stage: Stage = Stage.CLASSIFIED
    classified_length: int | None = None
    """How many of the tokens are classified, where the corpus cuts the speech short for that."""


@dataclass(frozen=True, slots=True)
class Debate:
    key: str
    corpus: str
    speeches: tuple[Speech, ...]
    """In the order spoken."""
    title: str = ""
    split: Split | None = None
    names: Mapping[str, str] = field(default_factory=dict)
    """What to call the speakers whose id is not a name."""


@dataclass(frozen=True, slots=True)
class Answers:
    """By speaker, where known. They reach training and scoring, never a prediction."""

    votes: Mapping[str, Side]
    parties: Mapping[str, str]


@dataclass(frozen=True, slots=True)
class RecordedDebate:
    debate: Debate
    answers: Answers


CONVOTE = "ConVote"
"""The name of the corpus whose published figures stand beside ours."""
