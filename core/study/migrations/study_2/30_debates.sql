-- Debates get details and divisions, and speakers become people.

ALTER TABLE debates ADD COLUMN is_title_guessed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE debates ADD COLUMN date TEXT NOT NULL DEFAULT '';
ALTER TABLE debates ADD COLUMN motion TEXT NOT NULL DEFAULT '';
ALTER TABLE debates ADD COLUMN mover TEXT NOT NULL DEFAULT '';
ALTER TABLE debates ADD COLUMN mover_party TEXT NOT NULL DEFAULT '';
ALTER TABLE debates ADD COLUMN division TEXT NOT NULL DEFAULT '';
ALTER TABLE debates ADD COLUMN edited TEXT NOT NULL DEFAULT '[]';

ALTER TABLE speakers ADD COLUMN seat TEXT;
ALTER TABLE speakers ADD COLUMN own_name TEXT;
ALTER TABLE speakers ADD COLUMN own_party TEXT;
ALTER TABLE speakers ADD COLUMN own_seat TEXT;
ALTER TABLE speakers ADD COLUMN own_id TEXT;
UPDATE speakers SET own_name = name, own_party = party;
UPDATE speakers SET own_id = 'govtrack:' || speaker
WHERE debate_id IN (SELECT id FROM debates WHERE corpus = 'ConVote');

ALTER TABLE mentions ADD COLUMN is_by_seat INTEGER NOT NULL DEFAULT 0;

CREATE TABLE divisions (
    id        INTEGER PRIMARY KEY,
    debate_id INTEGER NOT NULL REFERENCES debates ON DELETE CASCADE,
    name      TEXT NOT NULL,
    motion    TEXT NOT NULL,
    mover     TEXT NOT NULL,
    ayes      INTEGER NOT NULL,
    noes      INTEGER NOT NULL,
    votes     TEXT NOT NULL,
    UNIQUE (debate_id, name)
);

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
    ids       TEXT NOT NULL,
    PRIMARY KEY (roster_id, position)
) WITHOUT ROWID;


CREATE TABLE person_edits (
    id        INTEGER PRIMARY KEY,
    debate_id INTEGER NOT NULL REFERENCES debates,
    speaker   TEXT NOT NULL,
    name      TEXT,
    seat      TEXT,
    party     TEXT
);
