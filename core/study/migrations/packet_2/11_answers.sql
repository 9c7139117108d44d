-- An answer's label is no longer checked against the seven, but against the codebook.

ALTER TABLE answers RENAME TO old_answers;
CREATE TABLE answers (
    id         INTEGER PRIMARY KEY,
    token      TEXT NOT NULL REFERENCES items (token),
    label      TEXT REFERENCES labels (label),
    is_flagged INTEGER NOT NULL,
    note       TEXT NOT NULL,
    seconds    REAL,
    made_at    TEXT NOT NULL
);
INSERT INTO answers (id, token, label, is_flagged, note, seconds, made_at)
SELECT id, token, label, is_flagged, note, seconds, made_at FROM old_answers;
DROP TABLE old_answers;
