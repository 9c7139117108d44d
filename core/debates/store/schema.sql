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

-- The researcher's own labels. A speaker's latest counts, and NULL withdraws the one before.
CREATE TABLE speaker_labels (
    id          INTEGER PRIMARY KEY,
    debate_id   INTEGER NOT NULL REFERENCES debates,
    speaker     TEXT NOT NULL,
    stance      TEXT CHECK (stance IN ('support', 'oppose', 'unclear')),
    is_held_out INTEGER NOT NULL,
    motion      TEXT NOT NULL,  -- as it was worded when the label was given
    history_id  INTEGER REFERENCES history,  -- the import that brought it, if any
    made_at     TEXT NOT NULL
);

CREATE VIEW standing_speaker_labels AS
SELECT debate_id, key AS debate, speaker, stance, is_held_out, history_id,
       l.motion != debates.motion AS is_reworded
FROM speaker_labels l JOIN debates ON debates.id = debate_id
WHERE stance NOT NULL AND l.id IN (SELECT max(id) FROM speaker_labels GROUP BY debate_id, speaker);

-- A label that is held out only ever scores.
CREATE VIEW teaching_labels AS
SELECT debate_id, debate, speaker, stance AS side FROM standing_speaker_labels
WHERE NOT is_held_out AND stance != 'unclear';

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
CREATE TRIGGER movers_name_changed AFTER UPDATE OF name ON speakers  -- it leads to their party
WHEN new.name IS NOT old.name
 AND EXISTS (SELECT 1 FROM debates WHERE mover IN (new.name, old.name) AND id != new.debate_id)
BEGIN
    INSERT INTO settings (name, value) VALUES ('debate_changes', 1)
    ON CONFLICT DO UPDATE SET value = value + 1;
END;
CREATE TRIGGER question_stated AFTER UPDATE OF motion ON debates
WHEN (new.motion = '') != (old.motion = '') BEGIN
    INSERT INTO settings (name, value) VALUES ('debate_changes', 1)
    ON CONFLICT DO UPDATE SET value = value + 1;
END;
CREATE TRIGGER speaker_labelled AFTER INSERT ON speaker_labels WHEN NOT new.is_held_out BEGIN
    INSERT INTO settings (name, value) VALUES ('debate_changes', 1)
    ON CONFLICT DO UPDATE SET value = value + 1;
END;
CREATE TRIGGER speaker_unlabelled AFTER DELETE ON speaker_labels WHEN NOT old.is_held_out BEGIN
    INSERT INTO settings (name, value) VALUES ('debate_changes', 1)
    ON CONFLICT DO UPDATE SET value = value + 1;
END;
CREATE TRIGGER debate_removed AFTER DELETE ON debates BEGIN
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

-- What a stance model made of each debate: enough to solve its cut again without training.

CREATE TABLE graphs (
    id           INTEGER PRIMARY KEY,
    run_id       INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    debate_id    INTEGER NOT NULL REFERENCES debates,
    mu           REAL NOT NULL,
    theta        REAL NOT NULL,     -- in units of mu
    alphas       TEXT NOT NULL,     -- by kind of link, as JSON
    is_validated INTEGER NOT NULL,  -- 0 where the debate's corpus has no votes
    units        TEXT NOT NULL DEFAULT 'log-odds',  -- or speeches
    scale        REAL NOT NULL DEFAULT 1,           -- the size of the model's usual pull
    mover        TEXT,  -- a `Mover`, as JSON
    has_true_parties INTEGER NOT NULL DEFAULT 0,  -- 0 where the nodes' parties are predicted
    teacher      TEXT NOT NULL DEFAULT 'votes',  -- a `Teacher`
    learned_from TEXT NOT NULL DEFAULT '',       -- another corpus whose votes taught it
    UNIQUE (run_id, debate_id)
);

CREATE TABLE graph_nodes (
    graph_id       INTEGER NOT NULL REFERENCES graphs ON DELETE CASCADE,
    speaker        TEXT NOT NULL,
    predicted      TEXT CHECK (predicted IN ('support', 'oppose')),  -- by the cut, if it can tell
    speeches       INTEGER NOT NULL,
    for_support    REAL NOT NULL,
    for_opposition REAL NOT NULL,
    party          TEXT,
    party_weight   REAL NOT NULL,
    cues           TEXT NOT NULL,  -- pairs of words and weight, as JSON
    UNIQUE (graph_id, speaker)
);

CREATE TABLE graph_references (
    graph_id INTEGER NOT NULL REFERENCES graphs ON DELETE CASCADE,
    speech   TEXT NOT NULL,  -- the document's key
    mention  INTEGER NOT NULL,
    source   TEXT NOT NULL,
    target   TEXT NOT NULL,
    score    REAL NOT NULL,
    weight   REAL NOT NULL,
    cues     TEXT NOT NULL
);
CREATE INDEX references_by_graph ON graph_references (graph_id);

CREATE TABLE graph_similarities (
    graph_id INTEGER NOT NULL REFERENCES graphs ON DELETE CASCADE,
    one      TEXT NOT NULL,
    other    TEXT NOT NULL,
    weight   REAL NOT NULL,
    terms    TEXT NOT NULL  -- as JSON
);
CREATE INDEX similarities_by_graph ON graph_similarities (graph_id);

CREATE VIEW current_graphs AS
SELECT graphs.*, runs.model, runs.is_main, debates.key AS debate
FROM graphs
JOIN current_runs runs ON runs.id = graphs.run_id
JOIN debates ON debates.id = graphs.debate_id;

-- The main model's labels. An imported model's own score is for_support - for_opposition.
CREATE VIEW stance_predictions AS
SELECT debate_id, debate, speaker, predicted, model, is_validated,
       nullif(learned_from, '') AS learned_from
FROM current_graphs JOIN graph_nodes ON graph_id = current_graphs.id
WHERE is_main AND predicted NOT NULL;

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

CREATE TABLE swaps (
    debate TEXT NOT NULL,
    model  TEXT NOT NULL,
    PRIMARY KEY (debate, model)
) WITHOUT ROWID;

-- The debates that a check of strengths can't use. No undo makes the user forget one.
CREATE TABLE opened_debates (
    debate TEXT PRIMARY KEY
) WITHOUT ROWID;

CREATE TABLE strength_checks (
    id         INTEGER PRIMARY KEY,
    model      TEXT NOT NULL,
    strengths  TEXT NOT NULL,  -- by parameter, as JSON; 0 for a kind of link that is off
    debates    TEXT NOT NULL,  -- a JSON list
    difference REAL NOT NULL,  -- in accuracy, from the trained strengths
    UNIQUE (model, strengths, debates)
);

-- For pandas and R. The manual documents this view, so its columns only ever grow.
CREATE VIEW speaker_predictions AS
SELECT g.model, g.debate, n.speaker, coalesce(s.name, n.speaker) AS name, s.party, s.vote,
       n.party AS predicted_party, n.predicted,
       (g.debate, g.model) IN (SELECT debate, model FROM swaps) AS is_swapped,
       l.stance AS labelled, nullif(g.learned_from, '') AS learned_from
FROM current_graphs g
JOIN graph_nodes n ON n.graph_id = g.id
JOIN speakers s ON s.debate_id = g.debate_id AND s.speaker = n.speaker
LEFT JOIN standing_speaker_labels l ON l.debate_id = g.debate_id AND l.speaker = n.speaker;
