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

-- Both indexes hold each text's `index_form`, which differs from it outside the Latin script.
CREATE VIRTUAL TABLE sentence_search USING fts5 (
    text, content = 'sentences', content_rowid = 'id',
    tokenize = "unicode61 remove_diacritics 2 categories 'L* N* Co M*'"
);
-- Index a whole batch of an import in memory, in place of merging it on disk in small pieces.
INSERT INTO sentence_search (sentence_search, rank) VALUES ('hashsize', 32000000);

-- By document id. It has its own copy of each headline, since a later import may change one.
CREATE VIRTUAL TABLE headline_search USING fts5 (
    title, tokenize = "unicode61 remove_diacritics 2 categories 'L* N* Co M*'"
);

-- Indexes that let a search of a large corpus answer without reading any text.

CREATE INDEX document_descriptions ON documents (kind, id, type, source, date, split, extra);

-- A document's sentences have consecutive ids, so this says whose any sentence is.
CREATE INDEX first_sentences ON sentences (id, document_id) WHERE position = 1;

-- What is worked out about each document when it is imported.

CREATE TABLE document_traits (
    document_id INTEGER PRIMARY KEY REFERENCES documents,
    language    TEXT NOT NULL,  -- a code such as 'en'
    copy_of     INTEGER,        -- the first article of its group of reprints, unless it is that one
    marks       BLOB NOT NULL   -- to find reprints by; empty for speeches and loose sentences
);
CREATE INDEX traits_by_original ON document_traits (copy_of) WHERE copy_of NOT NULL;
CREATE INDEX traits_by_language ON document_traits (language) WHERE language != 'en';

-- When an import is taken back, the earliest reprint that is left becomes the original.
CREATE TRIGGER next_copy_becomes_original AFTER DELETE ON document_traits BEGIN
    UPDATE document_traits SET copy_of = nullif(next.id, document_id)
    FROM (SELECT min(document_id) AS id FROM document_traits WHERE copy_of = old.document_id) next
    WHERE copy_of = old.document_id;
END;

-- A text as it stood in the user's file, where that differs from the prose that was stored.
CREATE TABLE typed_texts (
    document_id INTEGER PRIMARY KEY REFERENCES documents,
    text        TEXT NOT NULL
);

-- For pandas and R. The manual documents this view, so its columns only ever grow.
CREATE VIEW sentence_details AS
SELECT s.id AS sentence_id, d.key || ':' || s.position AS id, s.text,
       d.key AS document, d.kind, d.title, d.source, d.date, d.type, d.extra
FROM sentences s JOIN documents d ON d.id = s.document_id;

-- These two settings count the changes by which a model's run becomes stale.
CREATE TRIGGER article_changed AFTER UPDATE OF type, split ON documents
WHEN new.type IS NOT old.type OR new.split IS NOT old.split BEGIN
    INSERT INTO settings (name, value) VALUES ('article_changes', 1)
    ON CONFLICT DO UPDATE SET value = value + 1;
END;
CREATE TRIGGER language_changed AFTER UPDATE OF language ON document_traits
WHEN new.language != old.language BEGIN
    INSERT INTO settings (name, value) VALUES ('text_changes', 1), ('article_changes', 1)
    ON CONFLICT DO UPDATE SET value = value + 1;
END;
CREATE TRIGGER document_removed AFTER DELETE ON documents BEGIN
    INSERT INTO settings (name, value)
    SELECT 'text_changes', 1 UNION ALL SELECT 'article_changes', 1 WHERE old.kind = 'article'
    ON CONFLICT DO UPDATE SET value = value + 1;
END;
