-- The labels that evaluators choose from. A packet has these tables too.

CREATE TABLE labels (
    position   INTEGER PRIMARY KEY,
    label      TEXT NOT NULL UNIQUE,
    name       TEXT NOT NULL,
    short_name TEXT NOT NULL,
    key        TEXT NOT NULL UNIQUE,
    definition TEXT NOT NULL,
    examples   TEXT NOT NULL,  -- a JSON list
    group_name TEXT NOT NULL,
    means      TEXT            -- in the built-in models' vocabulary
);

-- Stored labels are never rewritten, so a view looks each one up here.
CREATE TABLE former_labels (
    former    TEXT PRIMARY KEY,
    fate      TEXT NOT NULL CHECK (fate IN ('renamed', 'merged')),
    successor TEXT NOT NULL,
    label     TEXT NOT NULL  -- what it is now, after any later changes
);

-- Earlier names and keys, which sheets that were sent out may still come back with.
CREATE TABLE former_spellings (
    spelling TEXT PRIMARY KEY,
    label    TEXT NOT NULL
);

-- What each label and each group counts as at the two levels.
CREATE VIEW label_classes AS
SELECT label, label AS fine, coalesce(nullif(group_name, ''), label) AS coarse FROM labels
UNION
SELECT group_name, NULL, group_name FROM labels
WHERE group_name != '' AND group_name NOT IN (SELECT label FROM labels);
