-- The labels become those of question 1. A packet takes this step too.

CREATE TEMP TABLE old_labels AS SELECT * FROM labels;
CREATE TEMP TABLE old_former_labels AS SELECT * FROM former_labels ORDER BY rowid;
CREATE TEMP TABLE old_former_spellings AS SELECT * FROM former_spellings ORDER BY rowid;
DROP TABLE labels;
DROP TABLE former_labels;
DROP TABLE former_spellings;

CREATE TABLE questions (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    position     INTEGER NOT NULL UNIQUE,
    name         TEXT NOT NULL UNIQUE,
    kind         TEXT NOT NULL,
    wording      TEXT NOT NULL,
    asked_if     TEXT NOT NULL,
    former_names TEXT NOT NULL
);

CREATE TABLE labels (
    position     INTEGER PRIMARY KEY,
    question_id  INTEGER NOT NULL,
    label        TEXT NOT NULL,
    name         TEXT NOT NULL,
    short_name   TEXT NOT NULL,
    key          TEXT NOT NULL,
    definition   TEXT NOT NULL,
    examples     TEXT NOT NULL,
    group_name   TEXT NOT NULL,
    means        TEXT,
    is_off_scale INTEGER NOT NULL,
    UNIQUE (question_id, label)
);
CREATE TABLE former_labels (
    question_id INTEGER NOT NULL,
    former      TEXT NOT NULL,
    fate        TEXT CHECK (fate IN ('renamed', 'merged')),
    successor   TEXT,
    label       TEXT NOT NULL,
    PRIMARY KEY (former, question_id)
);
CREATE TABLE former_spellings (
    question_id INTEGER NOT NULL,
    spelling    TEXT NOT NULL,
    label       TEXT NOT NULL,
    PRIMARY KEY (question_id, spelling)
);
CREATE TABLE conditions (
    question_id INTEGER NOT NULL,
    depends_on  INTEGER NOT NULL,
    labels      TEXT NOT NULL,
    PRIMARY KEY (question_id, depends_on)
) WITHOUT ROWID;

INSERT INTO questions VALUES (1, 1, 'label', 'single', '', 'null', '[]');
INSERT INTO labels
SELECT position, 1, label, name, short_name, key, definition, examples, group_name, means, 0
FROM old_labels;
INSERT INTO former_labels SELECT 1, * FROM old_former_labels ORDER BY rowid;
INSERT INTO former_spellings SELECT 1, * FROM old_former_spellings ORDER BY rowid;
DROP TABLE old_labels;
DROP TABLE old_former_labels;
DROP TABLE old_former_spellings;
