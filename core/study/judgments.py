"""What evaluators have said. Rows are only ever added, and the latest counts."""

from itertools import groupby

from core.records.answers import Answer
from core.records.judgments import Judgment
from core.study.answer_rows import answer_values
from core.study.database import now
from core.study.file import Study


def current_judgments(
    study: Study, round: int | None = None, sentence_id: int | None = None
) -> list[Judgment]:
    """The judgments that count in one round, or in all but practice, by sentence and rank."""
    rows = study.rows(
        f"""SELECT * FROM current_judgments
           WHERE (round_id = :round OR (:round IS NULL AND NOT is_practice))
           {"" if sentence_id is None else "AND sentence_id = :sentence"}
           ORDER BY sentence_id, rank""",
        {"round": round, "sentence": sentence_id},
    )
    return [
        Judgment(
            sentence_id=row["sentence_id"],
            document_id=row["document_id"],
            evaluator=row["evaluator"],
            rank=row["rank"],
            label=row["label"],
            note=row["note"],
            seconds=row["seconds"],
            round=row["round_id"],
        )
        for row in rows
    ]


def awaited_sentences(study: Study) -> set[int]:
    """The sentences that someone has yet to judge, in a round that is still open."""
    return set(study.column("SELECT sentence_id FROM awaited_sentences"))


def add_answer(study: Study, evaluator_id: int, sentence_id: int, answer: Answer) -> None:
    """Store an answer that was given on the Label page. Merged ones go through `merged_work`."""
    study.execute(
        """INSERT INTO judgments
               (id, sentence_id, evaluator_id, label, is_flagged, note, seconds, made_at)
           VALUES ((SELECT id + 1 FROM last_judgment), ?, ?, ?, ?, ?, ?, ?)""",
        [sentence_id, evaluator_id, *answer_values(answer), now()],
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


def sentences_by_arrival(study: Study) -> list[list[int]]:
    """The sentences that each round or merge brought into use, oldest first, without practice.

    Replacements for flagged sentences follow their round, as a batch of their own.
    """
    rows = study.rows(
        """SELECT sentence_id, drawn_at, round_id, replacement_of NOT NULL
           FROM draws JOIN rounds r ON r.id = round_id WHERE NOT is_practice
           UNION ALL
           SELECT sentence_id, min(coalesce(h.made_at, '')), h.id, 0
           FROM judgments LEFT JOIN history h ON h.id = history_id
           WHERE sentence_id NOT NULL AND sentence_id NOT IN (SELECT sentence_id FROM draws)
           GROUP BY sentence_id
           ORDER BY 2, 3, 4, 1"""
    )
    return [[row[0] for row in batch] for _, batch in groupby(rows, key=lambda row: row[1:])]
