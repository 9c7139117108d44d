"""Ranking sentences by the words that they share with a text, through the text index."""

from collections.abc import Sequence

from core.records.review import CloseSpeech
from core.study.file import Study
from core.study.search import any_word_query, phrase_query
from core.study.sentence_rows import document_origins

COUNTED_EXACTLY = 5_000

_OF_SPEECHES = "(SELECT id FROM speeches CROSS JOIN sentences USING (document_id))"


def last_sentence(study: Study) -> int:
    return study.value("SELECT max(id) FROM sentences") or 0


def sentences_with(study: Study, word: str, of: int) -> int:
    """How many of all sentences have the word. A common one is gauged by its first matches."""
    ((count, last),) = study.rows(
        "SELECT count(*), max(id) FROM (SELECT rowid AS id FROM sentence_search(?) LIMIT ?)",
        [phrase_query(word), COUNTED_EXACTLY],
    )
    return int(count if count < COUNTED_EXACTLY else count * of // last)


def closest_news(study: Study, words: Sequence[str], most: int) -> list[int]:
    """By BM25, in which a word that is given twice counts twice."""
    return study.column(
        f"""
        SELECT rowid FROM sentence_search(?) WHERE +rowid NOT IN {_OF_SPEECHES}
        ORDER BY bm25(sentence_search), rowid LIMIT ?
        """,
        [any_word_query(words), most],
    )


def closest_speeches(
    study: Study, words: Sequence[str], apart_from: int, most: int
) -> list[CloseSpeech]:
    """By their closest sentence, with a little for the rest, so that length alone can't win."""
    rows = study.rows(
        f"""
        WITH hits AS MATERIALIZED (
            SELECT rowid AS id, -bm25(sentence_search) AS score
            FROM sentence_search(?) WHERE +rowid IN {_OF_SPEECHES}
        )
        SELECT document_id, text, max(score) AS best, sum(score) AS total
        FROM hits CROSS JOIN sentences USING (id)
        WHERE document_id != ? AND text NOT IN withheld_texts
        GROUP BY document_id ORDER BY best * (2 - best / total) DESC, document_id LIMIT ?
        """,
        [any_word_query(words), apart_from, most],
    )
    origins = document_origins(study, [row["document_id"] for row in rows])
    return [CloseSpeech(id, origins[id], text) for id, text, *_ in rows]
