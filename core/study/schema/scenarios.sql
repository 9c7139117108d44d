-- What a user changed in the debates' graphs. No run of the models touches these tables,
-- and no evaluation, agreement figure or standard reads them.

CREATE TABLE scenarios (
    name       TEXT PRIMARY KEY,
    is_current INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;

-- Each model has its own units, so a scenario keeps strengths for each.
CREATE TABLE scenario_tunings (
    scenario  TEXT NOT NULL REFERENCES scenarios ON DELETE CASCADE,
    model     TEXT NOT NULL,
    alphas    TEXT NOT NULL,  -- by kind of link, as JSON; a missing kind is as trained
    theta     REAL,           -- NULL is as trained
    kinds_off TEXT NOT NULL,  -- a JSON list
    saw_votes INTEGER NOT NULL,
    PRIMARY KEY (scenario, model)
) WITHOUT ROWID;

CREATE TABLE scenario_links (
    scenario TEXT NOT NULL REFERENCES scenarios ON DELETE CASCADE,
    model    TEXT NOT NULL,
    debate   TEXT NOT NULL,
    kind     TEXT NOT NULL,
    one      TEXT NOT NULL,
    other    TEXT NOT NULL,
    strength REAL NOT NULL CHECK (strength >= 0),
    PRIMARY KEY (scenario, model, debate, kind, one, other)
) WITHOUT ROWID;

CREATE TABLE scenario_pins (
    scenario TEXT NOT NULL REFERENCES scenarios ON DELETE CASCADE,
    debate   TEXT NOT NULL,
    speaker  TEXT NOT NULL,
    side     TEXT NOT NULL CHECK (side IN ('support', 'oppose')),
    PRIMARY KEY (scenario, debate, speaker)
) WITHOUT ROWID;

CREATE TABLE reference_corrections (
    debate  TEXT NOT NULL,
    speech  TEXT NOT NULL,     -- its document's key
    mention INTEGER NOT NULL,  -- from 0
    source  TEXT NOT NULL,
    target  TEXT NOT NULL,
    reading TEXT CHECK (reading IN ('agrees', 'disagrees', 'no reference')),
    PRIMARY KEY (debate, speech, mention)
) WITHOUT ROWID;

CREATE TABLE party_corrections (
    debate  TEXT NOT NULL,
    speaker TEXT NOT NULL,
    party   TEXT NOT NULL,
    PRIMARY KEY (debate, speaker)
) WITHOUT ROWID;
