"""Finding the documents of a slice, and its sentences."""

import calendar
import json
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from functools import cache, partial

from core.base.wording import folded
from core.corpus.documents import CORPUS_KINDS, DocumentKind
from core.corpus.slices import KIND, NO_VALUE, SPEECH_COLUMNS, Filter, Slice
from core.corpus.store.columns import (
    documents_by_value,
    documents_of_kinds,
    imported_columns,
    spellings,
)
from core.corpus.store.search import matches_by_document, matching_headlines
from core.study.file import Study
from core.text.queries import (
    AllOf,
    AnyOf,
    InHeadline,
    Query,
    SoughtPhrase,
    Without,
    any_phrase_query,
    index_query,
    parse_query,
    sought_phrases,
)


def sought_in(chosen: Slice) -> str:
    """The FTS5 query for a slice's matching sentences. Empty if it looks for no words."""
    phrases = list(sought_phrases(parse_query(chosen.query)))
    return any_phrase_query(phrases) if phrases else ""


def with_usual_kind(study: Study, chosen: Slice, by: str = "") -> Slice:
    """The slice with a kind of document: its own, or else the one that its columns imply."""
    if chosen.values_of(KIND):
        return chosen
    if folded(by) == KIND:
        return chosen.where(KIND, CORPUS_KINDS)
    theirs = {folded(it) for it in (by, *(it.column for it in chosen.filters))} & {*SPEECH_COLUMNS}
    of_speeches = theirs and theirs - set(map(folded, imported_columns(study)))
    return chosen.where(KIND, [DocumentKind.SPEECH if of_speeches else DocumentKind.ARTICLE])


class Corpus:
    """A study's documents of some kinds. It caches what it reads, so make one for each question."""

    def __init__(self, study: Study, kinds: Collection[str] = CORPUS_KINDS) -> None:
        self._study = study
        self._kinds = kinds
        self.by_value = cache(partial(documents_by_value, study, kinds))
        self.matches = cache(partial(matches_by_document, study))

    def documents(self, chosen: Slice) -> set[int]:
        kinds = {*self._kinds}.intersection(chosen.values_of(KIND) or self._kinds)
        found = documents_of_kinds(self._study, kinds)
        found = self._matching(parse_query(chosen.query), found, self.matches)
        for each in chosen.where(KIND, ()).filters:
            found &= self.passing(each)
        if chosen.since or chosen.until:
            groups = self.by_value("date").items()
            found &= {id for date, ids in groups if _is_within(date, chosen) for id in ids}
        return found

    def passing(self, filter: Filter) -> set[int]:
        wanted = set(map(folded, filter.values))
        groups = self.by_value(filter.column).items()
        return set().union(*(ids for it, ids in groups if wanted & spellings(filter.column, it)))

    def grouped(self, documents: set[int], column: str) -> dict[str, set[int]]:
        """These documents by their value in a column, in the order of the values."""
        groups = self.by_value(column).items()
        return {value: both for value, ids in groups if (both := documents.intersection(ids))}

    def _matching(
        self, query: Query, among: set[int], find: Callable[[str], Iterable[int]]
    ) -> set[int]:
        """The documents that match a query.

        `find` gives those with a matching sentence or headline.
        """
        match query:
            case InHeadline(part):
                return self._matching(part, among, partial(matching_headlines, self._study))
            case Without(part):
                return among - self._matching(part, among, find)
            case AllOf(parts):
                return among.intersection(*(self._matching(part, among, find) for part in parts))
            case AnyOf(parts) if not all(isinstance(part, SoughtPhrase) for part in parts):
                return set().union(*(self._matching(part, among, find) for part in parts))
        return among.intersection(find(any_phrase_query(sought_phrases(query))))


class SentenceSearch:
    """A slice as SQL on `sentences s`, where each sentence has to match the query by itself."""

    def __init__(self, study: Study, chosen: Slice) -> None:
        query = parse_query(chosen.query)
        parts = query.parts if isinstance(query, AllOf) else (query,)
        self.parameters: dict[str, str] = {}
        self.words = " AND ".join(filter(None, map(index_query, parts)))
        """An FTS5 query that every sentence must match. To be quick, read its matches first."""
        self.conditions = [self._condition(part) for part in parts if not index_query(part)]
        """What else a sentence must meet."""
        of_documents = replace(chosen, query="")
        self.limits_documents = of_documents != Slice()
        if self.limits_documents:
            ids = json.dumps(sorted(Corpus(study, list(DocumentKind)).documents(of_documents)))
            among = f"SELECT value FROM json_each({self._bound(ids)})"
            self.conditions.append(f"s.document_id IN ({among})")

    def _condition(self, query: Query, id: str = "s.id", index: str = "sentence_search") -> str:
        match query:
            case InHeadline(part):
                return self._condition(part, "s.document_id", "headline_search")
            case Without(part):
                return f"NOT {self._condition(part, id, index)}"
            case AllOf(parts) | AnyOf(parts):
                operator = " AND " if isinstance(query, AllOf) else " OR "
                return f"({operator.join(self._condition(part, id, index) for part in parts)})"
        return f"{id} IN (SELECT rowid FROM {index}({self._bound(index_query(query))}))"

    def _bound(self, value: str) -> str:
        name = f"of_slice_{len(self.parameters)}"
        self.parameters[name] = value
        return f":{name}"


def matching_speeches(study: Study, query: str) -> set[int]:
    return Corpus(study, [DocumentKind.SPEECH]).documents(Slice(query))


def _is_within(date: str, chosen: Slice) -> bool:
    """Whether a date is in the slice's range. For a date such as `2020`, all the year must be."""
    return (
        date != NO_VALUE
        and (not chosen.since or first_day(date) >= first_day(chosen.since))
        and (not chosen.until or last_day(date) <= last_day(chosen.until))
    )


def first_day(period: str) -> str:
    return f"{period}-01-01"[:10]


def last_day(period: str) -> str:
    year, month = map(int, f"{period}-12".split("-")[:2])
    return (
        period if len(period) == 10 else f"{year}-{month:02}-{calendar.monthrange(year, month)[1]}"
    )
