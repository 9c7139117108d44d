"""What a user says about the files to import."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from core.records.errors import Refusal
from core.records.wording import folded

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
    ROSTER = "roster"
    VOTES = "votes"
    DETAILS = "details of debates"


@dataclass(frozen=True)
class FileOptions:
    """How to read a file, whatever it holds."""

    encoding: str = ""
    """By default, it is detected."""
    sheet: str = ""
    """The one sheet of a workbook to read. By default, all that hold the same kind of table."""

    def __post_init__(self) -> None:
        try:
            b"\0".decode(self.encoding or "utf-8", errors="ignore")
        except (LookupError, ValueError):
            raise Refusal(
                f"“{self.encoding}” is not an encoding. Some are utf-8, cp1252 and mac-roman."
            ) from None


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
    file: FileOptions = field(default_factory=FileOptions)
    sources: Mapping[str, str] = field(default_factory=dict)
    """An article's source as written, to the name that it is to have."""

    def source(self, written: str) -> str:
        names = (ours for theirs, ours in self.sources.items() if folded(theirs) == folded(written))
        return self.sources.get(written) or next(names, written)
