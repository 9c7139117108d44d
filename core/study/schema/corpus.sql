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

CREATE TABLE debates (
    id     INTEGER PRIMARY KEY,
    key    TEXT NOT NULL UNIQUE,
    corpus TEXT NOT NULL,
    title  TEXT NOT NULL,
    split  TEXT CHECK (split IN ('train', 'development', 'test'))
);

CREATE TABLE speakers (
    debate_id INTEGER NOT NULL REFERENCES debates,
    speaker   TEXT NOT NULL,
    name      TEXT,  -- to show, where the speaker is only a number
    vote      TEXT CHECK (vote IN ('support', 'oppose')),
    party     TEXT,
    PRIMARY KEY (debate_id, speaker)
) WITHOUT ROWID;

CREATE TABLE speeches (
    document_id INTEGER PRIMARY KEY REFERENCES documents,
    debate_id   INTEGER NOT NULL REFERENCES debates,
    position    INTEGER NOT NULL,
    speaker     TEXT NOT NULL,
    stage       INTEGER NOT NULL CHECK (stage BETWEEN 1 AND 3),
    classified_length INTEGER,  -- how many tokens the last stage keeps; NULL for all
    tokens      TEXT NOT NULL,  -- joined by spaces
    UNIQUE (debate_id, position)
);

CREATE TABLE mentions (
    document_id INTEGER NOT NULL REFERENCES speeches,
    position    INTEGER NOT NULL,  -- from 0
    speaker     TEXT NOT NULL,
    start       INTEGER NOT NULL,
    end         INTEGER NOT NULL,
    token       INTEGER,
    PRIMARY KEY (document_id, position)
) WITHOUT ROWID;
