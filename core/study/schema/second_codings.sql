-- What a researcher does about low agreement.

-- Evaluators whose judgments are kept, but count in nothing.
CREATE TABLE exclusions (
    evaluator_id INTEGER PRIMARY KEY REFERENCES evaluators ON DELETE CASCADE,
    reason       TEXT NOT NULL,
    made_at      TEXT NOT NULL
);

-- Each time that sentences of a round were given to a further evaluator, and how they were chosen.
CREATE TABLE second_codings (
    id           INTEGER PRIMARY KEY,
    round_id     INTEGER NOT NULL REFERENCES rounds ON DELETE CASCADE,
    evaluator_id INTEGER REFERENCES evaluators ON DELETE SET NULL,  -- whose sentences, if anyone's
    label        TEXT,  -- which label's, if any, as it was then called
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

-- These were made because of the first evaluator's label, so they are no random sample.
CREATE VIEW assignments_by_label AS
SELECT a.evaluator_id, a.sentence_id
FROM second_assignments a JOIN second_codings c ON c.id = a.coding_id
WHERE c.label IS NOT NULL;
