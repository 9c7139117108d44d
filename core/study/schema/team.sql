-- Who judges what, and what they said.

CREATE TABLE evaluators (
    id   INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE
);

CREATE TABLE rounds (
    id          INTEGER PRIMARY KEY,
    is_practice INTEGER NOT NULL DEFAULT 0,
    is_closed   INTEGER NOT NULL DEFAULT 0,
    protocol    TEXT NOT NULL,  -- topics, shape and seed, as JSON
    guidelines  TEXT NOT NULL,
    drawn_at    TEXT NOT NULL
);

CREATE TABLE draws (
    sentence_id INTEGER PRIMARY KEY REFERENCES sentences,
    round_id    INTEGER NOT NULL REFERENCES rounds,
    topic       TEXT NOT NULL,
    is_dropped  INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE assignments (
    evaluator_id INTEGER NOT NULL REFERENCES evaluators,
    sentence_id  INTEGER NOT NULL REFERENCES draws,
    position     INTEGER NOT NULL,
    token        TEXT NOT NULL UNIQUE,  -- the opaque id that a packet shows
    PRIMARY KEY (evaluator_id, sentence_id)
);

-- Only ever added to: a change of mind or an undo is a new row.
CREATE TABLE judgments (
    id           INTEGER PRIMARY KEY,
    sentence_id  INTEGER NOT NULL REFERENCES sentences,
    evaluator_id INTEGER NOT NULL REFERENCES evaluators,
    label        TEXT,  -- NULL after an undo, or with the flag
    is_flagged   INTEGER NOT NULL DEFAULT 0,  -- "not a sentence"
    note         TEXT NOT NULL DEFAULT '',
    seconds      REAL,
    made_at      TEXT NOT NULL
);
CREATE INDEX judgments_by_sentence ON judgments (sentence_id, evaluator_id);

CREATE VIEW latest_judgments AS
SELECT * FROM judgments
WHERE id IN (SELECT max(id) FROM judgments GROUP BY sentence_id, evaluator_id);

CREATE VIEW current_judgments AS
SELECT j.id, j.sentence_id, s.document_id, e.name AS evaluator, e.id AS rank,
       j.label, j.note, j.seconds, d.round_id, coalesce(r.is_practice, 0) AS is_practice
FROM latest_judgments j
JOIN sentences s ON s.id = j.sentence_id
JOIN evaluators e ON e.id = j.evaluator_id
LEFT JOIN draws d ON d.sentence_id = j.sentence_id
LEFT JOIN rounds r ON r.id = d.round_id
WHERE j.label IS NOT NULL AND NOT coalesce(d.is_dropped, 0);

-- Listed nowhere but on the Label page, since the researcher may be the one who is awaited.
CREATE VIEW awaited_sentences AS
SELECT DISTINCT a.sentence_id
FROM assignments a
JOIN draws d ON d.sentence_id = a.sentence_id AND NOT d.is_dropped
JOIN rounds r ON r.id = d.round_id AND NOT r.is_closed
LEFT JOIN latest_judgments j USING (sentence_id, evaluator_id)
WHERE j.label IS NULL AND NOT coalesce(j.is_flagged, 0);
