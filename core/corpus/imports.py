"""What a user says about the files to import, and what the import says back."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, StrEnum
from pathlib import Path

from core.base.wording import counted, folded, headed_list, listed, tally
from core.corpus.documents import ArticleCopy, ArticleType, Unit
from core.tables.dates import DateOrder
from core.tables.input_files import LeftOut, Omission
from core.tables.mapping import TableMapping, option
from core.text.languages import ENGLISH, language_name

NOTHING = "none"
"""What to map a value to that is no type, vote or split, and a name that is no mention."""


class TableKind(StrEnum):
    ARTICLES = "articles"
    DEBATES = "debates"
    ROSTER = "roster"
    VOTES = "votes"
    DETAILS = "details of debates"
    LABELS = "labels of speakers"


@dataclass(frozen=True, kw_only=True)
class ImportSettings(TableMapping):
    speakers: Mapping[str, str] = option("speaker", {})
    """A name as written, to the speaker whom it means."""
    dates: DateOrder | None = option("dates", None, DateOrder)
    corpus: str = option("corpus", "")
    """The name of a table's debates, which are scored together. By default, the file's."""
    headlines: Path | None = option("headlines", None, Path)
    """Rules that give TREC articles their types, in place of those that Aisle has."""
    kind: TableKind | None = option("kind", None, TableKind)
    """By default, a table's columns decide."""
    sources: Mapping[str, str] = option("source", {})
    """An article's source as written, to the name that it is to have."""

    def source(self, written: str) -> str:
        names = (ours for theirs, ours in self.sources.items() if folded(theirs) == folded(written))
        return self.sources.get(written) or next(names, written)


class Doubt(Enum):
    """Values that came in, but not as the user may expect."""

    TYPE = "Unknown types, imported as no type"
    SPLIT = "Unknown splits, imported as no split"
    VOTE = "Unknown votes"
    DATE = "Not dates, kept as typed"
    MIXED_DATES = "Dates in another order than the rest, so check those that fit both orders"
    DATE_ORDER = "Dates that can be read two ways, kept as typed"
    ID = "Ids that another text already has, imported with an ending added"
    DEBATE_NAME = "Debates whose name another corpus has, imported with an ending added"
    TWO_VERSIONS = (
        "Sittings that now count twice, since the study holds this earlier version too. Undo its "
        "import"
    )
    NAME = "Names that fit several speakers"
    MENTION = "Mentions of people who don't speak in that debate, passed over"
    SEAT = "References by seat, which are linked once a roster gives the speakers' seats"
    READ_BEFORE = "Debates that keep the speakers and references of their first import"
    LAST_PARTY = (
        "Speakers who were given the party of their last term, from Congress's roster. Correct "
        "any who were in another party at the time"
    )
    NO_VOTE = "Speakers whom the table of votes lacks, or can't tell from a namesake"
    LABELLED = "Labels that were passed over, as they fit no one speaker whom the models read"
    RELABELLED = "Labels that replaced a different one of yours"
    HELD_OUT = "Labels that were passed over, as their speakers are held out to check the accuracy"
    SPEECHES = (
        "Imported as articles, but these look like speeches. To read them so, say which column "
        "names the debate"
    )
    CUT_SHORT = "Only the openings of articles, which the service that gave them cut short"
    SOURCE = "Sources that you renamed and no article has"
    OTHER_DATES = "Columns of dates, none of which was taken for the article's date"
    HEADLINES = "Tables with no column of text, whose headlines were taken for it"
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
    encodings: list[str] = field(default_factory=list)
    divisions: dict[str, str] = field(default_factory=dict)
    """The one that each new debate is scored against, if any."""
    sections: Counter[str] = field(default_factory=Counter)
    """Those of the articles whose type is not given."""
    sources: Counter[str] = field(default_factory=Counter)
    """Those of the articles, as written."""
    suggested_types: dict[str, ArticleType] = field(default_factory=dict)
    """For the sections, such as "Opinion", whose names suggest one."""

    def note_section(self, section: str, suggested: ArticleType | None) -> None:
        self.sections[section] += 1
        if suggested:
            self.suggested_types[section] = suggested

    def leave_out(self, place: str, cause: Omission) -> None:
        self.left_out[cause].append(place)

    def leave_out_parts(self, parts: Iterable[LeftOut]) -> None:
        for part in parts:
            self.leave_out(part.place, part.cause)

    def doubt(self, kind: Doubt, value: str) -> None:
        self.doubts[kind][value] += 1

    @property
    def left_out_count(self) -> int:
        return sum(map(len, self.left_out.values()))

    def lines(self, most: int = 20) -> list[str]:
        """What was left out and what is in doubt, with up to `most` examples of each kind."""
        lines = []
        for cause, places in self.left_out.items():
            lines += headed_list(f"Left out, {cause.value}: {len(places):,}", places, most)
        for kind, values in self.doubts.items():
            lines.append(f"{kind.value}: {tally(values, most)}")
        if self.encodings:
            heading = "Not in UTF-8. If these words look wrong, the file has another encoding:"
            lines += headed_list(heading, self.encodings, most)
        if scored := [f"{debate}: {division}" for debate, division in self.divisions.items()]:
            lines += headed_list("Debates scored against a division:", scored, most)
        return lines

    def match_lines(self, most: int = 200) -> list[str]:
        lines = []
        for match in [m for m in self.matches if m.other_spellings or m.mentions]:
            ways = {"also written": match.other_spellings, "mentioned as": match.mentions}
            said = "; ".join(f"{way} {tally(Counter(ns))}" for way, ns in ways.items() if ns)
            lines.append(f"{match.debate}: {match.speaker}, {said}")
        return headed_list("Names matched:", lines, most) if lines else []


