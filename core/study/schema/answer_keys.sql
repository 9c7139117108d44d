-- The labels that the researcher expects in a practice round. Unlike a ruling, an entry needs no
-- judgment, so the key can be written before the round goes out. It counts in no standard.

CREATE TABLE answer_keys (
    sentence_id INTEGER PRIMARY KEY REFERENCES draws ON DELETE CASCADE,
    label       TEXT NOT NULL,
    reason      TEXT NOT NULL,
    made_at     TEXT NOT NULL
);

-- The sentences of a main round whose agreed label an evaluator's feedback has shown.
-- A label that they changed afterwards would not be blind, so the one that they gave is final.
CREATE TABLE final_answers (
    evaluator_id  INTEGER NOT NULL REFERENCES evaluators ON DELETE CASCADE,
    sentence_id   INTEGER NOT NULL REFERENCES draws ON DELETE CASCADE,
    last_judgment INTEGER NOT NULL,  -- the newest judgment's id when the feedback was written
    PRIMARY KEY (evaluator_id, sentence_id)
) WITHOUT ROWID;
