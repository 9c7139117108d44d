-- Who judges what, and what they said.

CREATE TABLE evaluators (
    id   INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE
);

-- Present and former names, case-folded, so that a file sent out before a renaming still merges.
CREATE TABLE evaluator_names (
    key          TEXT PRIMARY KEY,
    evaluator_id INTEGER NOT NULL REFERENCES evaluators ON DELETE CASCADE
) WITHOUT ROWID;

CREATE TABLE rounds (
    id          INTEGER PRIMARY KEY,
    is_practice INTEGER NOT NULL DEFAULT 0,
    is_closed   INTEGER NOT NULL DEFAULT 0,
    is_sent     INTEGER NOT NULL DEFAULT 0,  -- packets have been written
    protocol    TEXT NOT NULL,  -- topics, shape and seed, as JSON
    guidelines  TEXT NOT NULL,
    drawn_at    TEXT NOT NULL,
    has_grown   INTEGER NOT NULL DEFAULT 0  -- a block has gained sentences since the last packets
);

CREATE TABLE blocks (
    round_id     INTEGER NOT NULL REFERENCES rounds,
    evaluator_id INTEGER NOT NULL REFERENCES evaluators,
    seat         INTEGER NOT NULL,  -- from 1, round the ring
    joined_late  INTEGER NOT NULL DEFAULT 0,  -- to take over someone's remainder
    has_left     INTEGER NOT NULL DEFAULT 0,
    bookmark     INTEGER NOT NULL DEFAULT 0,  -- the position at which labelling reopens
    PRIMARY KEY (round_id, evaluator_id)
) WITHOUT ROWID;

CREATE TABLE draws (
    sentence_id    INTEGER PRIMARY KEY REFERENCES sentences,
    round_id       INTEGER NOT NULL REFERENCES rounds,
    topic          TEXT NOT NULL,
    is_dropped     INTEGER NOT NULL DEFAULT 0,
    substitute_for INTEGER,
    is_inherited   INTEGER NOT NULL DEFAULT 0  -- from a round that was discarded
);

CREATE TABLE assignments (
    evaluator_id INTEGER NOT NULL REFERENCES evaluators,
    sentence_id  INTEGER NOT NULL REFERENCES draws,
    position     INTEGER NOT NULL,
    token        TEXT NOT NULL UNIQUE,  -- the opaque id that a packet shows
    is_withdrawn INTEGER NOT NULL DEFAULT 0,  -- reassigned; kept, since the packet may yet return
    PRIMARY KEY (evaluator_id, sentence_id)
);
CREATE INDEX assignments_by_sentence ON assignments (sentence_id);

-- A change of mind is a new row. When a merge is undone, its judgments are withdrawn: they stay,
-- but lose their sentence and evaluator, so that nothing which joins on either can count them.
CREATE TABLE judgments (
    id           INTEGER PRIMARY KEY,
    sentence_id  INTEGER REFERENCES sentences,
    evaluator_id INTEGER REFERENCES evaluators,
    label        TEXT,  -- NULL after an undo, or with the flag
    is_flagged   INTEGER NOT NULL DEFAULT 0,  -- "not a sentence", which holds for every question
    note         TEXT NOT NULL DEFAULT '',
    seconds      REAL,
    made_at      TEXT NOT NULL,
    history_id   INTEGER REFERENCES history,  -- NULL for one that was given in the window
    question_id  INTEGER NOT NULL DEFAULT 1
);
CREATE INDEX judgments_by_sentence ON judgments (sentence_id, evaluator_id, question_id);
CREATE INDEX flags_by_sentence ON judgments (sentence_id, evaluator_id) WHERE is_flagged;

CREATE TRIGGER judgments_are_never_changed BEFORE UPDATE ON judgments
WHEN NOT (
    old.sentence_id NOT NULL AND new.sentence_id IS NULL
    AND EXISTS (SELECT 1 FROM withdrawn_judgments WHERE judgment_id = old.id)
)
BEGIN SELECT raise(ABORT, 'judgments are only ever added'); END;

CREATE TRIGGER judgments_are_never_removed BEFORE DELETE ON judgments
BEGIN SELECT raise(ABORT, 'judgments are only ever added'); END;

-- Every judgment, with the label that it has in today's codebook.
CREATE VIEW relabelled_judgments AS
SELECT id, sentence_id, evaluator_id, question_id,
       coalesce(
           (SELECT label FROM former_labels WHERE question_id = j.question_id AND former = j.label),
           j.label
       ) AS label,
       is_flagged, note, seconds, made_at
