CREATE TABLE sentence_vectors (
    sentence_id INTEGER PRIMARY KEY,
    edition     TEXT NOT NULL,
    vector      BLOB NOT NULL
);
