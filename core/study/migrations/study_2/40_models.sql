-- Runs belong to models. They keep their ids, so that their predictions need not be rewritten.

CREATE TABLE models (
    id         INTEGER PRIMARY KEY,
    task       TEXT NOT NULL,
    name       TEXT NOT NULL COLLATE NOCASE,
    saw_labels TEXT,
    is_main    INTEGER NOT NULL DEFAULT 0,
    UNIQUE (task, name)
);
INSERT INTO models (task, name, is_main)
SELECT iif(kind = 'opinion', 'sentences', kind), model, max(is_current) FROM runs GROUP BY kind, model;

CREATE TABLE new_runs (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    model_id   INTEGER NOT NULL REFERENCES models,
    purpose    TEXT NOT NULL,
    settings   TEXT NOT NULL,
    inputs     TEXT NOT NULL,
    started_at TEXT NOT NULL,
    classes    TEXT NOT NULL DEFAULT '[]',
    is_partial INTEGER NOT NULL DEFAULT 0,
    is_current INTEGER NOT NULL DEFAULT 0
);
INSERT INTO new_runs (id, model_id, purpose, settings, inputs, started_at, is_current)
SELECT runs.id, models.id, 'prediction', settings, inputs, started_at, is_current
FROM runs JOIN models ON task = iif(kind = 'opinion', 'sentences', kind) AND name = model;
DROP TABLE runs;
ALTER TABLE new_runs RENAME TO runs;
