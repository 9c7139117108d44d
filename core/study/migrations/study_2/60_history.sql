-- The history's tables. The next step fills them, and drops `format_1_work`.

ALTER TABLE merged_work RENAME TO format_1_work;

CREATE TABLE new_judgments (
    id           INTEGER PRIMARY KEY,
    sentence_id  INTEGER REFERENCES sentences,
    evaluator_id INTEGER REFERENCES evaluators,
    label        TEXT,
    is_flagged   INTEGER NOT NULL DEFAULT 0,
    note         TEXT NOT NULL DEFAULT '',
    seconds      REAL,
    made_at      TEXT NOT NULL,
    history_id   INTEGER REFERENCES history
);
INSERT INTO new_judgments (id, sentence_id, evaluator_id, label, is_flagged, note, seconds, made_at)
SELECT id, sentence_id, evaluator_id, label, is_flagged, note, seconds, made_at FROM judgments;
DROP TABLE judgments;
ALTER TABLE new_judgments RENAME TO judgments;

CREATE TABLE history (
    id            INTEGER PRIMARY KEY,
    kind          TEXT NOT NULL CHECK (kind IN ('import', 'merge')),
    files         TEXT NOT NULL,
    made_at       TEXT NOT NULL,
    documents     INTEGER NOT NULL DEFAULT 0,
    judgments     INTEGER NOT NULL DEFAULT 0,
    updates       INTEGER NOT NULL DEFAULT 0,
    can_be_undone INTEGER NOT NULL DEFAULT 1,
    undone_at     TEXT
);

CREATE TABLE added_documents (
    document_id INTEGER PRIMARY KEY REFERENCES documents,
    history_id  INTEGER NOT NULL REFERENCES history
);

CREATE TABLE changed_rows (
    history_id  INTEGER NOT NULL REFERENCES history,
    table_name  TEXT NOT NULL,
    key         TEXT NOT NULL,
    before      TEXT,
    after       TEXT,
    document_id INTEGER,
    debate_id   INTEGER,
    UNIQUE (table_name, key, history_id)
);

CREATE TABLE merged_work (
    history_id     INTEGER NOT NULL REFERENCES history,
    evaluator_id   INTEGER NOT NULL REFERENCES evaluators ON DELETE CASCADE,
    first_judgment INTEGER NOT NULL,
    last_judgment  INTEGER NOT NULL,
    work           TEXT NOT NULL,
    UNIQUE (evaluator_id, history_id)
);

CREATE TABLE merged_digests (
    digest     TEXT PRIMARY KEY,
    history_id INTEGER NOT NULL REFERENCES history
) WITHOUT ROWID;

CREATE TABLE arrivals (
    id           INTEGER PRIMARY KEY,
    evaluator_id INTEGER NOT NULL REFERENCES evaluators ON DELETE CASCADE,
    history_id   INTEGER REFERENCES history
);

CREATE TABLE withdrawn_judgments (
    judgment_id INTEGER PRIMARY KEY REFERENCES judgments,
    evaluator   TEXT NOT NULL,
    text        TEXT NOT NULL
);
