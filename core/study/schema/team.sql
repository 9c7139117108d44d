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
    replacement_of INTEGER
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
    is_flagged   INTEGER NOT NULL DEFAULT 0,  -- "not a sentence"
    note         TEXT NOT NULL DEFAULT '',
    seconds      REAL,
    made_at      TEXT NOT NULL,
    history_id   INTEGER REFERENCES history  -- NULL for one that was given in the window
);
CREATE INDEX judgments_by_sentence ON judgments (sentence_id, evaluator_id);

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
SELECT id, sentence_id, evaluator_id,
       coalesce((SELECT label FROM former_labels WHERE former = j.label), j.label) AS label,
       is_flagged, note, seconds, made_at
FROM judgments j;

CREATE VIEW latest_judgments AS
SELECT * FROM relabelled_judgments j
WHERE id = (
    SELECT max(id) FROM judgments
    WHERE sentence_id = j.sentence_id AND evaluator_id = j.evaluator_id
);

-- In rank, those without a block in the round follow those with one, as they joined the study.
-- Second coders follow them all, so that a second coding changes nothing in standard A.
CREATE VIEW current_judgments AS
SELECT j.id, j.sentence_id, s.document_id, e.name AS evaluator,
       coalesce(
           b.seat,
           (SELECT min(id) FROM arrivals WHERE evaluator_id = e.id)
           + (SELECT count(*) FROM blocks WHERE round_id = d.round_id)
       ) + 1000000 * coalesce(again.coding_id, 0) AS rank,
       j.label, j.note, j.seconds, d.round_id, coalesce(r.is_practice, 0) AS is_practice
FROM latest_judgments j
CROSS JOIN sentences s ON s.id = j.sentence_id  -- CROSS keeps the small table outermost
JOIN evaluators e ON e.id = j.evaluator_id
LEFT JOIN draws d ON d.sentence_id = j.sentence_id
LEFT JOIN rounds r ON r.id = d.round_id
LEFT JOIN blocks b ON b.round_id = d.round_id AND b.evaluator_id = j.evaluator_id
LEFT JOIN second_assignments again
       ON again.evaluator_id = j.evaluator_id AND again.sentence_id = j.sentence_id
WHERE j.label IS NOT NULL AND NOT coalesce(d.is_dropped, 0)
  AND j.evaluator_id NOT IN (SELECT evaluator_id FROM exclusions);

-- Each sentence of each block, with the evaluator's latest answer.
CREATE VIEW block_items AS
SELECT * FROM (
    SELECT d.round_id, a.evaluator_id, a.sentence_id, a.position, a.token, a.is_withdrawn,
           j.label, coalesce(j.is_flagged, 0) AS is_flagged, coalesce(j.note, '') AS note,
           j.seconds, j.label IS NOT NULL OR coalesce(j.is_flagged, 0) AS is_done
    FROM assignments a
    JOIN draws d ON d.sentence_id = a.sentence_id AND NOT d.is_dropped
    LEFT JOIN relabelled_judgments j ON j.id = (
        SELECT max(id) FROM judgments
        WHERE sentence_id = a.sentence_id AND evaluator_id = a.evaluator_id
    )
)
WHERE is_done OR NOT is_withdrawn;

-- Listed nowhere but on the Label page, since the researcher may be the one who is awaited.
CREATE VIEW awaited_sentences AS
SELECT DISTINCT i.sentence_id
FROM block_items i
JOIN rounds r ON r.id = i.round_id AND NOT r.is_closed
WHERE NOT i.is_done AND i.evaluator_id NOT IN (SELECT evaluator_id FROM exclusions);
