"""What a language model replied, and what a study records of how it was asked."""

from dataclasses import dataclass
from typing import Self

from core.base.serialising import from_plain
from core.models.chat.connection import Connection
from core.models.runs import Run

CUT_SHORT = "The reply was cut short at its limit of tokens."
NO_LABEL = "The reply is none of the labels."


@dataclass(frozen=True, slots=True)
class Reply:
    content: str = ""
    failure: str = ""
    """Why it can hold no answer, if so."""
    model: str = ""
    """What the server said had answered."""
    settings: str = ""
    """Those that were sent, as JSON. A server may refuse some."""
    prompt_tokens: int = 0
    completion_tokens: int = 0
    seconds: float = 0
    """Its share of the time that passed. It is 0 for the first, which waits for a model to load."""
    is_received: bool = True
    """False for an error in place of a reply. That is not stored, so the next run asks again."""


@dataclass(frozen=True)
class ChatConfig:
    """The settings of a language model's run."""

    connection: Connection
    instructions: str
    """The user's own, or the guidelines as they then were."""
    prompt: str
    edition: str
    """A digest of all that a reply depends on, apart from the item."""

    @classmethod
    def of(cls, run: Run) -> Self:
        return from_plain(cls, run.settings)


@dataclass(frozen=True)
class Account:
    """A language model's use, for the report."""

    name: str
    methods: str
    prompt: str
