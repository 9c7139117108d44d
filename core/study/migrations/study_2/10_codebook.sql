-- Format 1 knew only the seven labels, which become its codebook.

CREATE TABLE labels (
    position   INTEGER PRIMARY KEY,
    label      TEXT NOT NULL UNIQUE,
    name       TEXT NOT NULL,
    short_name TEXT NOT NULL,
    key        TEXT NOT NULL UNIQUE,
    definition TEXT NOT NULL,
    examples   TEXT NOT NULL,
    group_name TEXT NOT NULL,
    means      TEXT
);
CREATE TABLE former_labels (
    former    TEXT PRIMARY KEY,
    fate      TEXT NOT NULL CHECK (fate IN ('renamed', 'merged')),
    successor TEXT NOT NULL,
    label     TEXT NOT NULL
);
CREATE TABLE former_spellings (
    spelling TEXT PRIMARY KEY,
    label    TEXT NOT NULL
);

INSERT INTO labels (label, name, short_name, key, definition, examples, group_name, means) VALUES
    ('fact', 'Fact', '', '1',
     'says something that could be checked, true or not',
     '["The council voted 7 to 2 on Monday."]', '', 'fact'),
    ('positive', 'Positive opinion', 'Positive', '2',
     'praises, welcomes or recommends',
     '["The new clinic is a bargain for taxpayers."]', 'opinion', 'positive'),
    ('negative', 'Negative opinion', 'Negative', '3',
     'blames, warns or objects',
     '["The plan would be a costly mistake."]', 'opinion', 'negative'),
    ('neutral', 'Neutral opinion', 'Neutral', '4',
     'interprets or speculates, neither for nor against',
     '["The vote probably says more about age than party."]', 'opinion', 'neutral'),
    ('mixed', 'Both positive and negative opinions', 'Both', '5',
     'praises and blames',
     '["It is a bold idea, badly carried out."]', 'opinion', 'mixed'),
    ('undetermined', 'Opinion, orientation unclear', 'Unclear', '6',
     'takes a side, but you can''t tell which',
     '["Well, that is one way to run a city."]', 'opinion', 'undetermined'),
    ('uncertain', 'Uncertain', '', '7',
     'leaves you unable to tell fact from opinion',
     '["That changed everything at the port."]', '', 'uncertain');
