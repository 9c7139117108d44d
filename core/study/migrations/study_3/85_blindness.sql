-- Feedback and rulings name the judgments that they rest on, which an undo may have withdrawn.

CREATE TEMP TABLE said AS
SELECT id, sentence_id, evaluator_id, evaluator_id AS who, label, NULL AS undone_at
FROM judgments WHERE sentence_id NOT NULL
UNION ALL
SELECT j.id, s.id, e.id, coalesce(e.id, w.evaluator), j.label, coalesce(h.undone_at, '')
FROM withdrawn_judgments w
JOIN judgments j ON j.id = w.judgment_id
JOIN (
    SELECT id, text FROM sentences
    WHERE id IN (SELECT sentence_id FROM rulings UNION SELECT sentence_id FROM final_answers)
    LIMIT -1  -- so that only these few texts are compared
) s ON s.text = w.text
LEFT JOIN history h ON h.id = j.history_id
LEFT JOIN evaluators e ON e.id = coalesce(
    (SELECT id FROM evaluators WHERE name = w.evaluator),
    (SELECT evaluator_id FROM evaluator_names WHERE key = lower(w.evaluator))
);
CREATE INDEX temp.said_by_sentence ON said (sentence_id);

CREATE TEMP TABLE old AS SELECT * FROM final_answers;
DROP TABLE final_answers;
CREATE TABLE final_answers (
    evaluator_id INTEGER NOT NULL REFERENCES evaluators ON DELETE CASCADE,
    sentence_id  INTEGER NOT NULL REFERENCES draws ON DELETE CASCADE,
    question_id  INTEGER NOT NULL,
    judgment_id  INTEGER NOT NULL REFERENCES judgments,
    PRIMARY KEY (evaluator_id, sentence_id, question_id)
) WITHOUT ROWID;
-- When the feedback was written is not known, so a judgment that stands comes first.
INSERT INTO final_answers
SELECT evaluator_id, sentence_id, 1, coalesce(max(iif(undone_at IS NULL, id, NULL)), max(id))
FROM old JOIN said USING (evaluator_id, sentence_id) WHERE id <= last_judgment
GROUP BY evaluator_id, sentence_id;
DROP TABLE old;

CREATE TABLE seen_judgments (
    ruling_id   INTEGER NOT NULL REFERENCES rulings ON DELETE CASCADE,
    judgment_id INTEGER NOT NULL REFERENCES judgments,
    PRIMARY KEY (ruling_id, judgment_id)
) WITHOUT ROWID;
INSERT INTO seen_judgments
SELECT ruling_id, judgment_id FROM (
    SELECT r.id AS ruling_id, max(j.id) AS judgment_id, j.label
    FROM rulings r JOIN said j USING (sentence_id)
    WHERE j.id <= r.last_judgment AND (j.undone_at IS NULL OR j.undone_at > r.made_at)
      AND NOT EXISTS (
        SELECT 1 FROM exclusions x WHERE x.evaluator_id = j.evaluator_id AND x.made_at <= r.made_at
    )
    GROUP BY r.id, j.who
) WHERE label NOT NULL;
DROP TABLE said;
