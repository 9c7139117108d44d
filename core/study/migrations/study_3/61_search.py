"""Index the text again, so that any script can be searched, and mark other scripts' reprints.

Both are worked out by today's code, because later searches and imports are compared with them.
"""

import sqlite_utils

from core.text.copies import marks
from core.text.scripts import index_form

_INDEXES = """
DROP TABLE sentence_search;
CREATE VIRTUAL TABLE sentence_search USING fts5 (
    text, content = 'sentences', content_rowid = 'id',
    tokenize = "unicode61 remove_diacritics 2 categories 'L* N* Co M*'"
);
INSERT INTO sentence_search (sentence_search, rank) VALUES ('hashsize', 32000000);
INSERT INTO sentence_search (rowid, text) SELECT id, index_form(text) FROM sentences;

DROP TABLE headline_search;
CREATE VIRTUAL TABLE headline_search USING fts5 (
    title, tokenize = "unicode61 remove_diacritics 2 categories 'L* N* Co M*'"
);
INSERT INTO headline_search (rowid, title)
SELECT id, index_form(title) FROM documents WHERE title != '';

UPDATE frames SET sought = index_form(sought);
"""


def upgrade(database: sqlite_utils.Database) -> None:
    database.conn.create_function("index_form", 1, index_form)
    database.executescript(_INDEXES)
    foreign = "SELECT document_id FROM document_traits WHERE language != 'en' AND length(marks)"
    for (id,) in database.execute(foreign).fetchall():
        rows = database.execute(
            "SELECT text FROM sentences WHERE document_id = ? ORDER BY position", [id]
        )
        found = marks([text for (text,) in rows])
        database.execute("UPDATE document_traits SET marks = ? WHERE document_id = ?", [found, id])
