-- All that was said or predicted of a sentence belongs to question 1.

ALTER TABLE judgments ADD question_id INTEGER NOT NULL DEFAULT 1;
ALTER TABLE rulings ADD question_id INTEGER NOT NULL DEFAULT 1;
ALTER TABLE corrections ADD question_id INTEGER NOT NULL DEFAULT 1;
ALTER TABLE second_codings ADD question_id INTEGER NOT NULL DEFAULT 1;
ALTER TABLE reported_shares ADD question_id INTEGER NOT NULL DEFAULT 1;
ALTER TABLE reported_shares RENAME question TO request;

CREATE TEMP TABLE old AS SELECT * FROM answer_keys;
DROP TABLE answer_keys;
CREATE TABLE answer_keys (
    sentence_id INTEGER NOT NULL REFERENCES draws ON DELETE CASCADE,
    question_id INTEGER NOT NULL,
    label       TEXT NOT NULL,
    reason      TEXT NOT NULL,
    made_at     TEXT NOT NULL,
    PRIMARY KEY (sentence_id, question_id)
);
INSERT INTO answer_keys
SELECT sentence_id, 1, label, reason, made_at FROM old;
DROP TABLE old;

CREATE TEMP TABLE old AS SELECT * FROM models;
DROP TABLE models;
CREATE TABLE models (
    id         INTEGER PRIMARY KEY,
    task       TEXT NOT NULL,
    name       TEXT NOT NULL COLLATE NOCASE,
    saw_labels TEXT,
    is_main    INTEGER NOT NULL DEFAULT 0,
    question_id INTEGER NOT NULL,
    UNIQUE (question_id, task, name)
);
INSERT INTO models
SELECT id, task, name, saw_labels, is_main, task IN ('sentences', 'polarity') FROM old;
DROP TABLE old;

CREATE TEMP TABLE old AS SELECT * FROM evaluations;
DROP TABLE evaluations;
CREATE TABLE evaluations (
    id         INTEGER PRIMARY KEY,
    task       TEXT NOT NULL,
    split      TEXT NOT NULL,
    inputs     TEXT NOT NULL,
    made_at    TEXT NOT NULL,
    evaluation TEXT NOT NULL,
    question_id INTEGER NOT NULL,
    UNIQUE (question_id, task, split)
);
INSERT INTO evaluations
SELECT id, task, split, inputs, made_at, evaluation, task IN ('sentences', 'polarity') FROM old;
DROP TABLE old;
