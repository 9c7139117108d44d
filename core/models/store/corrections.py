"""Corrections, notes and tags: what a reviewer enters with a prediction in view."""

import json
from collections.abc import Iterable

from core.coding.store.rounds import withheld_among
from core.study.database import now
from core.study.file import Study


def add_correction(
    study: Study,
    sentence_id: int,
    label: str | None,
    predicted: str | None = None,
    teaches: bool = True,
) -> None:
    """Store a correction with the prediction that was in view. None withdraws the correction."""
    study.execute(
        """INSERT INTO corrections (sentence_id, label, predicted, made_at, teaches, question_id)
           VALUES (?, ?, ?, ?, ?, ?)""",
        [sentence_id, label, predicted, now(), teaches, study.question_id],
    )


def taught_labels(study: Study) -> dict[int, str]:
    """The corrections of sentences that are in no standard, in the order of their first label."""
    rows = study.rows(
        """SELECT sentence_id, label FROM current_corrections c
           WHERE question_id = ?1 AND sentence_id NOT IN (
               SELECT sentence_id FROM current_judgments WHERE question_id = ?1 AND NOT is_practice)
           ORDER BY (SELECT min(id) FROM corrections
                     WHERE sentence_id = c.sentence_id AND question_id = ?1)""",
        [study.question_id],
    )
    return dict(rows)


def labelled_texts(study: Study, also: Iterable[int] = ()) -> list[str]:
    """The texts of these, and of all that have an answer or a flag, or await a judgment."""
    return study.column(
        """SELECT text FROM sentences WHERE id IN (
               SELECT sentence_id FROM judgments WHERE question_id = ?1 OR is_flagged
               UNION SELECT sentence_id FROM current_corrections WHERE question_id = ?1
               UNION SELECT sentence_id FROM awaited_sentences
               UNION SELECT value FROM json_each(?2))""",
        [study.question_id, json.dumps(list(also))],
    )


def set_note(study: Study, sentence_id: int, note: str) -> None:
    if note:
        study.execute(
            "INSERT OR REPLACE INTO notes (sentence_id, note) VALUES (?, ?)", [sentence_id, note]
        )
    else:
        study.execute("DELETE FROM notes WHERE sentence_id = ?", [sentence_id])


def set_tags(study: Study, sentence_id: int, tags: Iterable[str]) -> None:
    with study.transaction():
        study.execute("DELETE FROM tags WHERE sentence_id = ?", [sentence_id])
        study.execute_many(
            "INSERT INTO tags (sentence_id, tag) VALUES (?, ?)",
            ((sentence_id, tag) for tag in tags),
        )


def tag_counts(study: Study) -> dict[str, int]:
    """The commonest first."""
    withheld = withheld_among(study, study.column("SELECT DISTINCT sentence_id FROM tags"))
    rows = study.rows(
        """
        SELECT tag, count(*) FROM tags JOIN sentences s ON s.id = sentence_id
        WHERE s.text NOT IN (SELECT value FROM json_each(?))
        GROUP BY tag ORDER BY count(*) DESC, tag
        """,
        [json.dumps(withheld)],
    )
    return dict(rows)


def remarked_sentences(study: Study) -> list[int]:
    """The ids of the sentences that have a correction, a note or a tag."""
    return study.column(
        """
        SELECT sentence_id FROM current_corrections WHERE question_id = ?
        UNION SELECT sentence_id FROM notes
        UNION SELECT sentence_id FROM tags
        ORDER BY sentence_id
        """,
        [study.question_id],
    )


def sentences_with_topics(study: Study, ids: Iterable[int]) -> list[tuple[int, int, str, str]]:
    """Each one's id, document, text, and the topic that it was drawn for, if any."""
    return study.rows(
        """SELECT s.id, s.document_id, s.text, coalesce(d.topic, '')
           FROM sentences s LEFT JOIN draws d ON d.sentence_id = s.id
           WHERE s.id IN (SELECT value FROM json_each(?)) ORDER BY s.id""",
        [json.dumps(list(ids))],
    )


def predictions_corrected(study: Study) -> dict[int, str]:
    """What was on view when each sentence was corrected, under the label's name at that time."""
    sql = """SELECT sentence_id, predicted FROM current_corrections
             WHERE question_id = ? AND predicted NOT NULL"""
    return dict(study.rows(sql, [study.question_id]))


def corrected_labels(study: Study) -> dict[int, str]:
    sql = "SELECT sentence_id, label FROM current_corrections WHERE question_id = ?"
    return dict(study.rows(sql, [study.question_id]))
