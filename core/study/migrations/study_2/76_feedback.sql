CREATE TABLE final_answers (
    evaluator_id  INTEGER NOT NULL REFERENCES evaluators ON DELETE CASCADE,
    sentence_id   INTEGER NOT NULL REFERENCES draws ON DELETE CASCADE,
    last_judgment INTEGER NOT NULL,
    PRIMARY KEY (evaluator_id, sentence_id)
) WITHOUT ROWID;

ALTER TABLE rounds ADD COLUMN has_grown INTEGER NOT NULL DEFAULT 0;
