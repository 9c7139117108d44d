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

-- All that a merge brought from one evaluator, also what changed nothing. When an earlier merge
-- is undone, this is weighed again. Each of its sentences has a judgment id set aside for that.
CREATE TABLE merged_work (
    history_id     INTEGER NOT NULL REFERENCES history,
    evaluator_id   INTEGER NOT NULL REFERENCES evaluators ON DELETE CASCADE,
    first_judgment INTEGER NOT NULL,
    last_judgment  INTEGER NOT NULL,
    work           TEXT NOT NULL,  -- as JSON
    UNIQUE (evaluator_id, history_id)
);
CREATE INDEX work_by_judgment ON merged_work (last_judgment);

-- Of the work that was merged in format 1, only this is known. It still tells an old sheet.
CREATE TABLE merged_digests (
    digest     TEXT PRIMARY KEY,  -- of one evaluator's answers in one file
    history_id INTEGER NOT NULL REFERENCES history
) WITHOUT ROWID;

-- Each time that a merge or a draw named an evaluator. The first that stands gives their rank.
CREATE TABLE arrivals (
    id           INTEGER PRIMARY KEY,
    evaluator_id INTEGER NOT NULL REFERENCES evaluators ON DELETE CASCADE,
    history_id   INTEGER REFERENCES history  -- NULL for a draw
);
CREATE INDEX arrivals_by_evaluator ON arrivals (evaluator_id);

-- Whose a withdrawn judgment was, and of what. Both may since have left the study.
CREATE TABLE withdrawn_judgments (
    judgment_id INTEGER PRIMARY KEY REFERENCES judgments,
    evaluator   TEXT NOT NULL,
    text        TEXT NOT NULL
);

-- No judgment has a higher id, and no higher one is set aside.
CREATE VIEW last_judgment AS
SELECT max(
    (SELECT coalesce(max(id), 0) FROM judgments),
    (SELECT coalesce(max(last_judgment), 0) FROM merged_work)
) AS id;
