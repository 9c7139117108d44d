"""Finding sentences and documents. Whatever is typed is words to find, never an operator.

Case, accents and punctuation don't count, so `health care` finds "Health-care". There is no
stemming, by which `immigration` would find "immigrant", but a last word also finds its plural.
"""

import json
import re
import unicodedata
from collections.abc import Collection

from core.records.documents import DocumentKind
from core.study.file import Study

_WORD = re.compile(r"[^\W_]+")
_NOTHING = '""'
_FALSE_SINGULARS = {"new"}


def phrase_query(phrase: str) -> str:
    """An FTS5 query for these words, next to each other and in this order."""
    words = _words(phrase)
    if not words:
        return _NOTHING
    forms = (" ".join([*words[:-1], last]) for last in _with_plural(words[-1]))
    return "(" + " OR ".join(f'"{form}"' for form in forms) + ")"


def typed_query(typed: str) -> str:
    """For a search box: all of the words, anywhere in the sentence."""
    return " AND ".join(phrase_query(part) for part in typed.split() if _words(part)) or _NOTHING


def matching_documents(
    study: Study, query: str, kinds: Collection[DocumentKind] = (DocumentKind.ARTICLE,)
) -> list[int]:
    """The ids, in order, of the documents with a sentence that matches."""
    return study.column(
        """SELECT id FROM documents WHERE id IN (
               SELECT document_id FROM sentences
               WHERE id IN (SELECT rowid FROM sentence_search WHERE sentence_search MATCH ?)
           ) AND +kind IN (SELECT value FROM json_each(?)) ORDER BY id""",
        [query, json.dumps(list(kinds))],
    )


def count_matching(
    study: Study, query: str, kinds: Collection[DocumentKind], most: int | None = None
) -> int:
    """The search stops on reaching `most` documents."""
    return int(
        study.value(
            """SELECT count(*) FROM (
                   SELECT DISTINCT document_id FROM sentence_search
                   CROSS JOIN sentences ON sentences.id = sentence_search.rowid
                   CROSS JOIN documents ON documents.id = document_id
                   WHERE sentence_search MATCH ? AND kind IN (SELECT value FROM json_each(?))
                   LIMIT ?
               )""",
            [query, json.dumps(list(kinds)), most or -1],
        )
    )


def matching_sentences(study: Study, query: str, limit: int = -1) -> list[int]:
    return study.column(
        "SELECT rowid FROM sentence_search WHERE sentence_search MATCH ? ORDER BY rowid LIMIT ?",
        [query, limit],
    )


def _words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFC", text))


def _with_plural(word: str) -> list[str]:
    lower = word.lower()
    if len(word) < 3 or not word.isalpha() or lower in _FALSE_SINGULARS:
        return [word]
    if lower.endswith(("ss", "x", "ch", "sh")):
        return [word, f"{word}es"]
    if lower.endswith("y") and lower[-2] not in "aeiou":
        return [word, f"{word[:-1]}ies"]
    return [word] if lower.endswith("s") else [word, f"{word}s"]
