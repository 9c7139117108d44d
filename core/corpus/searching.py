"""Searching the corpus, and reading what is found. None of it needs a model."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from core.base.errors import Refusal
from core.base.imports import on_first_use
from core.base.wording import folded
from core.corpus.slices import KIND, NO_VALUE, Filter, Slice
from core.corpus.store import columns
from core.corpus.store.columns import all_columns as all_columns
from core.corpus.store.columns import kinds_held as kinds_held
from core.corpus.store.columns import listed_documents as listed_documents
from core.corpus.store.search import spans_in
from core.corpus.store.slices import Corpus, first_day, last_day, sought_in
from core.study.file import Study
from core.text.queries import parse_query

with on_first_use():
    from core.tables import dates


@dataclass(frozen=True, slots=True)
class SortOrder:
    """The order of results: by a column or, with none, by the number of matching sentences."""

    column: str = ""
    is_descending: bool = True


@dataclass(frozen=True, slots=True)
class SearchResult:
    slice: Slice
    documents: Sequence[int]
    sentences: int
    """Those that match, or all of the documents' sentences if no word was sought."""
    matches: Mapping[int, int]
    """How many sentences match in each document. Empty if no word was sought."""
    unknown_values: tuple[str, ...]
    """Filters' values that no document has, as `source=CNNN`."""


def typed_slice(
    query: str = "",
    filters: Iterable[tuple[str, str]] = (),
    since: str = "",
    until: str = "",
    only_matching: bool = False,
) -> Slice:
    """The slice that a user has described. Several values for one column are alternatives."""
    parse_query(query)
    chosen = Slice(query.strip(), (), _date(since), _date(until), only_matching)
    if chosen.since and chosen.until and first_day(chosen.since) > last_day(chosen.until):
        raise Refusal(f"The dates run backwards, from {chosen.since} to {chosen.until}.")
    for column, value in filters:
        if folded(column) == KIND:
            value = folded(value)
        chosen = chosen.where(column, [*chosen.values_of(column), value or NO_VALUE])
    return chosen


def _date(typed: str) -> str:
    if not (typed := typed.strip()):
        return ""

    if dates.can_be_read_two_ways(typed):
        raise Refusal(f"“{typed}” can be read two ways. Write the year first, as in 2020-06-30.")
    if date := dates.iso_date(typed):
        return date
    raise Refusal(f"“{typed}” is not a date. Write it as 2020, 2020-06 or 2020-06-30.")


def search_corpus(study: Study, chosen: Slice, order: SortOrder | None = None) -> SearchResult:
    """Find a slice's documents. By default, those with the most matches come first."""
    order = order or SortOrder()
    corpus = Corpus(study)
    found = corpus.documents(chosen)
    if sought := sought_in(chosen):
        counts = corpus.matches(sought)
        matches = {id: counts.get(id, 0) for id in found}
        sentences = sum(matches.values())
    else:
        matches, sentences = {}, columns.count_sentences_of(study, found)
    if order.column:
        groups = corpus.grouped(found, order.column)
        values = sorted(groups, key=folded, reverse=order.is_descending)
        values.sort(key=NO_VALUE.__eq__)
        ids = list(chain.from_iterable(sorted(groups[value]) for value in values))
    else:
        ids = sorted(sorted(found), key=lambda id: matches.get(id, 0), reverse=order.is_descending)
    return SearchResult(chosen, ids, sentences, matches, _unknown_values(corpus, chosen))


def _unknown_values(corpus: Corpus, chosen: Slice) -> tuple[str, ...]:
    return tuple(
        f"{each.column}={value}"
        for each in chosen.filters
        for value in each.values
        if not corpus.passing(Filter(each.column, (value,)))
    )


def matches_in(text: str, query: str) -> list[tuple[int, int]]:
    """Where the words that a search looks for lie in any text."""
    sought = sought_in(Slice(query))
    return spans_in({0: text}, sought).get(0, []) if sought else []


def value_counts(study: Study, chosen: Slice, column: str) -> dict[str, int]:
    """How many documents each value of a column would leave, given the slice's other conditions."""
    corpus = Corpus(study)
    groups = corpus.grouped(corpus.documents(chosen.where(column, ())), column)
    return {value: len(ids) for value, ids in groups.items()}
