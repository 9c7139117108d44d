-- The study's own settings, and the record of what the models did.

CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) WITHOUT ROWID;

-- A run writes under its own id, and is seen only once it is current.
CREATE TABLE runs (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    kind       TEXT NOT NULL,
    model      TEXT NOT NULL,
    settings   TEXT NOT NULL,  -- with the seed, as JSON
    inputs     TEXT NOT NULL,  -- how far the corpus and the labels had got, as JSON
    started_at TEXT NOT NULL,
    is_current INTEGER NOT NULL DEFAULT 0
);
CREATE UNIQUE INDEX one_current_run ON runs (kind) WHERE is_current;

CREATE TABLE evaluations (
    task    TEXT PRIMARY KEY,
    inputs  TEXT NOT NULL,
    made_at TEXT NOT NULL,
    result  TEXT NOT NULL  -- tables and plots, as JSON
) WITHOUT ROWID;
