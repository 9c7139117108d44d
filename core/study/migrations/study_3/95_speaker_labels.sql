-- Researchers label speakers, and a speaker whom nothing decides has no side.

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

ALTER TABLE graphs ADD COLUMN teacher TEXT NOT NULL DEFAULT 'votes';
ALTER TABLE graphs ADD COLUMN learned_from TEXT NOT NULL DEFAULT '';

-- A corpus with fewer than ten debates with votes used to learn from all the others unasked.
CREATE TEMP TABLE voted AS
SELECT corpus, count(*) AS debates FROM debates
WHERE id IN (SELECT debate_id FROM speakers WHERE vote NOT NULL) GROUP BY corpus;
UPDATE graphs SET learned_from = coalesce((
    SELECT group_concat(other.corpus, ' and ') FROM debates own, voted other
    WHERE own.id = graphs.debate_id AND other.corpus != own.corpus
      AND own.corpus NOT IN (SELECT corpus FROM voted WHERE debates > 10)
), '');
DROP TABLE voted;

CREATE TEMP TABLE old AS SELECT * FROM graph_nodes ORDER BY rowid;
DROP TABLE graph_nodes;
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
INSERT INTO graph_nodes SELECT * FROM old ORDER BY rowid;
DROP TABLE old;
