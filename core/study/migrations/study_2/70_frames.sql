CREATE TABLE frames (
    id           INTEGER PRIMARY KEY,
    round_id     INTEGER NOT NULL REFERENCES rounds ON DELETE CASCADE,
    topic        TEXT NOT NULL,
    sought       TEXT NOT NULL,
    chance       REAL NOT NULL,
    per_document INTEGER NOT NULL,
    documents    TEXT NOT NULL,
    UNIQUE (round_id, topic)
);

CREATE TABLE visits (
    frame_id    INTEGER NOT NULL REFERENCES frames ON DELETE CASCADE,
    document_id INTEGER NOT NULL REFERENCES documents,
    usable      TEXT NOT NULL,
    barred      TEXT NOT NULL,
    PRIMARY KEY (document_id, frame_id)
) WITHOUT ROWID;

CREATE TABLE unframed_rounds (
    round_id      INTEGER PRIMARY KEY REFERENCES rounds ON DELETE CASCADE,
    last_document INTEGER NOT NULL
);

INSERT INTO unframed_rounds (round_id, last_document)
SELECT id, (SELECT coalesce(max(id), 0) FROM documents) FROM rounds;

UPDATE rounds SET protocol = json_set(protocol, '$.pool', json(
    '{"query": "", "filters": [], "since": "", "until": "", "only_matching": false}'
));
