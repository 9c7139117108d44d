-- What the opinion classifiers said.

CREATE TABLE sentence_predictions (
    run_id      INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    sentence_id INTEGER NOT NULL,
    label       TEXT NOT NULL,  -- a label or a group, as the codebook then called it
    confidence  REAL,           -- of the label's group; three decimals keep its index cheap
    previous    TEXT,           -- the label of the run before, where it was another
    probabilities TEXT,         -- of the run's classes, as a JSON array of thousandths
    PRIMARY KEY (run_id, sentence_id)
) WITHOUT ROWID;
CREATE INDEX predictions_by_confidence ON sentence_predictions (run_id, confidence);

CREATE TABLE document_predictions (
    run_id      INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    document_id INTEGER NOT NULL,
    label       TEXT NOT NULL,  -- fact or opinion
    confidence  REAL,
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

-- The cues of a stretch of sentences, so that a retrain need not read them again. They are
-- measured in the same pass as the lexicon, and belong to its run.
CREATE TABLE measured_cues (
    run_id   INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    first_id INTEGER NOT NULL,
    last_id  INTEGER NOT NULL,
    cues     BLOB NOT NULL,  -- 16-bit floats, a cue at a time, compressed with zlib
    UNIQUE (run_id, first_id)
);

-- What a model learned, as far as it needs that to explain a prediction.
CREATE TABLE learned_values (
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    key    TEXT NOT NULL,
    value  TEXT NOT NULL,  -- as JSON
    PRIMARY KEY (run_id, key)
) WITHOUT ROWID;

-- Every run's predictions, under the names that the codebook now gives their labels.
CREATE VIEW relabelled_predictions AS
SELECT run_id, sentence_id, confidence,
       coalesce((SELECT label FROM former_labels WHERE former = p.label), p.label) AS label,
       coalesce((SELECT label FROM former_labels WHERE former = previous), previous) AS previous
FROM sentence_predictions p;

-- These three show each task's main model.
CREATE VIEW predictions AS
SELECT sentence_id, label, confidence, previous FROM relabelled_predictions
WHERE run_id = (SELECT id FROM current_runs WHERE task = 'sentences' AND is_main);

CREATE VIEW article_predictions AS
SELECT document_id, label, confidence FROM document_predictions
WHERE run_id = (SELECT id FROM current_runs WHERE task = 'documents' AND is_main);

CREATE VIEW lexicon AS
SELECT word, word_class, orientation, with_positive, with_negative, occurrences, polarity, is_seed
FROM word_orientations
WHERE run_id = (SELECT id FROM current_runs WHERE task = 'words' AND is_main);
