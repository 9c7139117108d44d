-- Sums of each document's predictions. core/study/tallies.py gives their layout.
CREATE TABLE prediction_tallies (
    run_id         INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    first_sentence INTEGER NOT NULL,
    document_id    INTEGER NOT NULL,
    tally          TEXT NOT NULL,
    PRIMARY KEY (run_id, first_sentence)
) WITHOUT ROWID;

-- The tables of shares that the report is to have. Their figures are worked out afresh each time.
CREATE TABLE reported_shares (
    id      INTEGER PRIMARY KEY,
    slice   TEXT NOT NULL,  -- as JSON, like a round's pool
    label   TEXT NOT NULL,
    grouped TEXT NOT NULL,
    model   TEXT NOT NULL,
    UNIQUE (slice, label, grouped, model)
);
