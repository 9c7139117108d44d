"""Debates. What was said is kept apart from the answers, so that a model can't read them."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum

from core.corpus.documents import GUESSED, Article, Split

CONVOTE = "ConVote"
"""The name of the corpus whose published figures stand beside ours."""

_NO_PARTY = frozenset({"i", "x", "ind", "independent", "unaffiliated", "crossbench", "none"})


class Side(StrEnum):
    SUPPORT = "support"
    OPPOSE = "oppose"

    @property
    def other(self) -> "Side":
        return Side.OPPOSE if self is Side.SUPPORT else Side.SUPPORT


class Stance(StrEnum):
    """What a researcher can say of a speaker."""

    SUPPORT = "support"
    OPPOSE = "oppose"
    UNCLEAR = "unclear"

    @property
    def side(self) -> Side | None:
        return None if self is Stance.UNCLEAR else Side(self.value)


@dataclass(frozen=True, slots=True)
class SpeakerLabel:
    stance: Stance
    is_held_out: bool
    """Such a label checks the accuracy, and does nothing else."""

    @property
    def teaches(self) -> bool:
        return not self.is_held_out and self.stance.side is not None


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
    is_by_seat: bool = False
    """Such a mention follows the speakers' seats, and comes after those that the corpus gave."""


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
    typed: str = field(default="", compare=False)
    """The text as it stood in the user's table, if offsets into `text` don't fit that."""
    language: str = field(default="", compare=False)
    """As a column of the user's table names it."""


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
    is_title_guessed: bool = False
    date: str = ""
    motion: str = ""
    """The question before the chamber. To support is to vote for it."""
    mover: str = ""
    """A speaker, or the name of someone who doesn't speak. Empty if unknown."""
    seats: Mapping[str, str] = field(default_factory=dict)
    ids: Mapping[str, str] = field(default_factory=dict)
    """Each speaker's id outside the debate, such as `bioguide:P000197`, where known."""

    @property
    def documents(self) -> list[Article]:
        """The speeches, as the corpus stores them."""
        return [
            Article(
                it.key,
                it.text,
                source=self.corpus,
                extra={"language": it.language} if it.language else {},
                typed=it.typed,
            )
            for it in self.speeches
        ]

    @property
    def shown_title(self) -> str:
        return shown_title(self.title, self.is_title_guessed)


@dataclass(frozen=True, slots=True)
class GroundTruth:
    """The speakers' known votes and parties. They serve training and scoring, never prediction."""

    votes: Mapping[str, Side]
    parties: Mapping[str, str]
    mover_party: str = ""
    """As stated, or else the mover's own. Empty if unknown."""
    division: str = ""
    """The name of the division that the votes come from, if they come from one."""
    agreements: Mapping[tuple[str, int], bool | None] = field(default_factory=dict)
    """Whether each reference that the user corrected agrees, if known, by speech and mention."""


@dataclass(frozen=True, slots=True)
class Division:
    """A recorded vote that a debate can be scored against."""

    name: str
    ayes: int
    noes: int
    """Of the whole chamber, without tellers."""
    votes: Mapping[str, Side]
    """Of the debate's speakers."""
    motion: str = ""
    mover: str = ""

    @property
    def description(self) -> str:
        return f"{self.name}: {self.ayes:,} to {self.noes:,}"


@dataclass(frozen=True, slots=True)
class DebateDetails:
    """What a table or a person can say about a debate. What is not known is empty."""

    title: str = ""
    date: str = ""
    motion: str = ""
    mover: str = ""
    mover_party: str = ""


@dataclass(frozen=True, slots=True)
class RecordedDebate:
    debate: Debate
    ground_truth: GroundTruth
    divisions: tuple[Division, ...] = ()


def shown_title(title: str, is_guessed: bool) -> str:
    return GUESSED + title if is_guessed else title


def party_of(ground_truth: GroundTruth, speaker: str) -> str | None:
    return _unless_independent(ground_truth.parties.get(speaker))


def mover_party_of(ground_truth: GroundTruth) -> str | None:
    return _unless_independent(ground_truth.mover_party)


def _unless_independent(party: str | None) -> str | None:
    """Independents don't vote together, so they count as of no party."""
    return None if not party or party.casefold().rstrip(".") in _NO_PARTY else party


def parties_of(ground_truth: GroundTruth) -> dict[str, str]:
    return {who: party for who in ground_truth.parties if (party := party_of(ground_truth, who))}


def rebels(ground_truth: GroundTruth) -> set[str]:
    """The speakers who voted against most of their party's speakers. A tied party has none."""
    parties = parties_of(ground_truth)
    cast = {who: (parties[who], vote) for who, vote in ground_truth.votes.items() if who in parties}
    counts = Counter(cast.values())
    return {
        who
        for who, (party, vote) in cast.items()
        if counts[party, vote] < counts[party, vote.other]
    }


def rebellion(ground_truth: GroundTruth) -> dict[str, bool]:
    """Whether each speaker is a rebel, for those whose party and vote are both known."""
    found = rebels(ground_truth)
    return {who: who in found for who in ground_truth.votes if who in ground_truth.parties}


@dataclass(frozen=True, slots=True)
class ListedDebate:
    key: str
    title: str
    corpus: str
    speakers: int
    """Those in its graph: none if the model's run does not cover it."""
    scored: int
    wrong: int
    """Under the model as trained."""

    @property
    def name(self) -> str:
        return debate_name(self.key, self.title)


def debate_name(key: str, title: str) -> str:
    return key if title in ("", key) else f"{key} · {title}"


@dataclass(frozen=True, slots=True)
class Turn:
    """One speech, without the tokens that only the models read."""

    document_id: int
    key: str
    speaker: str
    stage: Stage
    text: str
    mentions: tuple[Mention, ...]


@dataclass(frozen=True, slots=True)
class Transcript:
    turns: tuple[Turn, ...]
    ground_truth: GroundTruth
    names: Mapping[str, str]
    """What to call each speaker, since a corpus may know them only by a number."""

    def name(self, speaker: str) -> str:
        return self.names.get(speaker, speaker)


SpeakerKey = tuple[str, str]
"""A debate's key and a speaker's id."""
