-- What is worked out about each document when it is imported.

CREATE TABLE document_traits (
    document_id INTEGER PRIMARY KEY REFERENCES documents,
    language    TEXT NOT NULL,  -- a code such as 'en'
    copy_of     INTEGER,        -- the first article of its group of reprints, unless it is that one
    marks       BLOB NOT NULL   -- to find reprints by; empty for speeches and loose sentences
);
CREATE INDEX traits_by_original ON document_traits (copy_of) WHERE copy_of NOT NULL;
CREATE INDEX traits_by_language ON document_traits (language) WHERE language != 'en';

-- When an import is taken back, the earliest reprint that is left becomes the original.
CREATE TRIGGER next_copy_becomes_original AFTER DELETE ON document_traits BEGIN
    UPDATE document_traits SET copy_of = nullif(next.id, document_id)
    FROM (SELECT min(document_id) AS id FROM document_traits WHERE copy_of = old.document_id) next
    WHERE copy_of = old.document_id;
END;

-- A text as it stood in the user's file, where that differs from the prose that was stored.
CREATE TABLE typed_texts (
    document_id INTEGER PRIMARY KEY REFERENCES documents,
    text        TEXT NOT NULL
);
