"""A slice of the corpus: what is searched, drawn from and measured."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from core.base.wording import folded, listed
from core.corpus.documents import DocumentKind

KIND = "kind"
SPEECH_COLUMNS = ("party", "speaker", "debate")
PERIODS = ("year", "month")
NO_VALUE = "(none)"
"""Stands for an empty cell, wherever a value is shown or typed."""


@dataclass(frozen=True, slots=True)
class Filter:
    """Keeps the documents that have any of these values in a column."""

    column: str
    values: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Slice:
    """The articles and speeches that match a query, every filter and a range of dates."""

    query: str = ""
    filters: tuple[Filter, ...] = ()
    since: str = ""
    """A day, a month or a year in ISO form. Both ends of the range are included."""
    until: str = ""
    only_matching: bool = False
    """Whether it holds only the sentences with a word of the query, or whole documents."""

    def values_of(self, column: str) -> tuple[str, ...]:
        """The values that a column is limited to, or none if it is free."""
        mine = (it.values for it in self.filters if folded(it.column) == folded(column))
        return next(mine, ())

    def where(self, column: str, values: Iterable[str]) -> "Slice":
        """The slice with this filter in place of any on that column. No values lift the filter."""
        filters = [it for it in self.filters if folded(it.column) != folded(column)]
        if chosen := tuple(sorted(set(values))):
            filters.append(Filter(column, chosen))
        return replace(self, filters=tuple(sorted(filters, key=lambda it: folded(it.column))))

    @property
    def kind(self) -> str:
        """The one kind of document that it is limited to, or nothing."""
        return next((str(it) for it in DocumentKind if self.values_of(KIND) == (it,)), "")

    @property
    def noun(self) -> str:
        return self.kind or "document"

    @property
    def plural(self) -> str:
        return "speeches" if self.noun == DocumentKind.SPEECH else f"{self.noun}s"

    @property
    def is_narrowed(self) -> bool:
        """Whether it leaves out any document of its kind."""
        return bool(self.query or self.since or self.until or self.where(KIND, ()).filters)

    def unnamed(self) -> "Slice":
        """The slice with its filters' values withheld, since they may name people."""
        hidden = (
            it if it.column == KIND else Filter(it.column, ("withheld",)) for it in self.filters
        )
        return replace(self, filters=tuple(hidden))

    def describe(self) -> str:
        """`articles that match “tax”, with source CNN or Fox, from 2016`."""
        query = self.query if '"' in self.query else f"“{self.query}”"
        conditions = [f"that match {query}"] if self.query else []
        conditions += [
            f"with {it.column} {listed(it.values, 4, 'or')}"
            for it in self.filters
            if folded(it.column) != KIND
        ]
        dates = [f"from {self.since}"] * bool(self.since) + [f"to {self.until}"] * bool(self.until)
        if dates:
            conditions.append(" ".join(dates) if self.since else f"up to {self.until}")
        return f"{self.plural} {', '.join(conditions)}".strip()


@dataclass(frozen=True, slots=True)
class ListedDocument:
    """What a list shows of an article or a speech."""

    id: int
    key: str
    kind: DocumentKind
    title: str
    """For a speech, its debate's."""
    source: str
    type: str
    date: str
    speaker: str
    party: str
    opening: str
    """Its first words, if it has no title of its own."""
    language: str
