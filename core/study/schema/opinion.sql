-- What the opinion classifiers said.

CREATE TABLE sentence_predictions (
    run_id      INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    sentence_id INTEGER NOT NULL,
    label       TEXT NOT NULL,  -- fact, positive, negative or neutral
    confidence  REAL NOT NULL,  -- of fact against opinion; three decimals keep its index cheap
    previous    TEXT,           -- the label of the run before, where it was another
    PRIMARY KEY (run_id, sentence_id)
) WITHOUT ROWID;
CREATE INDEX predictions_by_confidence ON sentence_predictions (run_id, confidence);

CREATE TABLE document_predictions (
    run_id      INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    document_id INTEGER NOT NULL,
    label       TEXT NOT NULL,  -- fact or opinion
    confidence  REAL NOT NULL,
    PRIMARY KEY (run_id, document_id)
) WITHOUT ROWID;

CREATE TABLE word_orientations (
    run_id        INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    word          TEXT NOT NULL,
    word_class    TEXT NOT NULL,
    orientation   REAL NOT NULL,
    with_positive INTEGER NOT NULL,
    with_negative INTEGER NOT NULL,
    occurrences   INTEGER NOT NULL,
    polarity      TEXT,  -- for the outer quartiles
    is_seed       INTEGER NOT NULL,
    PRIMARY KEY (run_id, word, word_class)
) WITHOUT ROWID;

-- The cues of a stretch of sentences, so that a retrain need not read them again.
CREATE TABLE measured_cues (
    run_id   INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    first_id INTEGER NOT NULL,
    last_id  INTEGER NOT NULL,
    cues     BLOB NOT NULL,  -- 16-bit floats, a cue at a time, compressed with zlib
    UNIQUE (run_id, first_id)
);

-- The coefficients of `starter` or `tuned`, on standardised cues.
CREATE TABLE cue_weights (
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    label  TEXT NOT NULL,
    cue    TEXT NOT NULL,
    weight REAL NOT NULL,
    PRIMARY KEY (run_id, label, cue)
) WITHOUT ROWID;

CREATE VIEW predictions AS
SELECT sentence_id, label, confidence, previous FROM sentence_predictions
WHERE run_id = (SELECT id FROM runs WHERE kind = 'opinion' AND is_current);

CREATE VIEW article_predictions AS
SELECT document_id, label, confidence FROM document_predictions
WHERE run_id = (SELECT id FROM runs WHERE kind = 'opinion' AND is_current);

CREATE VIEW lexicon AS
SELECT word, word_class, orientation, with_positive, with_negative, occurrences, polarity, is_seed
FROM word_orientations
WHERE run_id = (SELECT id FROM runs WHERE kind = 'opinion' AND is_current);

-- Every classifier's latest word on the judged sentences, and on those that a user asked about.
CREATE TABLE verdicts (
    sentence_id INTEGER NOT NULL REFERENCES sentences,
    model       TEXT NOT NULL,  -- those of polarity alone start with 'polarity-'
    label       TEXT NOT NULL,  -- one of the seven, or 'opinion' from a model without polarity
    confidence  REAL,
    PRIMARY KEY (sentence_id, model)
) WITHOUT ROWID;

-- The same for the articles on which the document classifiers were last scored.
CREATE TABLE document_verdicts (
    document_id INTEGER NOT NULL REFERENCES documents,
    model       TEXT NOT NULL,
    label       TEXT NOT NULL,  -- fact or opinion
    confidence  REAL,
    PRIMARY KEY (document_id, model)
) WITHOUT ROWID;
