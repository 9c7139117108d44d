-- The latest evaluation of each task, as numbers. Tables and their wording are made on reading.

CREATE TABLE evaluations (
    task     TEXT PRIMARY KEY,
    inputs   TEXT NOT NULL,  -- how far the corpus and the labels had got, as JSON
    made_at  TEXT NOT NULL,
    settings TEXT NOT NULL DEFAULT '{}'
) WITHOUT ROWID;

CREATE TABLE measurements (
    id             INTEGER PRIMARY KEY,
    task           TEXT NOT NULL REFERENCES evaluations ON DELETE CASCADE,
    subject        TEXT NOT NULL,
    name           TEXT NOT NULL,
    scope          TEXT NOT NULL,  -- which items were counted, as JSON
    figures        TEXT NOT NULL,  -- as JSON: [value] or [value, low, high] under each name
    remarks        TEXT NOT NULL,  -- a JSON list of codes
    failure        TEXT NOT NULL,
    predictions_of TEXT NOT NULL
);
