-- What was imported. Text is only ever added, so labels and offsets stay true.

CREATE TABLE documents (
    id     INTEGER PRIMARY KEY,
    key    TEXT NOT NULL UNIQUE,
    kind   TEXT NOT NULL CHECK (kind IN ('article', 'speech', 'sentence')),
    title  TEXT NOT NULL DEFAULT '',
    type   TEXT CHECK (type IN ('editorial', 'letter', 'news', 'business')),
    source TEXT NOT NULL DEFAULT '',
    date   TEXT NOT NULL DEFAULT '',
    split  TEXT CHECK (split IN ('train', 'development', 'test')),
    extra  TEXT NOT NULL DEFAULT '{}',  -- the table's other columns, as JSON
    text   TEXT NOT NULL                -- last, so that reading the rest skips it
);
CREATE INDEX documents_by_kind ON documents (kind, type);
CREATE INDEX documents_by_source ON documents (source);

CREATE TABLE sentences (
    id          INTEGER PRIMARY KEY,
    document_id INTEGER NOT NULL REFERENCES documents,
    position    INTEGER NOT NULL,  -- from 1
    start       INTEGER NOT NULL,  -- code points into the document's text
    end         INTEGER NOT NULL,
    text        TEXT NOT NULL,
    UNIQUE (document_id, position)
);

CREATE VIRTUAL TABLE sentence_search USING fts5 (
    text, content = 'sentences', content_rowid = 'id', tokenize = 'unicode61 remove_diacritics 2'
);
-- Index a whole batch of an import in memory, in place of merging it on disk in small pieces.
INSERT INTO sentence_search (sentence_search, rank) VALUES ('hashsize', 32000000);

-- By document id. It has its own copy of each headline, since a later import may change one.
CREATE VIRTUAL TABLE headline_search USING fts5 (title, tokenize = 'unicode61 remove_diacritics 2');
