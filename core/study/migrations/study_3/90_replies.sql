ALTER TABLE models ADD COLUMN is_chat INTEGER NOT NULL DEFAULT 0;

CREATE TABLE replies (
    request     TEXT PRIMARY KEY,
    first_about INTEGER NOT NULL,
    received_at TEXT NOT NULL,
    content     TEXT NOT NULL,
    failure     TEXT NOT NULL,
    model       TEXT NOT NULL,
    settings    TEXT NOT NULL,
    prompt_tokens     INTEGER NOT NULL,
    completion_tokens INTEGER NOT NULL,
    seconds     REAL NOT NULL
);

CREATE TABLE asked_sentences (
    run_id      INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    sentence_id INTEGER NOT NULL,
    request     TEXT,
    failure     TEXT,
    PRIMARY KEY (run_id, sentence_id)
) WITHOUT ROWID;

CREATE TABLE prompts (
    digest   TEXT PRIMARY KEY,
    is_tuned INTEGER NOT NULL
) WITHOUT ROWID;
