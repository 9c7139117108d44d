ALTER TABLE sentence_predictions ADD COLUMN rationale TEXT;
ALTER TABLE document_predictions ADD COLUMN rationale TEXT;
