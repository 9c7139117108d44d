"""Corrections, notes and tags: what a reviewer enters with a prediction in view."""

from core.records.labels import Label
from core.records.review import MarkedSentence
from core.study.file import Study


def marked_sentences(study: Study, document_id: int) -> list[MarkedSentence]:
    rows = study.rows(
        """
        SELECT s.id, s.start, s.end, s.text, p.label AS predicted, c.label AS corrected,
               s.text IN withheld_texts AS is_awaited
        FROM sentences s
        LEFT JOIN predictions p ON p.sentence_id = s.id
        LEFT JOIN current_corrections c ON c.sentence_id = s.id
        WHERE s.document_id = ? ORDER BY s.position
        """,
        [document_id],
    )
    return [
        MarkedSentence(
            *row[:4],
            predicted=None if row["is_awaited"] else row["predicted"] and Label(row["predicted"]),
            corrected=None if row["is_awaited"] else row["corrected"] and Label(row["corrected"]),
            is_awaited=bool(row["is_awaited"]),
        )
        for row in rows
    ]
