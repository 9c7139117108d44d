CREATE TABLE exclusions (
    evaluator_id INTEGER PRIMARY KEY REFERENCES evaluators ON DELETE CASCADE,
    reason       TEXT NOT NULL,
    made_at      TEXT NOT NULL
);

CREATE TABLE second_codings (
    id           INTEGER PRIMARY KEY,
    round_id     INTEGER NOT NULL REFERENCES rounds ON DELETE CASCADE,
    evaluator_id INTEGER REFERENCES evaluators ON DELETE SET NULL,
    label        TEXT,
    share        REAL NOT NULL,
    seed         INTEGER NOT NULL
);

CREATE TABLE second_assignments (
    evaluator_id INTEGER NOT NULL,
    sentence_id  INTEGER NOT NULL,
    coding_id    INTEGER NOT NULL REFERENCES second_codings ON DELETE CASCADE,
    PRIMARY KEY (evaluator_id, sentence_id),
    FOREIGN KEY (evaluator_id, sentence_id) REFERENCES assignments ON DELETE CASCADE
) WITHOUT ROWID;

UPDATE rounds SET protocol = json_set(protocol, '$.common', 0);

ALTER TABLE rulings ADD COLUMN reason TEXT NOT NULL DEFAULT '';
