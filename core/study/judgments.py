"""What evaluators have said. Rows are only ever added, and the latest counts."""

from core.records.answers import Answer
from core.records.judgments import Judgment
from core.records.labels import Label
from core.study.answer_rows import answer_from, answer_values, time_after
from core.study.database import now
from core.study.file import Study


def current_judgments(study: Study, round: int | None = None) -> list[Judgment]:
    """One round's, or else all but those of practice rounds; by sentence, then by rank."""
    rows = study.rows(
        """SELECT * FROM current_judgments
           WHERE round_id = :round OR (:round IS NULL AND NOT is_practice)
           ORDER BY sentence_id, rank""",
        {"round": round},
    )
    return [
        Judgment(
            sentence_id=row["sentence_id"],
            document_id=row["document_id"],
            evaluator=row["evaluator"],
            rank=row["rank"],
            label=Label(row["label"]),
            note=row["note"],
            seconds=row["seconds"],
            round=row["round_id"],
        )
        for row in rows
    ]


def awaited_sentences(study: Study) -> set[int]:
    """The sentences that someone has yet to judge, in a round that is still open."""
    return set(study.column("SELECT sentence_id FROM awaited_sentences"))


def latest_answer(study: Study, evaluator_id: int, sentence_id: int) -> tuple[Answer, str | None]:
    """An evaluator's last word on a sentence, and when it was given."""
    rows = study.rows(
        "SELECT * FROM latest_judgments WHERE sentence_id = ? AND evaluator_id = ?",
        [sentence_id, evaluator_id],
    )
    return (answer_from(rows[0]), rows[0]["made_at"]) if rows else (Answer(), None)


def add_answer(
    study: Study, evaluator_id: int, sentence_id: int, answer: Answer, made_at: str | None = None
) -> None:
    made_at = made_at or time_after(latest_answer(study, evaluator_id, sentence_id)[1])
    study.execute(
        """INSERT INTO judgments
               (sentence_id, evaluator_id, label, is_flagged, note, seconds, made_at)
           VALUES (?, ?, ?, ?, ?, ?, ?)""",
        [sentence_id, evaluator_id, *answer_values(answer), made_at],
    )


def sentences_in_use(study: Study) -> dict[int, str]:
    """The text of every sentence that has been drawn or judged, by id."""
    return dict(
        study.rows(
            """SELECT id, text FROM sentences
               WHERE id IN (SELECT sentence_id FROM draws UNION SELECT sentence_id FROM judgments)
               ORDER BY id"""
        )
    )


def record_merge(study: Study, digest: str, file: str) -> bool:
    """Remember a piece of returned work, and say whether it is new."""
    return bool(
        study.execute("INSERT OR IGNORE INTO merged_work VALUES (?, ?, ?)", [digest, file, now()])
    )
