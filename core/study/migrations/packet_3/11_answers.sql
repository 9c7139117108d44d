-- Each answer belongs to a question. The round and the languages were not recorded.

ALTER TABLE block ADD round INTEGER NOT NULL DEFAULT 0;
ALTER TABLE block ADD unit TEXT NOT NULL DEFAULT 'sentence';
ALTER TABLE items ADD language TEXT NOT NULL DEFAULT '';

CREATE TEMP TABLE old AS SELECT * FROM answers;
DROP TABLE answers;
CREATE TABLE answers (
    id          INTEGER PRIMARY KEY,
    token       TEXT NOT NULL REFERENCES items (token),
    question_id INTEGER NOT NULL REFERENCES questions,
    label       TEXT,
    is_flagged  INTEGER NOT NULL,
    note        TEXT NOT NULL,
    seconds     REAL,
    made_at     TEXT NOT NULL
);
INSERT INTO answers SELECT id, token, 1, label, is_flagged, note, seconds, made_at FROM old;
DROP TABLE old;
