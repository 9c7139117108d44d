CREATE TABLE prediction_tallies (
    run_id         INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    first_sentence INTEGER NOT NULL,
    document_id    INTEGER NOT NULL,
    tally          TEXT NOT NULL,
    PRIMARY KEY (run_id, first_sentence)
) WITHOUT ROWID;

CREATE TABLE reported_shares (
    id      INTEGER PRIMARY KEY,
    slice   TEXT NOT NULL,
    label   TEXT NOT NULL,
    grouped TEXT NOT NULL,
    model   TEXT NOT NULL,
    UNIQUE (slice, label, grouped, model)
);

INSERT INTO prediction_tallies (run_id, first_sentence, document_id, tally)
SELECT run_id, first_sentence, document_id, printf(
    '%d,%d,%d,%d,%d,%d,%d,%d',
    fact, positive, negative, neutral, 1000 * fact, 1000 * positive, 1000 * negative, 1000 * neutral
)
FROM (
    SELECT run_id, min(sentence_id) AS first_sentence, document_id,
           sum(label = 'fact') AS fact, sum(label = 'positive') AS positive,
           sum(label = 'negative') AS negative, sum(label = 'neutral') AS neutral
    FROM sentence_predictions CROSS JOIN sentences ON sentences.id = sentence_id
    WHERE run_id IN (SELECT id FROM runs WHERE purpose = 'prediction')
    GROUP BY run_id, document_id
);
