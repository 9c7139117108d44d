-- Indexes that let a search of a large corpus answer without reading any text.

CREATE INDEX document_descriptions ON documents (kind, id, type, source, date, split, extra);

-- A document's sentences have consecutive ids, so this says whose any sentence is.
CREATE INDEX first_sentences ON sentences (id, document_id) WHERE position = 1;
