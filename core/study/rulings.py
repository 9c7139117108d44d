"""Rulings, which are only ever added."""

import json
from collections.abc import Collection

from core.records.rulings import Ruling
from core.study.database import now
from core.study.file import Study


def current_rulings(study: Study) -> dict[int, Ruling]:
    return {
        row["sentence_id"]: Ruling(row["label"], bool(row["needs_another_look"]), row["reason"])
        for row in study.rows("SELECT * FROM current_rulings")
    }


def add_ruling(study: Study, sentence_id: int, ruling: Ruling | None) -> None:
    """Store a ruling, or withdraw it with None.

    An undo may bring back a ruling that needs another look. It is stored as older than every
    judgment, so that it still does.
    """
    last_judgment = study.value("SELECT id FROM last_judgment")
    study.execute(
        """INSERT INTO rulings (sentence_id, label, reason, last_judgment, made_at)
           VALUES (?, ?, ?, ?, ?)""",
        [
            sentence_id,
            ruling and ruling.label,
            ruling.reason if ruling else "",
            0 if ruling and ruling.needs_another_look else last_judgment,
            now(),
        ],
    )


def is_open_to_ruling(study: Study, sentence_id: int) -> bool:
    """Whether it has a judgment that counts, and awaits no other."""
    return bool(
        study.value(
            """SELECT count(*) AND :id NOT IN (SELECT sentence_id FROM awaited_sentences)
               FROM current_judgments WHERE sentence_id = :id""",
            {"id": sentence_id},
        )
    )


def count_unsettled(study: Study) -> int:
    """How many sentences need a ruling at the fine level, and can be given one now."""
    return int(
        study.value(
            """WITH ruled AS MATERIALIZED (SELECT * FROM current_rulings),
                    classes AS MATERIALIZED (SELECT * FROM label_classes)
               SELECT count(*) FROM (
                   SELECT sentence_id, max(count(DISTINCT fine), count(DISTINCT coarse)) AS labels
                   FROM current_judgments JOIN classes USING (label)
                   WHERE NOT is_practice GROUP BY sentence_id
               ) LEFT JOIN ruled USING (sentence_id)
               WHERE coalesce(needs_another_look, labels > 1)
                 AND sentence_id NOT IN (SELECT sentence_id FROM awaited_sentences)"""
        )
    )


def contexts_shown(study: Study, sentence_ids: Collection[int]) -> dict[int, tuple[str, str]]:
    """The sentence before and the one after, for those whose round showed them to evaluators."""
    rows = study.rows(
        """SELECT s.id, coalesce(earlier.text, ''), coalesce(later.text, '')
           FROM draws d
           JOIN rounds r ON r.id = d.round_id AND json_extract(r.protocol, '$.shows_context')
           CROSS JOIN sentences s ON s.id = d.sentence_id
           LEFT JOIN sentences earlier
                ON earlier.document_id = s.document_id AND earlier.position = s.position - 1
           LEFT JOIN sentences later
                ON later.document_id = s.document_id AND later.position = s.position + 1
           WHERE d.sentence_id IN (SELECT value FROM json_each(?))""",
        [json.dumps(list(sentence_ids))],
    )
    return {id: (before, after) for id, before, after in rows}
