-- What each topic of a round was drawn from. A draw's chance of inclusion is its frame's `chance`,
-- times `per_document` over the number of its visit's usable sentences.

CREATE TABLE frames (
    id           INTEGER PRIMARY KEY,  -- in the order of drawing
    round_id     INTEGER NOT NULL REFERENCES rounds ON DELETE CASCADE,
    topic        TEXT NOT NULL,
    sought       TEXT NOT NULL,  -- the FTS5 query that the sentences had to match, if any
    chance       REAL NOT NULL,
    per_document INTEGER NOT NULL,
    documents    TEXT NOT NULL,  -- their ids, as JSON
    UNIQUE (round_id, topic)
);

CREATE TABLE visits (
    frame_id    INTEGER NOT NULL REFERENCES frames ON DELETE CASCADE,
    document_id INTEGER NOT NULL REFERENCES documents,
    usable      TEXT NOT NULL,  -- ids of sentences, as JSON
    barred      TEXT NOT NULL,
    PRIMARY KEY (document_id, frame_id)
) WITHOUT ROWID;

-- Format 1 kept no frames. They are recovered from the corpus as it was at the upgrade.
CREATE TABLE unframed_rounds (
    round_id      INTEGER PRIMARY KEY REFERENCES rounds ON DELETE CASCADE,
    last_document INTEGER NOT NULL
);
