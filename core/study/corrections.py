"""Corrections, notes and tags: what a reviewer enters with a prediction in view."""

from collections.abc import Iterable

from core.records.labels import Label
from core.study.database import now
from core.study.file import Study


def add_correction(study: Study, sentence_id: int, label: Label | None) -> None:
    """None withdraws the correction. The prediction that was in view is kept beside it."""
    study.execute(
        """
        INSERT INTO corrections (sentence_id, label, predicted, made_at)
        VALUES (:id, :label, (SELECT label FROM predictions WHERE sentence_id = :id), :now)
        """,
        {"id": sentence_id, "label": label, "now": now()},
    )


def count_corrections(study: Study) -> int:
    return int(study.value("SELECT count(*) FROM current_corrections"))


def set_note(study: Study, sentence_id: int, note: str) -> None:
    if note:
        study.execute("INSERT OR REPLACE INTO notes VALUES (?, ?)", [sentence_id, note])
    else:
        study.execute("DELETE FROM notes WHERE sentence_id = ?", [sentence_id])


def set_tags(study: Study, sentence_id: int, tags: Iterable[str]) -> None:
    with study.transaction():
        study.execute("DELETE FROM tags WHERE sentence_id = ?", [sentence_id])
        study.execute_many("INSERT INTO tags VALUES (?, ?)", ((sentence_id, tag) for tag in tags))


def tag_counts(study: Study) -> dict[str, int]:
    """The commonest first."""
    rows = study.rows(
        """
        SELECT tag, count(*) FROM tags JOIN sentences s ON s.id = sentence_id
        WHERE s.text NOT IN withheld_texts
        GROUP BY tag ORDER BY count(*) DESC, tag
        """
    )
    return dict(rows)


def remarked_sentences(study: Study) -> list[int]:
    """Those with a correction, a note or a tag."""
    return study.column(
        """
        SELECT sentence_id FROM current_corrections
        UNION SELECT sentence_id FROM notes
        UNION SELECT sentence_id FROM tags
        ORDER BY sentence_id
        """
    )
