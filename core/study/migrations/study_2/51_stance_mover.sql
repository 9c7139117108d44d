ALTER TABLE graphs ADD COLUMN mover TEXT;
ALTER TABLE graphs ADD COLUMN has_true_parties INTEGER NOT NULL DEFAULT 0;

UPDATE graphs SET has_true_parties = 1
WHERE run_id IN (SELECT id FROM runs WHERE json_extract(settings, '$.true_party'));