FROM judgments j;

CREATE VIEW latest_judgments AS
SELECT * FROM relabelled_judgments j
WHERE id = (
    SELECT max(id) FROM judgments
    WHERE sentence_id = j.sentence_id AND evaluator_id = j.evaluator_id
      AND question_id = j.question_id
);

-- The questions that an evaluator's earlier answers rule out, as in `Codebook.is_asked`.
CREATE VIEW unasked_questions AS
SELECT j.sentence_id, j.evaluator_id, c.question_id
FROM conditions c CROSS JOIN latest_judgments j ON j.question_id = c.depends_on
WHERE NOT instr(c.labels, ';' || j.label || ';') AND NOT EXISTS (  -- one of a set is enough
    SELECT 1 FROM labels WHERE question_id = c.depends_on AND instr(j.label, ';')
      AND instr(c.labels, ';' || label || ';') AND instr(';' || j.label || ';', ';' || label || ';')
);

-- The latest labels, without those that the flag or an earlier answer has set aside.
CREATE VIEW standing_judgments AS
SELECT * FROM latest_judgments j
WHERE label NOT NULL AND ((SELECT count(*) FROM questions) = 1 OR NOT EXISTS (
    SELECT 1 FROM latest_judgments
    WHERE sentence_id = j.sentence_id AND evaluator_id = j.evaluator_id AND is_flagged
) AND NOT EXISTS (
    SELECT 1 FROM unasked_questions
    WHERE sentence_id = j.sentence_id AND evaluator_id = j.evaluator_id
      AND question_id = j.question_id
));

-- In rank, those without a block in the round follow those with one, as they joined the study.
-- Second coders follow them all, so that a second coding changes nothing in standard A.
CREATE VIEW current_judgments AS
SELECT j.id, j.sentence_id, s.document_id, e.name AS evaluator,
       coalesce(
           b.seat,
           (SELECT min(id) FROM arrivals WHERE evaluator_id = e.id)
           + (SELECT count(*) FROM blocks WHERE round_id = d.round_id)
       ) + 1000000 * coalesce(again.coding_id, 0) AS rank,
       j.label, j.note, j.seconds, d.round_id, coalesce(r.is_practice, 0) AS is_practice,
       j.question_id, (SELECT name FROM questions WHERE id = j.question_id) AS question
FROM standing_judgments j
CROSS JOIN sentences s ON s.id = j.sentence_id  -- CROSS keeps the small table outermost
JOIN evaluators e ON e.id = j.evaluator_id
LEFT JOIN draws d ON d.sentence_id = j.sentence_id
LEFT JOIN rounds r ON r.id = d.round_id
LEFT JOIN blocks b ON b.round_id = d.round_id AND b.evaluator_id = j.evaluator_id
LEFT JOIN second_assignments again
       ON again.evaluator_id = j.evaluator_id AND again.sentence_id = j.sentence_id
WHERE NOT coalesce(d.is_dropped, 0)
  AND j.evaluator_id NOT IN (SELECT evaluator_id FROM exclusions);

-- Each sentence of each block. It is done once it is flagged, or every question asked is answered.
CREATE VIEW block_items AS
SELECT * FROM (
    SELECT *, is_flagged OR NOT EXISTS (
        SELECT 1 FROM questions q WHERE (
            SELECT label FROM judgments
            WHERE sentence_id = i.sentence_id AND evaluator_id = i.evaluator_id
              AND question_id = q.id
            ORDER BY id DESC LIMIT 1
        ) IS NULL AND NOT EXISTS (
            SELECT 1 FROM unasked_questions
            WHERE sentence_id = i.sentence_id AND evaluator_id = i.evaluator_id
              AND question_id = q.id
        )
    ) AS is_done
    FROM (
        SELECT d.round_id, a.*, EXISTS (
            SELECT 1 FROM latest_judgments
            WHERE sentence_id = a.sentence_id AND evaluator_id = a.evaluator_id AND is_flagged
        ) AS is_flagged
        FROM assignments a JOIN draws d ON d.sentence_id = a.sentence_id AND NOT d.is_dropped
    ) i
)
WHERE NOT is_withdrawn OR is_done;

-- Listed nowhere but on the Label page, since the researcher may be the one who is awaited.
CREATE VIEW awaited_sentences AS
SELECT DISTINCT i.sentence_id
FROM block_items i
JOIN rounds r ON r.id = i.round_id AND NOT r.is_closed
WHERE NOT i.is_done AND i.evaluator_id NOT IN (SELECT evaluator_id FROM exclusions);

