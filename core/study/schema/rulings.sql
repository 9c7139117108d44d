-- How disagreements were settled. Only ever added to; the latest row counts.

CREATE TABLE rulings (
    id            INTEGER PRIMARY KEY,
    sentence_id   INTEGER NOT NULL REFERENCES sentences,
    label         TEXT,  -- NULL withdraws the ruling
    last_judgment INTEGER NOT NULL,  -- a judgment after this one calls for another look
    made_at       TEXT NOT NULL
);
CREATE INDEX rulings_by_sentence ON rulings (sentence_id);
