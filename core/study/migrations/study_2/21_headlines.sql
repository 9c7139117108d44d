-- Make the headlines searchable.

CREATE VIRTUAL TABLE headline_search USING fts5 (title, tokenize = 'unicode61 remove_diacritics 2');
INSERT INTO headline_search (rowid, title) SELECT id, title FROM documents WHERE title != '';
