-- The tables of shares that the report is to have. Their figures are worked out afresh each time.

CREATE TABLE reported_shares (
    id       INTEGER PRIMARY KEY,
    question TEXT NOT NULL  -- a `ShareQuestion`, as JSON
);
