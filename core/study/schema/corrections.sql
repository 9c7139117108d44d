-- Labels given with a prediction in view. They train models, and enter no standard.

CREATE TABLE corrections (
    id          INTEGER PRIMARY KEY,
    sentence_id INTEGER NOT NULL REFERENCES sentences,
    label       TEXT,  -- NULL withdraws the correction
    predicted   TEXT,
    made_at     TEXT NOT NULL
);
CREATE INDEX corrections_by_sentence ON corrections (sentence_id);

CREATE VIEW current_corrections AS
SELECT sentence_id, label, predicted, made_at FROM corrections
WHERE label IS NOT NULL AND id IN (SELECT max(id) FROM corrections GROUP BY sentence_id);
