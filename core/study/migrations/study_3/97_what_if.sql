-- Debates can be swapped, strengths can be checked, and corrected references train the models.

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

-- The sliders used to show every debate's accuracy, so whoever set a strength has seen them all.
INSERT INTO opened_debates
SELECT key FROM debates WHERE EXISTS (SELECT 1 FROM scenario_tunings WHERE saw_votes)
UNION SELECT debate FROM scenario_pins
UNION SELECT debate FROM scenario_links
UNION SELECT debate FROM reference_corrections
UNION SELECT debate FROM party_corrections;

-- No run has learned from a correction yet.
UPDATE runs SET inputs = json_set(inputs, '$."corrected references"', '[null]')
WHERE model_id IN (SELECT id FROM models WHERE task = 'stance');
