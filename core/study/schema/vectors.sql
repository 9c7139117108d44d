-- What the encoder made of each sentence that it has read, so that it need not read it again.

CREATE TABLE sentence_vectors (
    sentence_id INTEGER PRIMARY KEY,
    edition     TEXT NOT NULL,  -- of the adapter; another's vector is replaced when it is needed
    vector      BLOB NOT NULL   -- a signed byte for each dimension
);
