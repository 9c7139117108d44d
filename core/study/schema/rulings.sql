-- How disagreements were settled. Only ever added to; the latest row counts.

CREATE TABLE rulings (
    id            INTEGER PRIMARY KEY,
    sentence_id   INTEGER NOT NULL REFERENCES sentences,
    label         TEXT,  -- NULL withdraws the ruling
    last_judgment INTEGER NOT NULL,  -- a judgment after this one calls for another look
    made_at       TEXT NOT NULL
);
CREATE INDEX rulings_by_sentence ON rulings (sentence_id);

CREATE TRIGGER rulings_are_never_changed BEFORE UPDATE ON rulings
BEGIN SELECT raise(ABORT, 'rulings are only ever added'); END;

CREATE TRIGGER rulings_are_never_removed BEFORE DELETE ON rulings
BEGIN SELECT raise(ABORT, 'rulings are only ever added'); END;

-- Another look is called for if an evaluator's label is no longer the one that the adjudicator saw.
CREATE VIEW current_rulings AS
SELECT r.sentence_id, r.label, r.made_at, EXISTS (
    SELECT 1 FROM latest_judgments j
    WHERE j.sentence_id = r.sentence_id AND j.id > r.last_judgment AND j.label IS NOT (
        SELECT seen.label FROM judgments seen
        WHERE seen.sentence_id = j.sentence_id AND seen.evaluator_id = j.evaluator_id
          AND seen.id <= r.last_judgment
        ORDER BY seen.id DESC LIMIT 1
    )
) AS needs_another_look
FROM rulings r
WHERE r.label IS NOT NULL AND r.id IN (SELECT max(id) FROM rulings GROUP BY sentence_id);
