-- The questions, and the labels that evaluators choose from. A packet has these tables too.

CREATE TABLE questions (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,  -- never used again, as a packet may yet return
    position     INTEGER NOT NULL UNIQUE,
    name         TEXT NOT NULL UNIQUE,
    kind         TEXT NOT NULL,
    wording      TEXT NOT NULL,
    asked_if     TEXT NOT NULL,  -- a `Condition` or null, as JSON
    former_names TEXT NOT NULL   -- a JSON list
);

CREATE TABLE labels (
    position     INTEGER PRIMARY KEY,
    question_id  INTEGER NOT NULL,
    label        TEXT NOT NULL,
    name         TEXT NOT NULL,
    short_name   TEXT NOT NULL,
    key          TEXT NOT NULL,
    definition   TEXT NOT NULL,
    examples     TEXT NOT NULL,  -- a JSON list
    group_name   TEXT NOT NULL,
    means        TEXT,           -- in the built-in models' vocabulary
    is_off_scale INTEGER NOT NULL,
    UNIQUE (question_id, label)
);

-- Stored labels are never rewritten, so a view looks each one up here. A set of labels that is
-- now spelled otherwise has a row too, with no fate of its own.
CREATE TABLE former_labels (
    question_id INTEGER NOT NULL,
    former      TEXT NOT NULL,
    fate        TEXT CHECK (fate IN ('renamed', 'merged')),
    successor   TEXT,
    label       TEXT NOT NULL,  -- what it is now, after any later changes
    PRIMARY KEY (former, question_id)
);

-- Earlier names and keys, which sheets that were sent out may still come back with.
CREATE TABLE former_spellings (
    question_id INTEGER NOT NULL,
    spelling    TEXT NOT NULL,
    label       TEXT NOT NULL,
    PRIMARY KEY (question_id, spelling)
);

-- `Codebook.conditions`, for the views: the earlier answers after which a question is asked.
CREATE TABLE conditions (
    question_id INTEGER NOT NULL,
    depends_on  INTEGER NOT NULL,
    labels      TEXT NOT NULL,  -- as in `;yes;maybe;`
    PRIMARY KEY (question_id, depends_on)
) WITHOUT ROWID;

-- What each label and each group counts as at the two levels.
CREATE VIEW label_classes AS
SELECT question_id, label, label AS fine,
       iif(group_name = '' OR kind = 'multiple', label, group_name) AS coarse
FROM labels JOIN questions ON questions.id = question_id
UNION
SELECT question_id, group_name, NULL, group_name FROM labels
WHERE group_name != '' AND (question_id, group_name) NOT IN (SELECT question_id, label FROM labels);
