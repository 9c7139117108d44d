-- Labels given with a prediction in view. They train models, and enter no standard.

CREATE TABLE corrections (
    id          INTEGER PRIMARY KEY,
    sentence_id INTEGER NOT NULL REFERENCES sentences,
    label       TEXT,  -- NULL withdraws the correction
    predicted   TEXT,
    made_at     TEXT NOT NULL,
    teaches     INTEGER NOT NULL DEFAULT 1  -- 0 if it only repeats the judgments, and so ages no run
);
CREATE INDEX corrections_by_sentence ON corrections (sentence_id);

CREATE VIEW current_corrections AS
SELECT sentence_id, coalesce(f.label, c.label) AS label, predicted, made_at
FROM corrections c LEFT JOIN former_labels f ON f.former = c.label
WHERE c.label IS NOT NULL AND id IN (SELECT max(id) FROM corrections GROUP BY sentence_id);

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
