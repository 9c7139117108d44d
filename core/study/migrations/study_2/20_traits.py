"""Find each document's language, and the articles that are reprints.

These are worked out by today's code, because later imports are compared with them.
"""

import sqlite_utils

from core.text.copies import copied_articles, first_linked, marks
from core.text.languages import language_of

_TABLES = """
CREATE TABLE document_traits (
    document_id INTEGER PRIMARY KEY REFERENCES documents,
    language    TEXT NOT NULL,
    copy_of     INTEGER,
    marks       BLOB NOT NULL
);
CREATE TABLE typed_texts (
    document_id INTEGER PRIMARY KEY REFERENCES documents,
    text        TEXT NOT NULL
);
"""
# Every model of format 1 was for English.
_FORGET_FOREIGN_PREDICTIONS = """
DELETE FROM document_predictions
WHERE document_id IN (SELECT document_id FROM document_traits WHERE language != 'en');
DELETE FROM sentence_predictions WHERE sentence_id IN (
    SELECT id FROM document_traits CROSS JOIN sentences USING (document_id) WHERE language != 'en'
);
"""


def upgrade(database: sqlite_utils.Database) -> None:
    def sentences(id: int) -> list[str]:
        query = "SELECT text FROM sentences WHERE document_id = ? ORDER BY position"
        return [text for (text,) in database.execute(query, [id])]

    database.executescript(_TABLES)
    ids, languages, all_marks = [], [], []
    for id, kind, text in database.execute("SELECT id, kind, text FROM documents ORDER BY id"):
        ids.append(id)
        languages.append(language_of(text))
        all_marks.append(marks(sentences(id)) if kind == "article" else b"")
    firsts = first_linked(len(ids), copied_articles(all_marks, lambda at: sentences(ids[at])))
    originals = [None if first == place else ids[first] for place, first in enumerate(firsts)]
    database.conn.executemany(
        "INSERT INTO document_traits (document_id, language, copy_of, marks) VALUES (?, ?, ?, ?)",
        zip(ids, languages, originals, all_marks, strict=True),
    )
    database.executescript(_FORGET_FOREIGN_PREDICTIONS)
