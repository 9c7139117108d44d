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
    mover        TEXT,  -- who, their party if it was given, and the learned log-odds, as JSON
    has_true_parties INTEGER NOT NULL DEFAULT 0,  -- 0 where the nodes' parties are predicted
    UNIQUE (run_id, debate_id)
);

CREATE TABLE graph_nodes (
    graph_id       INTEGER NOT NULL REFERENCES graphs ON DELETE CASCADE,
    speaker        TEXT NOT NULL,
    predicted      TEXT NOT NULL CHECK (predicted IN ('support', 'oppose')),  -- by the cut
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
SELECT debate_id, debate, speaker, predicted, model, is_validated
FROM current_graphs JOIN graph_nodes ON graph_id = current_graphs.id
WHERE is_main;
