"""Where words occur, and how often, as the text index knows it."""

import json
from collections.abc import Collection

from core.study.file import Study
from core.study.search import phrase_query

COUNTED_EXACTLY = 5_000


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
