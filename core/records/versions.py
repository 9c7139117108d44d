"""An evaluator's answers as they come back, perhaps in several versions."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from core.records.answers import Answer

KEEP_THE_STUDYS = -1
"""In place of a version's index: the researcher chose what the study had."""


class Timing(StrEnum):
    """What a file says about when its answers were given."""

    NONE = "none"
    """A sheet."""
    SEQUENCE = "sequence"
    """A packet, which has every change in order. Its times only tell the changes apart."""
    CLOCK = "clock"
    """Another tool's export. Answers that began together were timed by the same clock."""


@dataclass(frozen=True, slots=True)
class TimedAnswer:
    """One change to an answer."""

    answer: Answer
    made_at: str


@dataclass(frozen=True)
class Version:
    """One evaluator's answers in one file."""

    evaluator_id: int
    source: str
    timing: Timing
    answers: Mapping[int, Answer]
    """By sentence."""
    steps: Mapping[int, Sequence[TimedAnswer]] = field(default_factory=dict)
    """How each answer came about, ending with the answer itself. A sheet has none."""
    account: str = ""
    """What another tool calls the evaluator."""
    blanks: frozenset[int] = frozenset()
    """The sentences that a sheet lists without an answer."""

    @cached_property
    def digest(self) -> str:
        """A hash of the answers, the same for a sheet that was re-sorted or saved differently.

        It must equal the digest that format 1 stored for a sheet, where `None` stood for the time.
        """
        answers = sorted(self.answers.items())
        content = [(id, it.label or "", it.is_flagged, it.note, None) for id, it in answers]
        return hashlib.sha256(json.dumps([self.evaluator_id, content]).encode()).hexdigest()


@dataclass(frozen=True)
class Work:
    """All that one merge brought from one evaluator, and what the researcher chose."""

    evaluator_id: int
    versions: Sequence[Version]
    choices: Mapping[int, int] = field(default_factory=dict)
    """By sentence, the index of the version that counts."""
    replaces: bool = False
    """Whether these versions count wherever they conflict with the study."""

    @cached_property
    def sentences(self) -> list[int]:
        return list(dict.fromkeys(id for version in self.versions for id in version.answers))
