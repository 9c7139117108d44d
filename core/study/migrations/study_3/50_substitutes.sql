ALTER TABLE draws RENAME COLUMN replacement_of TO substitute_for;