-- What each topic of a round was drawn from, and what was hit. `Frame.chance` reads the numbers.

CREATE TABLE frames (
    id           INTEGER PRIMARY KEY,  -- in the order of drawing
    round_id     INTEGER NOT NULL REFERENCES rounds ON DELETE CASCADE,
    topic        TEXT NOT NULL,
    sought       TEXT NOT NULL,  -- the FTS5 query that the sentences had to match, if any
    passes       REAL NOT NULL,
    per_document INTEGER NOT NULL,
    documents    TEXT NOT NULL,  -- their ids, as JSON
    UNIQUE (round_id, topic)
);

CREATE TABLE visits (
    frame_id    INTEGER NOT NULL REFERENCES frames ON DELETE CASCADE,
    document_id INTEGER NOT NULL REFERENCES documents,
    visit       TEXT NOT NULL,  -- a `Visit`, as JSON
    PRIMARY KEY (document_id, frame_id)
) WITHOUT ROWID;

-- What a researcher does about low agreement.

-- Evaluators whose judgments are kept, but count in nothing.
CREATE TABLE exclusions (
    evaluator_id INTEGER PRIMARY KEY REFERENCES evaluators ON DELETE CASCADE,
    reason       TEXT NOT NULL,
    made_at      TEXT NOT NULL
);

-- Each time that sentences of a round were given to a further evaluator, and how they were chosen.
CREATE TABLE second_codings (
    id           INTEGER PRIMARY KEY,
    round_id     INTEGER NOT NULL REFERENCES rounds ON DELETE CASCADE,
    evaluator_id INTEGER REFERENCES evaluators ON DELETE SET NULL,  -- whose sentences, if anyone's
    label        TEXT,  -- which label's, if any, as it was then called
    share        REAL NOT NULL,
    seed         INTEGER NOT NULL,
    question_id  INTEGER NOT NULL DEFAULT 1  -- the label's
);

CREATE TABLE second_assignments (
    evaluator_id INTEGER NOT NULL,
    sentence_id  INTEGER NOT NULL,
    coding_id    INTEGER NOT NULL REFERENCES second_codings ON DELETE CASCADE,
    PRIMARY KEY (evaluator_id, sentence_id),
    FOREIGN KEY (evaluator_id, sentence_id) REFERENCES assignments ON DELETE CASCADE
) WITHOUT ROWID;

-- These were made because of the first evaluator's label, so they are no random sample.
CREATE VIEW assignments_by_label AS
SELECT a.evaluator_id, a.sentence_id
FROM second_assignments a JOIN second_codings c ON c.id = a.coding_id
WHERE c.label IS NOT NULL;

-- The labels that the researcher expects in a practice round. Unlike a ruling, an entry needs no
-- judgment, so the key can be written before the round goes out. It counts in no standard.

CREATE TABLE answer_keys (
    sentence_id INTEGER NOT NULL REFERENCES draws ON DELETE CASCADE,
    question_id INTEGER NOT NULL,
    label       TEXT NOT NULL,
    reason      TEXT NOT NULL,
    made_at     TEXT NOT NULL,
    PRIMARY KEY (sentence_id, question_id)
);

-- An evaluator's answers about a sentence of a main round, when their feedback showed its agreed
-- label. No other would be blind, so these are final, even if their judgments are withdrawn.
CREATE TABLE final_answers (
    evaluator_id INTEGER NOT NULL REFERENCES evaluators ON DELETE CASCADE,
    sentence_id  INTEGER NOT NULL REFERENCES draws ON DELETE CASCADE,
    question_id  INTEGER NOT NULL,
    judgment_id  INTEGER NOT NULL REFERENCES judgments,
    PRIMARY KEY (evaluator_id, sentence_id, question_id)
) WITHOUT ROWID;

-- The labels that an adjudicator gave. Only ever added to; the latest row counts.

CREATE TABLE rulings (
    id            INTEGER PRIMARY KEY,
    sentence_id   INTEGER NOT NULL REFERENCES sentences,
    label         TEXT,  -- NULL withdraws the ruling
    last_judgment INTEGER NOT NULL,  -- the newest judgment's id at the time
    made_at       TEXT NOT NULL,
    reason        TEXT NOT NULL DEFAULT '',
    question_id   INTEGER NOT NULL DEFAULT 1
);
CREATE INDEX rulings_by_sentence ON rulings (sentence_id);

CREATE TRIGGER rulings_are_never_changed BEFORE UPDATE ON rulings
BEGIN SELECT raise(ABORT, 'rulings are only ever added'); END;

