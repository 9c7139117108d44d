"""The full-text index. It gets only words that Aisle has quoted, and never what was typed.

Case, accents and punctuation don't count, so `health care` finds "Health-care".
"""

import json
import re
import sqlite3
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Mapping
from contextlib import closing
from itertools import accumulate

from core.base.imports import on_first_use
from core.study.file import Study
from core.text.queries import phrase_query

with on_first_use():
    from core.text import scripts

_OPEN, _CLOSE = "\ufdd0", "\ufdd1"  # Unicode keeps these two for a program's own use
_MARKS = re.compile(f"[{_OPEN}{_CLOSE}]")
_TOKENIZER = "unicode61 remove_diacritics 2 categories 'L* N* Co M*'"  # as in the schema

DOCUMENT_OF_MATCH = """(
    SELECT document_id FROM sentences INDEXED BY first_sentences
    WHERE position = 1 AND id <= sentence_search.rowid ORDER BY id DESC LIMIT 1
)"""
"""SQL for a match's document id. Reading the sentence's row would cost a disk page per match."""

COUNTED_EXACTLY = 5_000


def matches_by_document(study: Study, query: str) -> dict[int, int]:
    """How many sentences match in each document that has any."""
    return dict(
        study.rows(
            f"""SELECT {DOCUMENT_OF_MATCH} AS document, count(*) FROM sentence_search
                WHERE sentence_search MATCH ? GROUP BY document""",
            [query],
        )
    )


def index_forms(sentences: Iterable[tuple[int, str]]) -> dict[int, str]:
    """By id, the index forms that differ from their texts."""
    return {id: form for id, text in sentences if (form := scripts.index_form(text)) != text}


def index_sentences(study: Study, first: int, forms: Mapping[int, str]) -> None:
    """Index the sentences from `first` on. It calls no Python, which is free for other work."""
    study.execute(
        """WITH forms (id, text) AS (SELECT CAST(key AS INTEGER), value FROM json_each(?))
           INSERT INTO sentence_search (rowid, text)
           SELECT id, text FROM sentences WHERE id >= ? AND id NOT IN (SELECT id FROM forms)
           UNION ALL SELECT id, text FROM forms ORDER BY id""",
        [json.dumps(forms, ensure_ascii=False), first],
    )


def unindex_sentences(study: Study, documents: Collection[int]) -> None:
    study.define(scripts.index_form)
    study.execute(
        """INSERT INTO sentence_search (sentence_search, rowid, text)
           SELECT 'delete', id, index_form(text) FROM sentences
           WHERE document_id IN (SELECT value FROM json_each(?))""",
        [json.dumps(list(documents))],
    )


def index_headlines(study: Study, documents: Iterable[int | None]) -> None:
    """Update the index for documents that were added, changed or removed.

    A trigger can't do this, since SQLite doesn't let an untrusted schema use virtual tables.
    """
    ids, among = [json.dumps(list(documents))], "(SELECT value FROM json_each(?))"
    study.define(scripts.index_form)
    study.execute(f"DELETE FROM headline_search WHERE rowid IN {among}", ids)
    study.execute(
        f"""INSERT INTO headline_search (rowid, title)
            SELECT id, index_form(title) FROM documents WHERE id IN {among} AND title != '' """,
        ids,
    )


def matching_headlines(study: Study, query: str) -> list[int]:
    """The ids of the documents whose headline matches."""
    return study.column("SELECT rowid FROM headline_search WHERE headline_search MATCH ?", [query])


def matching_articles(study: Study, query: str) -> list[int]:
    """The ids, in order, of the articles with a sentence that matches."""
    return study.column(
        f"""SELECT id FROM documents INDEXED BY document_descriptions
            WHERE kind = 'article' AND id IN (
                SELECT {DOCUMENT_OF_MATCH} FROM sentence_search WHERE sentence_search MATCH ?
            ) ORDER BY id""",
        [query],
    )


def matching_sentences(study: Study, query: str, limit: int = -1) -> list[int]:
    return study.column(
        "SELECT rowid FROM sentence_search WHERE sentence_search MATCH ? ORDER BY rowid LIMIT ?",
        [query, limit],
    )


def matching_among(study: Study, query: str, sentences: Iterable[int]) -> set[int]:
    # Without the plus sign, SQLite would run the whole query again for each id.
    return set(
        study.column(
            """SELECT rowid FROM sentence_search
               WHERE sentence_search MATCH ? AND +rowid IN (SELECT value FROM json_each(?))""",
            [query, json.dumps(list(sentences))],
        )
    )


def matched_spans(study: Study, query: str, document: int) -> dict[int, list[tuple[int, int]]]:
    """Where the matching words lie within each matching sentence of a document, by its id."""
    rows = study.rows(
        """SELECT rowid, text FROM sentence_search WHERE sentence_search MATCH :query
             AND rowid >= (SELECT min(id) FROM sentences WHERE document_id = :document)
             AND rowid <= (SELECT max(id) FROM sentences WHERE document_id = :document)""",
        {"query": query, "document": document},
    )
    return spans_in(dict(rows), query)


def spans_in(texts: Mapping[int, str], query: str) -> dict[int, list[tuple[int, int]]]:
    """Where the matching words lie in each of the texts that has any.

    An index of their own marks their indexed forms, so that marks and searches always agree.
    """
    pieces = {id: scripts.index_pieces(_MARKS.sub(" ", text)) for id, text in texts.items()}
    with closing(sqlite3.connect(":memory:")) as index:
        index.execute(f'CREATE VIRTUAL TABLE texts USING fts5 (text, tokenize = "{_TOKENIZER}")')
        forms = ((id, "".join(each)) for id, each in pieces.items())
        index.executemany("INSERT INTO texts (rowid, text) VALUES (?, ?)", forms)
        marking = "SELECT rowid, highlight(texts, 0, ?, ?) FROM texts(?)"
        rows = index.execute(marking, [_OPEN, _CLOSE, query]).fetchall()

    def spans(ends: list[int], marked: str) -> list[tuple[int, int]]:
        places = [found.start() - count for count, found in enumerate(_MARKS.finditer(marked))]
        return [
            (bisect_right(ends, start), max(bisect_left(ends, end) + 1, bisect_right(ends, end)))
            for start, end in zip(places[::2], places[1::2], strict=True)
        ]

    return {id: spans([*accumulate(map(len, pieces[id]))], marked) for id, marked in rows}


def count_sentences_with(study: Study, word: str, of: int) -> int:
    """How many of all sentences have the word. A common one is gauged by its first matches."""
    ((count, span),) = study.rows(
        "SELECT count(*), max(id) - min(id) + 1"
        " FROM (SELECT rowid AS id FROM sentence_search(?) LIMIT ?)",
        [phrase_query(word), COUNTED_EXACTLY],
    )
    return int(count if count < COUNTED_EXACTLY else count * of // span)


def places_of(study: Study, word: str, in_speeches: bool) -> list[tuple[int, int]]:
    """The sentences that have the word, in speeches or outside them, each with its document."""
    return study.rows(
        """
        SELECT s.id, s.document_id
        FROM sentence_search(?) hit CROSS JOIN sentences s ON s.id = hit.rowid
        WHERE (s.document_id IN (SELECT document_id FROM speeches)) = ?
        """,
        [phrase_query(word), in_speeches],
    )


def lengths(study: Study, document_ids: Collection[int]) -> dict[int, int]:
    """In sentences."""
    rows = study.rows(
        """
        SELECT value, (SELECT max(position) FROM sentences WHERE document_id = value)
        FROM json_each(?)
        """,
        [json.dumps(list(document_ids))],
    )
    return dict(rows)
