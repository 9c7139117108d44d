-- One run of format 1 held the sentences, the articles and the lexicon. Each now has its own.

UPDATE runs
SET settings = json_set(settings, '$.sentences', json_extract(settings, '$.last_sentence'))
WHERE model_id IN (SELECT id FROM models WHERE task = 'sentences');

CREATE TEMP TABLE opinion_run AS
SELECT runs.* FROM runs JOIN models ON models.id = model_id WHERE task = 'sentences' AND is_current;

INSERT INTO models (task, name, is_main)
SELECT 'words', 'lexicon', 1 FROM opinion_run UNION ALL SELECT 'documents', 'tuned', 1 FROM opinion_run;
INSERT INTO runs (model_id, purpose, settings, inputs, started_at, is_current)
SELECT models.id, 'prediction', settings, inputs, started_at, 1
FROM opinion_run, models WHERE task IN ('words', 'documents');

-- The verdicts of each classifier become its evaluation's run.

CREATE TEMP TABLE verdict_models AS
SELECT DISTINCT model AS old, iif(model LIKE 'polarity-%', 'polarity', 'sentences') AS task,
       iif(model LIKE 'polarity-%', substr(model, 10), model) AS name
FROM verdicts
UNION SELECT model, 'documents', model FROM document_verdicts;

INSERT OR IGNORE INTO models (task, name) SELECT task, name FROM verdict_models;
INSERT INTO runs (model_id, purpose, settings, inputs, started_at, is_partial, is_current)
SELECT id, 'evaluation', '{}', '', '', 1, 1 FROM models
WHERE (task, name) IN (SELECT task, name FROM verdict_models);

CREATE TEMP TABLE run_ids AS
SELECT runs.id, task, name, purpose FROM runs JOIN models ON models.id = model_id WHERE is_current;

UPDATE runs SET classes = '["fact", "positive", "negative", "neutral"]'
WHERE id IN (SELECT id FROM run_ids WHERE task = 'sentences');
UPDATE runs SET classes = '["positive", "negative", "neutral"]'
WHERE id IN (SELECT id FROM run_ids WHERE task = 'polarity');

UPDATE word_orientations SET run_id = (SELECT id FROM run_ids WHERE task = 'words')
WHERE run_id IN (SELECT id FROM opinion_run);
UPDATE measured_cues SET run_id = (SELECT id FROM run_ids WHERE task = 'words')
WHERE run_id IN (SELECT id FROM opinion_run);

-- Format 1 kept no probabilities.
CREATE TABLE new_sentence_predictions (
    run_id        INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    sentence_id   INTEGER NOT NULL,
    label         TEXT NOT NULL,
    confidence    REAL,
    previous      TEXT,
    probabilities TEXT,
    PRIMARY KEY (run_id, sentence_id)
) WITHOUT ROWID;
INSERT INTO new_sentence_predictions (run_id, sentence_id, label, confidence, previous)
SELECT run_id, sentence_id, label, confidence, previous FROM sentence_predictions
WHERE run_id IN (SELECT id FROM opinion_run);
INSERT INTO new_sentence_predictions (run_id, sentence_id, label, confidence)
SELECT id, sentence_id, label, confidence
FROM verdicts JOIN verdict_models ON old = model JOIN run_ids USING (task, name)
WHERE task != 'documents' AND purpose = 'evaluation';

CREATE TABLE new_document_predictions (
    run_id      INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    document_id INTEGER NOT NULL,
    label       TEXT NOT NULL,
    confidence  REAL,
    PRIMARY KEY (run_id, document_id)
) WITHOUT ROWID;
INSERT INTO new_document_predictions (run_id, document_id, label, confidence)
SELECT id, document_id, label, confidence FROM document_predictions, run_ids
WHERE run_id IN (SELECT id FROM opinion_run) AND task = 'documents' AND purpose = 'prediction'
UNION ALL
SELECT id, document_id, label, confidence FROM document_verdicts JOIN run_ids ON name = model
WHERE task = 'documents' AND purpose = 'evaluation';

CREATE TABLE learned_values (
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    key    TEXT NOT NULL,
    value  TEXT NOT NULL,
    PRIMARY KEY (run_id, key)
) WITHOUT ROWID;
INSERT INTO learned_values (run_id, key, value)
SELECT run_id, label, json_group_object(cue, weight) FROM cue_weights GROUP BY run_id, label
UNION ALL
SELECT id, 'edition', json_quote(json_extract(settings, '$.starter_edition')) FROM opinion_run;

DROP TABLE sentence_predictions;
DROP TABLE document_predictions;
DROP TABLE verdicts;
DROP TABLE document_verdicts;
DROP TABLE cue_weights;
DROP TABLE opinion_run;
DROP TABLE verdict_models;
DROP TABLE run_ids;
ALTER TABLE new_sentence_predictions RENAME TO sentence_predictions;
ALTER TABLE new_document_predictions RENAME TO document_predictions;
