-- The labels that an adjudicator gave. Only ever added to; the latest row counts.

CREATE TABLE rulings (
    id            INTEGER PRIMARY KEY,
    sentence_id   INTEGER NOT NULL REFERENCES sentences,
    label         TEXT,  -- NULL withdraws the ruling
    last_judgment INTEGER NOT NULL,  -- a judgment after this one calls for another look
    made_at       TEXT NOT NULL,
    reason        TEXT NOT NULL DEFAULT ''
);
CREATE INDEX rulings_by_sentence ON rulings (sentence_id);

CREATE TRIGGER rulings_are_never_changed BEFORE UPDATE ON rulings
BEGIN SELECT raise(ABORT, 'rulings are only ever added'); END;

CREATE TRIGGER rulings_are_never_removed BEFORE DELETE ON rulings
WHEN EXISTS (  -- one that has lapsed goes with its document, if the import is undone
    SELECT 1 FROM sentences s JOIN documents d ON d.id = s.document_id WHERE s.id = old.sentence_id
)
BEGIN SELECT raise(ABORT, 'rulings are only ever added'); END;

-- Another look is called for if an evaluator's label is no longer the one that the adjudicator saw.
-- A ruling lapses while all the judgments of its sentence are withdrawn.
CREATE VIEW current_rulings AS
SELECT r.sentence_id, coalesce(f.label, r.label) AS label, r.reason, r.made_at, EXISTS (
    SELECT 1 FROM latest_judgments j
    WHERE j.sentence_id = r.sentence_id AND j.id > r.last_judgment
      AND j.evaluator_id NOT IN (SELECT evaluator_id FROM exclusions) AND j.label IS NOT (
        SELECT seen.label FROM relabelled_judgments seen
        WHERE seen.sentence_id = j.sentence_id AND seen.evaluator_id = j.evaluator_id
          AND seen.id <= r.last_judgment
        ORDER BY seen.id DESC LIMIT 1
    )
) AS needs_another_look
FROM rulings r LEFT JOIN former_labels f ON f.former = r.label
WHERE r.label IS NOT NULL AND r.id IN (SELECT max(id) FROM rulings GROUP BY sentence_id)
  AND EXISTS (SELECT 1 FROM judgments WHERE sentence_id = r.sentence_id);