@dataclass
class Imported:
    articles: int = 0
    debates: int = 0
    speeches: int = 0
    sentences: int = 0
    people: int = 0
    """In rosters."""
    labels: int = 0
    """Of speakers."""
    updated: int = 0
    """Articles and debates that were there, and got a type, a date, votes or the like."""
    unchanged: int = 0
    remarks: ImportRemarks = field(default_factory=ImportRemarks)
    copies: list[ArticleCopy] = field(default_factory=list)
    """The new articles that reprint another."""
    languages: Counter[str] = field(default_factory=Counter)
    """How many new documents are in each language but English."""
    unit: Unit = Unit.SENTENCE
    language: str = ENGLISH
    """The study's."""
    is_language_detected: bool = False
    """Whether this import took the study's language from its documents."""
    seeming_languages: tuple[str, ...] = ()
    """Other languages than the study's, which some of the new documents seem to be in."""
    changes: list[str] = field(default_factory=list)
    """What a new unit or language did to the documents that were there."""

    @property
    def heading(self) -> str:
        added = [counted(self.articles, "article")] if self.articles else []
        if self.debates:
            speeches = counted(self.speeches, "speech", "speeches")
            added.append(f"{counted(self.debates, 'debate')} ({speeches})")
        is_whole = self.unit is Unit.DOCUMENT
        split = "to be judged whole" if is_whole else f"with {counted(self.sentences, self.unit)}"
        parts = [f"Imported {listed(added)}, {split}."] if added else []
        if self.people:
            parts.append(f"Imported a roster of {counted(self.people, 'person', 'people')}.")
        if self.labels:
            parts.append(f"Imported your labels of {counted(self.labels, 'speaker')}.")
        parts = parts or ["Nothing new was imported."]
        others = {
            "Updated": self.updated,
            "Already in the study": self.unchanged,
            "Left out": self.remarks.left_out_count,
        }
        return " ".join(parts + [f"{name}: {count:,}." for name, count in others.items() if count])

    def notes(self, most: int = 20) -> list[str]:
        lines = self.changes + self.remarks.lines(most)
        if self.copies:
            heading = (
                f"Reprints: {len(self.copies):,}. They stay in the study, and what they share is "
                "judged only once."
            )
            twins = [f"“{it.title}” repeats “{it.original_title}”" for it in self.copies]
            twins = [" ".join(pair.split()) for pair in twins]
            lines += headed_list(heading, twins, most)
        name = language_name(self.language)
        if self.is_language_detected:
            lines.append(f"The text seems to be in {name}, which is now the study's language.")
        if self.seeming_languages:
            others = listed(map(language_name, self.seeming_languages))
            lines.append(
                f"Some of the text seems to be in {others}, but counts as {name}. If that is wrong,"
                " change the study's language, or give the documents a column called language."
            )
        if self.languages:
            each = (f"{n:,} in {language_name(code)}" for code, n in self.languages.most_common())
            lines.append(
                f"Documents that are not in English: {listed(each, most)}. They can be labelled, "
                "but models for English leave them unpredicted."
            )
        return lines

    @property
    def details(self) -> str:
        return "\n".join(self.notes(most=1_000) + self.remarks.match_lines())
