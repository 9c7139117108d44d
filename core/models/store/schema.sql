-- The models, and the record of their runs.

CREATE TABLE models (
    id         INTEGER PRIMARY KEY,
    task       TEXT NOT NULL,  -- sentences, polarity, documents, words or stance
    name       TEXT NOT NULL COLLATE NOCASE,
    saw_labels TEXT,  -- yes, no or unknown, as its importer said; NULL for a built-in model
    is_main    INTEGER NOT NULL DEFAULT 0,  -- read where no model is named
    question_id INTEGER NOT NULL,  -- 0 for a task that answers none
    is_chat    INTEGER NOT NULL DEFAULT 0,  -- a language model that Aisle asks
    UNIQUE (question_id, task, name)
);
CREATE UNIQUE INDEX one_main_model ON models (question_id, task) WHERE is_main;

-- A run writes under its own id, and is seen only once it is current.
CREATE TABLE runs (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    model_id   INTEGER NOT NULL REFERENCES models,
    purpose    TEXT NOT NULL,  -- prediction or evaluation
    settings   TEXT NOT NULL,  -- with the seed, as JSON
    inputs     TEXT NOT NULL,  -- the marks of what it read, as JSON
    started_at TEXT NOT NULL,
    classes    TEXT NOT NULL DEFAULT '[]',  -- the labels that it can give a sentence, as JSON
    is_partial INTEGER NOT NULL DEFAULT 0,
    is_current INTEGER NOT NULL DEFAULT 0
);
CREATE UNIQUE INDEX one_current_run ON runs (model_id, purpose) WHERE is_current;

CREATE VIEW current_runs AS
SELECT runs.id, task, name AS model, saw_labels, purpose, settings, inputs, started_at, classes,
       is_partial, is_main AND purpose = 'prediction' AS is_main, question_id, is_chat
FROM runs JOIN models ON models.id = runs.model_id
WHERE is_current;

-- What the opinion classifiers said.

CREATE TABLE sentence_predictions (
    run_id      INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    sentence_id INTEGER NOT NULL,
    label       TEXT NOT NULL,  -- a label or a group, as the codebook then called it
    confidence  REAL,           -- of the label's group; three decimals keep its index cheap
    previous    TEXT,           -- the label of the run before, where it was another
    probabilities TEXT,         -- of the run's classes, as a JSON array of thousandths
    rationale   TEXT,           -- the model's own words for why it chose the label
    PRIMARY KEY (run_id, sentence_id)
) WITHOUT ROWID;
CREATE INDEX predictions_by_confidence ON sentence_predictions (run_id, confidence);

