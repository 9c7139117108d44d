"""What a user says about the files to import, and what is said back."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, StrEnum
from pathlib import Path

from core.records.wording import counted, listed, tally

NO_COLUMN = "-"
"""Chosen for one of our columns, this says that the table doesn't have it."""
NOTHING = "none"
"""What to map a value to that is no type, vote or split, and a name that is no mention."""


class DateOrder(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"


class TableKind(StrEnum):
    ARTICLES = "articles"
    DEBATES = "debates"


@dataclass(frozen=True)
class ImportSettings:
    values: Mapping[str, str] = field(default_factory=dict)
    """Theirs to ours, for types, votes and splits."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """Ours to theirs."""
    speakers: Mapping[str, str] = field(default_factory=dict)
    """A name as written, to the speaker whom it means."""
    dates: DateOrder | None = None
    corpus: str = ""
    """The name of a table's debates, which are scored together. By default, the file's."""
    headlines: Path | None = None
    """Rules that give TREC articles their types, in place of those that Aisle has."""
    kind: TableKind | None = None
    """By default, a table's columns decide."""


class Omission(Enum):
    """Why something is not in the study."""

    NO_TEXT = "no text"
    NO_DOCUMENT_NUMBER = "no DOCNO"
    NO_SPEAKER = "no debate or no speaker"
    CHAIR = "spoken by the chair, who is no speaker"
    REPEAT = "the same id and text came before"
    UNKNOWN_FORMAT = "not in a format that Aisle reads"
    NO_TEXT_COLUMN = "a table without a text column"


class Doubt(Enum):
    """Values that came in, but not as the user may expect."""

    TYPE = "Unknown types, imported as no type"
    SPLIT = "Unknown splits, imported as no split"
    VOTE = "Unknown votes"
    DATE = "Not dates, kept as typed"
    DATE_ORDER = "Dates that can be read two ways, kept as typed"
    ID = "Ids that another text already has, imported with an ending added"
    NAME = "Names that fit several speakers"
    MENTION = "Mentions of people who don't speak in that debate, passed over"
    TEXT = "Columns that could also be the text, and were not taken for it"
    COLUMN = "Columns that you named and a table lacks"


@dataclass(frozen=True, slots=True)
class NameMatch:
    """The ways in which one speaker's name is written."""

    debate: str
    speaker: str
    other_spellings: tuple[str, ...]
    """In the speaker column."""
    mentions: tuple[str, ...]
    """In other speakers' speeches, once for each mention."""


@dataclass
class ImportRemarks:
    """What the readers noticed on the way."""

    left_out: defaultdict[Omission, list[str]] = field(default_factory=lambda: defaultdict(list))
    doubts: defaultdict[Doubt, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    matches: list[NameMatch] = field(default_factory=list)

    def leave_out(self, place: str, cause: Omission) -> None:
        self.left_out[cause].append(place)

    def doubt(self, kind: Doubt, value: str) -> None:
        self.doubts[kind][value] += 1

    @property
    def left_out_count(self) -> int:
        return sum(map(len, self.left_out.values()))

    def lines(self, most: int = 20) -> list[str]:
        """What was left out and what is in doubt, with up to `most` examples of each kind."""
        lines = []
        for cause, places in self.left_out.items():
            lines += _section(f"Left out, {cause.value}: {len(places):,}", places, most)
        for kind, values in self.doubts.items():
            lines.append(f"{kind.value}: {tally(values, most)}")
        return lines

    def match_lines(self, most: int = 200) -> list[str]:
        lines = []
        for match in [m for m in self.matches if m.other_spellings or m.mentions]:
            ways = {"also written": match.other_spellings, "mentioned as": match.mentions}
            said = "; ".join(f"{way} {tally(Counter(ns))}" for way, ns in ways.items() if ns)
            lines.append(f"{match.debate}: {match.speaker}, {said}")
        return _section("Names matched:", lines, most) if lines else []


@dataclass
class Imported:
    articles: int = 0
    debates: int = 0
    speeches: int = 0
    sentences: int = 0
    updated: int = 0
    """Articles and debates that were there, and got a type, a date, votes or the like."""
    unchanged: int = 0
    remarks: ImportRemarks = field(default_factory=ImportRemarks)

    @property
    def heading(self) -> str:
        added = [counted(self.articles, "article")] if self.articles else []
        if self.debates:
            speeches = counted(self.speeches, "speech", "speeches")
            added.append(f"{counted(self.debates, 'debate')} ({speeches})")
        parts = [
            f"Imported {listed(added)}, with {counted(self.sentences, 'sentence')}."
            if added
            else "Nothing new was imported."
        ]
        others = {
            "Updated": self.updated,
            "Already in the study": self.unchanged,
            "Left out": self.remarks.left_out_count,
        }
        return " ".join(parts + [f"{name}: {count:,}." for name, count in others.items() if count])

    @property
    def details(self) -> str:
        return "\n".join(self.remarks.lines(most=1_000) + self.remarks.match_lines())


def _section(heading: str, items: list[str], most: int) -> list[str]:
    rest = [f"and {len(items) - most:,} more"] if len(items) > most else []
    return [heading, *(f"    {item}" for item in items[:most] + rest)]
