"""Give each run and evaluation a mark for each thing that it read, in place of one for them all.

One that was current gets today's marks, unless the articles have had other types, splits or
languages since, which format 2 failed to notice. One that was stale gets marks that match nothing.
"""

import json
from typing import Any

import sqlite_utils

_OF_SENTENCES = ("text", "articles", "labels")
_OWN_MODELS = {
    "sentences": ("own sentence models", "sentences"),
    "polarity": ("own sentence models", "sentences"),
    "documents": ("own article models", "documents"),
    "stance": ("own speaker models", "stance"),
}
_READS = {"words": ("text",), "stance": ("debates",)}

_MARKS = {
    "text": "(SELECT max(id) FROM documents), NULL",
    "articles": "(SELECT max(id) FROM documents WHERE kind = 'article'), NULL",
    "labels": """(SELECT max(id) FROM judgments), (SELECT max(id) FROM rulings),
        (SELECT max(id) FROM corrections WHERE teaches),
        (SELECT group_concat(id) FROM history WHERE kind = 'merge' AND undone_at NOT NULL),
        (SELECT group_concat(sentence_id) FROM draws WHERE is_dropped),
        (SELECT group_concat(evaluator_id) FROM exclusions),
        (SELECT value FROM settings WHERE name = 'codebook_revision')""",
    "debates": """(SELECT max(document_id) FROM speeches),
        (SELECT value FROM settings WHERE name = 'debate_changes'),
        (SELECT value FROM settings WHERE name = 'bill_words')""",
}

_OLD_OPINION_MARK = """SELECT (SELECT max(id) FROM documents), (SELECT max(id) FROM judgments),
    (SELECT max(id) FROM rulings), (SELECT max(id) FROM corrections WHERE teaches),
    (SELECT total(sentence_id) FROM draws WHERE is_dropped)"""
_OLD_STANCE_MARK = """SELECT (SELECT max(document_id) FROM speeches), count(vote), count(party),
    (SELECT group_concat(value) FROM settings WHERE name IN ('bill_words', 'debate_changes'))
    FROM speakers"""
_LAST_REDESCRIBED = """
    SELECT coalesce(max(made_at), '') FROM changed_rows JOIN history ON id = history_id
    WHERE table_name IN ('documents', 'document_traits') AND before NOT NULL
      AND json_extract(before, '$.type', '$.split', '$.language')
          IS NOT json_extract(after, '$.type', '$.split', '$.language')"""


def upgrade(database: sqlite_utils.Database) -> None:
    def column(sql: str, *values: object) -> list[Any]:
        return [row[0] for row in database.execute(sql, values)]

    marks = {name: column(f"SELECT json_array({sql})")[0] for name, sql in _MARKS.items()}
    [redescribed] = column(_LAST_REDESCRIBED)

    def carried_over(task: str, reads: dict[str, str], was_current: bool, since: str) -> str:
        is_current = was_current and (task == "stance" or since >= redescribed)
        return json.dumps(reads if is_current else dict.fromkeys(reads, ""))

    def read_by(task: str) -> dict[str, str]:
        return {name: marks[name] for name in _READS.get(task, _OF_SENTENCES)}

    for id, task, saw_labels, old, started_at in database.execute(
        """SELECT runs.id, task, saw_labels, inputs, started_at
           FROM runs JOIN models ON models.id = model_id"""
    ).fetchall():
        now = _old_mark(database, task)
        reads = {} if saw_labels and task != "stance" else read_by(task)
        # The lexicon, which is slow to learn again, never read any labels.
        was_current = _of_text(old) == _of_text(now) if task == "words" else old == now
        inputs = carried_over(task, reads, was_current, started_at)
        database.execute("UPDATE runs SET inputs = ? WHERE id = ?", [inputs, id])

    for task, old, made_at in database.execute(
        "SELECT task, inputs, made_at FROM evaluations"
    ).fetchall():
        name, of_task = _OWN_MODELS.get(task, ("", ""))
        own = column(
            """SELECT CAST(runs.id AS TEXT) FROM runs JOIN models ON models.id = model_id
               WHERE is_current AND saw_labels NOT NULL AND task = ? ORDER BY runs.id""",
            of_task,
        )
        reads = read_by(task) | ({name: json.dumps([",".join(own) or None])} if name else {})
        was_current = old == " ".join([_old_mark(database, task), *own])
        inputs = carried_over(task, reads, was_current, made_at)
        database.execute("UPDATE evaluations SET inputs = ? WHERE task = ?", [inputs, task])


def _old_mark(database: sqlite_utils.Database, task: str) -> str:
    undone = database.execute(
        "SELECT kind || id FROM history WHERE undone_at NOT NULL AND (kind = 'import' OR ?)",
        [task != "stance"],
    )
    entries = [entry for (entry,) in undone]
    if task == "stance":
        return json.dumps([*database.execute(_OLD_STANCE_MARK).fetchone(), *entries])
    revised = database.execute("SELECT value FROM settings WHERE name = 'codebook_revision'")
    revisions = [int(value) for (value,) in revised]
    excluded = [id for (id,) in database.execute("SELECT evaluator_id FROM exclusions ORDER BY 1")]
    newer = filter(None, [*revisions, excluded])
    return json.dumps([*database.execute(_OLD_OPINION_MARK).fetchone(), *newer, *entries])


def _of_text(old_mark: str) -> list[object]:
    last_document, *rest = json.loads(old_mark) or [None]
    return [last_document, *(it for it in rest if isinstance(it, str))]
