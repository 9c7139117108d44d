-- The old vectors are PyTorch's, an edition that is no longer read.

DROP TABLE sentence_vectors;

CREATE TABLE sentence_vectors (
    sentence_id INTEGER NOT NULL,
    encoder     TEXT NOT NULL,
    edition     TEXT NOT NULL,
    vector      BLOB NOT NULL,
    PRIMARY KEY (sentence_id, encoder)
);
