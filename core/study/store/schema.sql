-- The study's own settings.

CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) WITHOUT ROWID;

-- Every import and merge, and what is needed to take it back.

CREATE TABLE history (
    id            INTEGER PRIMARY KEY,
    kind          TEXT NOT NULL CHECK (kind IN ('import', 'merge')),
    files         TEXT NOT NULL,  -- absolute paths, as a JSON list
    made_at       TEXT NOT NULL,
    documents     INTEGER NOT NULL DEFAULT 0,  -- these three count what it did at the time
    judgments     INTEGER NOT NULL DEFAULT 0,
    updates       INTEGER NOT NULL DEFAULT 0,
    can_be_undone INTEGER NOT NULL DEFAULT 1,
    undone_at     TEXT
);

CREATE TABLE added_documents (
    document_id INTEGER PRIMARY KEY REFERENCES documents,
    history_id  INTEGER NOT NULL REFERENCES history
);

-- Each other row that an import inserted, updated or deleted.
CREATE TABLE changed_rows (
    history_id  INTEGER NOT NULL REFERENCES history,
    table_name  TEXT NOT NULL,
    key         TEXT NOT NULL,  -- the row's primary key, as a JSON object
    before      TEXT,           -- the row as a JSON object, or NULL if it was not there
    after       TEXT,
    document_id INTEGER,        -- what the row is about, so that this is removed with it
    debate_id   INTEGER,
    UNIQUE (table_name, key, history_id)
);
