"""How a round of labelling is planned, what it was drawn from, and how far it has come."""

import re
import unicodedata
from collections.abc import Mapping, Set
from dataclasses import dataclass, field, replace
from typing import Self

from core.corpus.documents import Sentence, Unit
from core.corpus.slices import Slice

PAPER_TEAM_SIZE = 10
LEAST_ANSWERED = 0.4
"""With a smaller part of a round answered, that part can't stand for the rest in other rounds."""

DrawKey = tuple[int, str | None]
"""A round and a topic. None is for what it inherited, which is no random part of any topic."""

_INVISIBLE = re.compile("[\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")
_WHOLE_NUMBER = re.compile(r"^(\d+)\.0$")


def numbered_evaluators(count: int = PAPER_TEAM_SIZE) -> tuple[str, ...]:
    return tuple(f"Evaluator {number}" for number in range(1, count + 1))


def tidy_name(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())


def name_key(name: str) -> str:
    """The key by which names are compared: `Ann`, `ann` and `Ann ` are one, as are 7 and 7.0.

    Studies store these keys, so a change here needs a migration.
    """
    visible = tidy_name(_INVISIBLE.sub("", unicodedata.normalize("NFKC", name)))
    return _WHOLE_NUMBER.sub(r"\1", visible.casefold().rstrip(".")) or name


@dataclass(frozen=True, slots=True)
class Protocol:
    """The settings of a draw. The defaults are those of Yu and Hatzivassiloglou (2003)."""

    topics: tuple[str, ...] = ()
    across: str = ""
    """In place of topics: a column, each of whose values gets as many documents."""
    documents: int = 25
    """For each topic or value, or in all if there are none."""
    sentences: int = 4
    """From each document."""
    overlap: int | None = 10
    """Sentences that a block shares with the next. With None, everyone judges everything."""
    seed: int = 0
    with_speeches: bool = False
    shows_context: bool = False
    """The neighbours of a sentence or a paragraph, or the headline of a whole document."""
    is_practice: bool = False
    pool: Slice = field(default_factory=Slice)
    """The part of the corpus that is drawn from."""
    common: int = 0
    """How many of the sentences everyone judges. The rest are laid in the ring."""
    quotas: tuple[tuple[str, int], ...] = ()
    """In place of `documents`: how many sentences each value gets, and under "" all the others."""

    def wanted(self, topic: str) -> int:
        """How many new sentences a topic or a value is to give."""
        return dict(self.quotas)[topic] if self.quotas else self.documents * self.sentences

    def for_unit(self, unit: Unit) -> Self:
        """A whole document is drawn once."""
        return replace(self, sentences=1) if unit is Unit.DOCUMENT else self

    def context_in_words(self, unit: Unit) -> str:
        if not self.shows_context:
            return "on its own"
        is_whole = unit is Unit.DOCUMENT
        return "under its headline" if is_whole else f"with the {unit.noun}s on either side"


@dataclass(frozen=True, slots=True)
class Workload:
    """One evaluator's block in one round."""

    evaluator: str
    size: int
    labelled: int
    flagged: int
    has_left: bool
    """Their remainder went to others, and `size` no longer counts it."""
    is_excluded: bool = False

    @property
    def done(self) -> int:
        return self.labelled + self.flagged

    @property
    def unanswered(self) -> int:
        return self.size - self.done

    @property
    def remaining(self) -> int:
        """What is still awaited of them."""
        return 0 if self.is_excluded else self.unanswered


@dataclass(frozen=True, slots=True)
class Exclusion:
    evaluator: str
    reason: str
    judgments: int
    """How many would count if they were included."""


@dataclass(frozen=True, slots=True)
class Recoding:
    """Which sentences get a second coding. With no evaluator and no label, any may."""

    evaluator: str = ""
    label: str = ""
    share: float = 1.0
    """The part of those sentences that is taken, at random."""
    seed: int = 0
    question_id: int = 0
    """Whose label it is. By default, that of the question which the study is about."""


@dataclass(frozen=True, slots=True)
class Holder:
    """An evaluator who has a sentence in their block, with their answer so far."""

    evaluator_id: int
    label: str | None
    is_flagged: bool
    is_chosen_by_label: bool
    """They got it in a second coding of one label."""


@dataclass(frozen=True)
class RoundPlan:
    """What is known of a round without counting its answers, which is slow in a large one."""

    number: int
    protocol: Protocol
    guidelines: str
    drawn_at: str
    is_closed: bool
    is_sent: bool
    """Packets have been written for it."""
    has_grown: bool
    """A block has gained sentences since the packets were written."""
    noun: str
    """What the study's unit is called."""


@dataclass(frozen=True)
class Round(RoundPlan):
    """A round, and how far it has come."""

    sentences: int
    shared: int
    """Sentences that are in more than one block."""
    dropped: int
    blocks: tuple[Workload, ...]
    """In the order of the ring. Anyone who joined later comes last."""
    seats: int
    """How many blocks the ring was cut into."""
    drawn: int
    """How many sentences were laid in the ring or the common set."""
    second_codings: tuple[tuple[Recoding, int], ...]
    """Each second coding, with the number of its sentences."""

    @property
    def needs_packets(self) -> bool:
        return self.has_grown or not self.is_sent

    @property
    def remaining(self) -> int:
        return sum(block.remaining for block in self.blocks)

    @property
    def is_awaiting(self) -> bool:
        return bool(self.remaining) and not self.is_closed


@dataclass(frozen=True, slots=True)
class FlaggedSentence:
    """What an evaluator marked as "not a sentence"."""

    sentence: Sentence
    round: int
    flags: tuple[tuple[str, str], ...]
    """Who flagged it, each with their note."""
    is_dropped: bool

    @property
    def who_and_why(self) -> str:
        return "; ".join(f"{name}: {note}" if note else name for name, note in self.flags)


@dataclass(frozen=True, slots=True)
class Draw:
    """A sentence that was drawn for a topic."""

    sentence_id: int
    document_id: int
    topic: str


@dataclass(frozen=True, slots=True)
class Visit:
    """A document that came up in a draw, whether or not it had a sentence to give."""

    usable: tuple[int, ...]
    """The ids of its sentences that are worth judging."""
    hits: Mapping[int, int | None]
    """Those of them that were hit, each with the drawn sentence that answers for it.

    That is itself or a copy. It is None only where an earlier Aisle passed a sentence over.
    """


@dataclass(frozen=True, slots=True)
class Frame:
    """The sampling frame of one topic of a round, and what was hit in it."""

    topic: str
    documents: Set[int]
    sought: str
    """The index's query for the sentences that could be drawn. Empty if any could."""
    per_document: int
    """How many sentences each visit hits, in a document that has so many."""
    passes: float = 0
    """How often each document was visited on average. It is usually far below 1."""
    visits: Mapping[int, Visit] = field(default_factory=dict)
    """By the document's id."""

    def chance(self, offered: int) -> float:
        """A sentence's chance of being hit, if it is one of so many that its document offers."""
        whole, part = divmod(self.passes, 1)
        before, after = (min(it * self.per_document, offered) for it in (whole, whole + 1))
        return (before + part * (after - before)) / offered
