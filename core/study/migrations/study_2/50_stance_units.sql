ALTER TABLE graphs ADD COLUMN units TEXT NOT NULL DEFAULT 'log-odds';
ALTER TABLE graphs ADD COLUMN scale REAL NOT NULL DEFAULT 1;

UPDATE graphs SET units = 'speeches'
WHERE run_id IN (SELECT runs.id FROM runs JOIN models ON models.id = model_id WHERE name = 'paper');
