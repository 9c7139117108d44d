CREATE TABLE answer_keys (
    sentence_id INTEGER PRIMARY KEY REFERENCES draws ON DELETE CASCADE,
    label       TEXT NOT NULL,
    reason      TEXT NOT NULL,
    made_at     TEXT NOT NULL
);
