-- Debates: who spoke, what they said, whom they named and how they voted.

CREATE TABLE debates (
    id          INTEGER PRIMARY KEY,
    key         TEXT NOT NULL UNIQUE,
    corpus      TEXT NOT NULL,
    title       TEXT NOT NULL,
    split       TEXT CHECK (split IN ('train', 'development', 'test')),
    is_title_guessed INTEGER NOT NULL DEFAULT 0,
    date        TEXT NOT NULL DEFAULT '',
    motion      TEXT NOT NULL DEFAULT '',
    mover       TEXT NOT NULL DEFAULT '',   -- a speaker, or the name of someone who doesn't speak
    mover_party TEXT NOT NULL DEFAULT '',   -- only where it was stated
    division    TEXT NOT NULL DEFAULT '',   -- the one that the speakers' votes come from
    edited      TEXT NOT NULL DEFAULT '[]'  -- the columns that imports leave alone, as JSON
);

-- The `own_` columns are what the corpus says. `name`, `party` and `seat` are derived
-- from them, the rosters and the edits of people.
CREATE TABLE speakers (
    debate_id INTEGER NOT NULL REFERENCES debates,
    speaker   TEXT NOT NULL,
    name      TEXT,  -- to show, where it is not `speaker`
    vote      TEXT CHECK (vote IN ('support', 'oppose')),
    party     TEXT,
    seat      TEXT,
    own_name  TEXT,
    own_party TEXT,
    own_seat  TEXT,
    own_id    TEXT,
    PRIMARY KEY (debate_id, speaker)
) WITHOUT ROWID;

CREATE TABLE speeches (
    document_id INTEGER PRIMARY KEY REFERENCES documents,
    debate_id   INTEGER NOT NULL REFERENCES debates,
    position    INTEGER NOT NULL,
    speaker     TEXT NOT NULL,
    stage       INTEGER NOT NULL CHECK (stage BETWEEN 1 AND 3),
    classified_length INTEGER,  -- how many tokens the last stage keeps; NULL for all
    tokens      TEXT NOT NULL,  -- joined by spaces
    UNIQUE (debate_id, position)
);

-- Graphs and corrections point at a mention by its position, so none is ever removed.
CREATE TABLE mentions (
    document_id INTEGER NOT NULL REFERENCES speeches,
    position    INTEGER NOT NULL,  -- from 0
    speaker     TEXT NOT NULL,     -- empty once no speaker holds the seat that it names
    start       INTEGER NOT NULL,
    end         INTEGER NOT NULL,
    token       INTEGER,
    is_by_seat  INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (document_id, position)
) WITHOUT ROWID;

-- The recorded votes that a debate can be scored against.
CREATE TABLE divisions (
    id        INTEGER PRIMARY KEY,
    debate_id INTEGER NOT NULL REFERENCES debates ON DELETE CASCADE,
    name      TEXT NOT NULL,
    motion    TEXT NOT NULL,
    mover     TEXT NOT NULL,
    ayes      INTEGER NOT NULL,
    noes      INTEGER NOT NULL,
    votes     TEXT NOT NULL,  -- of this debate's speakers, as JSON
    UNIQUE (debate_id, name)
);

-- Rosters are only ever added. Where two describe one person, the later counts.
CREATE TABLE rosters (
    id   INTEGER PRIMARY KEY,
    name TEXT NOT NULL
);

CREATE TABLE roster_entries (
    roster_id INTEGER NOT NULL REFERENCES rosters ON DELETE CASCADE,
    position  INTEGER NOT NULL,
    name      TEXT NOT NULL,
    seat      TEXT NOT NULL,
    party     TEXT NOT NULL,
    ids       TEXT NOT NULL,  -- as JSON
    PRIMARY KEY (roster_id, position)
) WITHOUT ROWID;

-- An edit names one of a person's rows in `speakers`, and holds for all of them. The latest
-- counts. NULL leaves a detail as it was, and an empty one returns it to what was imported.
CREATE TABLE person_edits (
    id        INTEGER PRIMARY KEY,
    debate_id INTEGER NOT NULL REFERENCES debates,
    speaker   TEXT NOT NULL,
    name      TEXT,
    seat      TEXT,
    party     TEXT
);

-- The setting `debate_changes` counts the changes that make a stance run stale.
CREATE TRIGGER answer_changed AFTER UPDATE OF vote, party ON speakers
WHEN new.vote IS NOT old.vote OR new.party IS NOT old.party BEGIN
    INSERT INTO settings (name, value) VALUES ('debate_changes', 1)
    ON CONFLICT DO UPDATE SET value = value + 1;
END;
CREATE TRIGGER mover_changed AFTER UPDATE OF mover, mover_party ON debates
WHEN new.mover != old.mover OR new.mover_party != old.mover_party BEGIN
    INSERT INTO settings (name, value) VALUES ('debate_changes', 1)
    ON CONFLICT DO UPDATE SET value = value + 1;
END;
CREATE TRIGGER seat_mention_added AFTER INSERT ON mentions
WHEN new.is_by_seat BEGIN
    INSERT INTO settings (name, value) VALUES ('debate_changes', 1)
    ON CONFLICT DO UPDATE SET value = value + 1;
END;
CREATE TRIGGER seat_mention_changed AFTER UPDATE OF speaker ON mentions
WHEN new.speaker != old.speaker BEGIN
    INSERT INTO settings (name, value) VALUES ('debate_changes', 1)
    ON CONFLICT DO UPDATE SET value = value + 1;
END;
