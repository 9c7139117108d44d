-- What the opinion classifiers said.

CREATE TABLE sentence_predictions (
    run_id      INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    sentence_id INTEGER NOT NULL,
    label       TEXT NOT NULL,
    confidence  REAL NOT NULL,
    PRIMARY KEY (run_id, sentence_id)
) WITHOUT ROWID;

CREATE VIEW predictions AS
SELECT sentence_id, label, confidence FROM sentence_predictions
WHERE run_id = (SELECT id FROM runs WHERE kind = 'opinion' AND is_current);

-- Every classifier's latest word on the judged sentences, and on those that a user asked about.
CREATE TABLE verdicts (
    sentence_id INTEGER NOT NULL REFERENCES sentences,
    model       TEXT NOT NULL,
    label       TEXT NOT NULL,  -- one of the seven, or 'opinion' from a model without polarity
    confidence  REAL,
    PRIMARY KEY (sentence_id, model)
) WITHOUT ROWID;
