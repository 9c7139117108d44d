-- The study's own settings, and the record of what the models did.

CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE models (
    id         INTEGER PRIMARY KEY,
    task       TEXT NOT NULL,  -- sentences, polarity, documents, words or stance
    name       TEXT NOT NULL COLLATE NOCASE,
    saw_labels TEXT,  -- yes, no or unknown, as its importer said; NULL for a built-in model
    is_main    INTEGER NOT NULL DEFAULT 0,  -- read where no model is named
    UNIQUE (task, name)
);
CREATE UNIQUE INDEX one_main_model ON models (task) WHERE is_main;

-- A run writes under its own id, and is seen only once it is current.
CREATE TABLE runs (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    model_id   INTEGER NOT NULL REFERENCES models,
    purpose    TEXT NOT NULL,  -- prediction or evaluation
    settings   TEXT NOT NULL,  -- with the seed, as JSON
    inputs     TEXT NOT NULL,  -- how far the corpus and the labels had got, as JSON
    started_at TEXT NOT NULL,
    classes    TEXT NOT NULL DEFAULT '[]',  -- the labels that it can give a sentence, as JSON
    is_partial INTEGER NOT NULL DEFAULT 0,
    is_current INTEGER NOT NULL DEFAULT 0
);
CREATE UNIQUE INDEX one_current_run ON runs (model_id, purpose) WHERE is_current;

CREATE VIEW current_runs AS
SELECT runs.id, task, name AS model, saw_labels, purpose, settings, inputs, started_at, classes,
       is_partial, is_main AND purpose = 'prediction' AS is_main
FROM runs JOIN models ON models.id = runs.model_id
WHERE is_current;