CREATE TABLE document_predictions (
    run_id      INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    document_id INTEGER NOT NULL,
    label       TEXT NOT NULL,  -- fact or opinion
    confidence  REAL,
    rationale   TEXT,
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

CREATE VIEW former_predictions AS
SELECT runs.id AS run, former, label
FROM former_labels CROSS JOIN runs CROSS JOIN models m ON m.id = model_id
WHERE m.question_id = former_labels.question_id;

-- Every run's predictions, under the names that the codebook now gives their labels.
CREATE VIEW relabelled_predictions AS
SELECT run_id, sentence_id, confidence,
       coalesce((SELECT label FROM former_predictions WHERE run = run_id AND former = p.label), p.label)
           AS label,
       coalesce((SELECT label FROM former_predictions WHERE run = run_id AND former = previous), previous)
           AS previous
FROM sentence_predictions p;

-- These three show each task's main model.
CREATE VIEW predictions AS
SELECT sentence_id, label, confidence, previous, q.name AS question
FROM current_runs r JOIN questions q ON q.id = r.question_id
CROSS JOIN relabelled_predictions ON run_id = r.id
WHERE task = 'sentences' AND is_main;

CREATE VIEW article_predictions AS
SELECT document_id, label, confidence FROM document_predictions
WHERE run_id = (SELECT id FROM current_runs WHERE task = 'documents' AND is_main);

CREATE VIEW lexicon AS
SELECT word, word_class, orientation, with_positive, with_negative, occurrences, polarity, is_seed
FROM word_orientations
WHERE run_id = (SELECT id FROM current_runs WHERE task = 'words' AND is_main);

-- Sums of each document's predictions. tallies.py gives their layout.
CREATE TABLE prediction_tallies (
    run_id         INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    first_sentence INTEGER NOT NULL,
    document_id    INTEGER NOT NULL,
    tally          TEXT NOT NULL,
    PRIMARY KEY (run_id, first_sentence)
) WITHOUT ROWID;

-- What each encoder made of each sentence that it has read, so that it need not read it again.

CREATE TABLE sentence_vectors (
    sentence_id INTEGER NOT NULL,
    encoder     TEXT NOT NULL,
    edition     TEXT NOT NULL,  -- another edition's vector is replaced when it is needed
    vector      BLOB NOT NULL,  -- a signed byte for each dimension
    PRIMARY KEY (sentence_id, encoder)
);

-- What language models replied. A reply was paid for, so it outlives its run and its sentence.

CREATE TABLE replies (
    request     TEXT PRIMARY KEY,  -- a digest of the address, model, seed, prompt and message
    first_about INTEGER NOT NULL,  -- the sentence for which it was asked
    received_at TEXT NOT NULL,
    content     TEXT NOT NULL,
    failure     TEXT NOT NULL,  -- why it can hold no answer, or empty
    model       TEXT NOT NULL,  -- as the server named it
    settings    TEXT NOT NULL,  -- those that were sent, as JSON
    prompt_tokens     INTEGER NOT NULL,
    completion_tokens INTEGER NOT NULL,
    seconds     REAL NOT NULL
);

-- "No answer" is a row here with a failure, and none in sentence_predictions.
CREATE TABLE asked_sentences (
    run_id      INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    sentence_id INTEGER NOT NULL,
    request     TEXT,  -- NULL if an error came in place of a reply, so that it is asked again
    failure     TEXT,
    PRIMARY KEY (run_id, sentence_id)
) WITHOUT ROWID;

CREATE TABLE prompts (
    digest   TEXT PRIMARY KEY,
    is_tuned INTEGER NOT NULL  -- whether it was written after replies about judged sentences
) WITHOUT ROWID;

-- The latest evaluation of each task on each split, as numbers. Tables are made on reading.

CREATE TABLE evaluations (
    id         INTEGER PRIMARY KEY,
    task       TEXT NOT NULL,
    split      TEXT NOT NULL,  -- folds or fixed; empty for a task that has no such choice
    inputs     TEXT NOT NULL,  -- the marks of what it read, as JSON
    made_at    TEXT NOT NULL,
    evaluation TEXT NOT NULL,  -- an `Evaluation`, as JSON
    question_id INTEGER NOT NULL,  -- 0 for a task that answers none
    UNIQUE (question_id, task, split)
);

-- Labels given with a prediction in view. They train models, and enter no standard.

CREATE TABLE corrections (
    id          INTEGER PRIMARY KEY,
    sentence_id INTEGER NOT NULL REFERENCES sentences,
    label       TEXT,  -- NULL withdraws the correction
    predicted   TEXT,
    made_at     TEXT NOT NULL,
    teaches     INTEGER NOT NULL DEFAULT 1,  -- 0 if it only repeats the judgments, and so ages no run
    question_id INTEGER NOT NULL DEFAULT 1
);
CREATE INDEX corrections_by_sentence ON corrections (sentence_id);

CREATE VIEW current_corrections AS
SELECT sentence_id, coalesce(f.label, c.label) AS label, predicted, made_at, c.question_id,
       (SELECT name FROM questions WHERE id = c.question_id) AS question
FROM corrections c LEFT JOIN former_labels f ON f.question_id = c.question_id AND f.former = c.label
WHERE c.label IS NOT NULL
  AND id IN (SELECT max(id) FROM corrections GROUP BY sentence_id, question_id);

-- What a reviewer made of an error. No model reads these.
CREATE TABLE notes (
    sentence_id INTEGER PRIMARY KEY REFERENCES sentences,
    note        TEXT NOT NULL
);

CREATE TABLE tags (
    sentence_id INTEGER NOT NULL REFERENCES sentences,
    tag         TEXT NOT NULL,
    PRIMARY KEY (sentence_id, tag)
) WITHOUT ROWID;

-- Review shows nothing of a sentence that awaits a judgment, nor of a copy in another article.
CREATE VIEW withheld_texts AS
SELECT s.text FROM awaited_sentences a
CROSS JOIN sentences s ON s.id = a.sentence_id;  -- without CROSS, SQLite may scan every sentence

-- For pandas and R. The manual documents this view, so its columns only ever grow.
CREATE VIEW model_predictions AS
SELECT r.model, p.sentence_id, p.label, p.confidence, q.name AS question
FROM current_runs r JOIN questions q ON q.id = r.question_id
CROSS JOIN relabelled_predictions p ON p.run_id = r.id
WHERE r.task = 'sentences' AND r.purpose = 'prediction';