CREATE TRIGGER rulings_are_never_removed BEFORE DELETE ON rulings
WHEN EXISTS (  -- one that has lapsed goes with its document, if the import is undone
    SELECT 1 FROM sentences s JOIN documents d ON d.id = s.document_id WHERE s.id = old.sentence_id
)
BEGIN SELECT raise(ABORT, 'rulings are only ever added'); END;

-- The judgments that counted when a ruling was made.
CREATE TABLE seen_judgments (
    ruling_id   INTEGER NOT NULL REFERENCES rulings ON DELETE CASCADE,
    judgment_id INTEGER NOT NULL REFERENCES judgments,
    PRIMARY KEY (ruling_id, judgment_id)
) WITHOUT ROWID;

-- Another look is called for if the labels that count are not those that the adjudicator saw,
-- unless only an exclusion, an inclusion or an undo has changed them, and that can't matter.
-- A ruling lapses while all the judgments of its sentence are withdrawn.
CREATE VIEW current_rulings AS
SELECT r.sentence_id, coalesce(f.label, r.label) AS label, r.reason, r.made_at, (
    SELECT CASE
        WHEN NOT total(gain != 0) THEN 0
        WHEN EXISTS (
            SELECT 1 FROM judgments
            WHERE sentence_id = r.sentence_id AND question_id = r.question_id
              AND id > r.last_judgment AND evaluator_id NOT IN (SELECT evaluator_id FROM exclusions)
        ) THEN 1
        WHEN NOT max(votes AND NOT is_ruled) THEN 0  -- nobody is against it
        WHEN max(iif(is_ruled, gain < 0, gain > 0)) THEN 1  -- fewer are for it, or more against
        ELSE NOT max(votes AND is_ruled)  -- nobody's label, so perhaps a compromise
    END
    FROM (
        SELECT changes.label = coalesce(f.label, r.label) AS is_ruled,
               sum(change > 0) AS votes, sum(change) AS gain
        FROM (
            SELECT label, 1 AS change FROM standing_judgments
            WHERE sentence_id = r.sentence_id AND question_id = r.question_id
              AND evaluator_id NOT IN (SELECT evaluator_id FROM exclusions)
            UNION ALL
            SELECT label, -1 FROM seen_judgments JOIN relabelled_judgments ON id = judgment_id
            WHERE ruling_id = r.id
        ) AS changes GROUP BY changes.label
    )
) AS needs_another_look, r.question_id, q.name AS question
FROM rulings r
JOIN questions q ON q.id = r.question_id
LEFT JOIN former_labels f ON f.question_id = r.question_id AND f.former = r.label
WHERE r.label IS NOT NULL
  AND r.id IN (SELECT max(id) FROM rulings GROUP BY sentence_id, question_id)
  AND EXISTS (
    SELECT 1 FROM judgments WHERE sentence_id = r.sentence_id AND question_id = r.question_id
);

-- What each merge brought, and what is needed to weigh it again.

-- All that a merge brought from one evaluator, also what changed nothing. When an earlier merge
-- is undone, this is weighed again. Each of its answers has a judgment id set aside for that.
CREATE TABLE merged_work (
    history_id     INTEGER NOT NULL REFERENCES history,
    evaluator_id   INTEGER NOT NULL REFERENCES evaluators ON DELETE CASCADE,
    first_judgment INTEGER NOT NULL,
    last_judgment  INTEGER NOT NULL,
    work           TEXT NOT NULL,  -- as JSON
    UNIQUE (evaluator_id, history_id)
);
CREATE INDEX work_by_judgment ON merged_work (last_judgment);

-- Each time that a merge or a draw named an evaluator. The first that stands gives their rank.
CREATE TABLE arrivals (
    id           INTEGER PRIMARY KEY,
    evaluator_id INTEGER NOT NULL REFERENCES evaluators ON DELETE CASCADE,
    history_id   INTEGER REFERENCES history  -- NULL for a draw
);
CREATE INDEX arrivals_by_evaluator ON arrivals (evaluator_id);

-- Whose a withdrawn judgment was, and of what. Both may since have left the study.
CREATE TABLE withdrawn_judgments (
    judgment_id INTEGER PRIMARY KEY REFERENCES judgments,
    evaluator   TEXT NOT NULL,
    text        TEXT NOT NULL
);

-- No judgment has a higher id, and no higher one is set aside.
CREATE VIEW last_judgment AS
SELECT max(
    (SELECT coalesce(max(id), 0) FROM judgments),
    (SELECT coalesce(max(last_judgment), 0) FROM merged_work)
) AS id;
