-- The tables of shares that the report is to have. Their figures are worked out afresh each time.

CREATE TABLE reported_shares (
    id          INTEGER PRIMARY KEY,
    request     TEXT NOT NULL,  -- a `ShareRequest`, as JSON
    question_id INTEGER NOT NULL DEFAULT 1
);
