-- The tables of shares that the report is to have. Their figures are worked out afresh each time.
CREATE TABLE reported_shares (
    id      INTEGER PRIMARY KEY,
    slice   TEXT NOT NULL,  -- as JSON, like a round's pool
    label   TEXT NOT NULL,
    grouped TEXT NOT NULL,
    model   TEXT NOT NULL,
    UNIQUE (slice, label, grouped, model)
);
