"""Answer keys, and the answers that are compared with them."""

from collections.abc import Iterable

from core.records.answers import Answer
from core.records.feedback import AgreedLabel, Basis
from core.study.answer_rows import answer_from
from core.study.database import now
from core.study.file import Study


def round_sentences(study: Study, round: int) -> list[int]:
    """The ids of a round's sentences, without those that were dropped."""
    return study.column(
        "SELECT sentence_id FROM draws WHERE round_id = ? AND NOT is_dropped ORDER BY 1", [round]
    )


def stated_labels(study: Study, round: int) -> dict[int, AgreedLabel]:
    """Each sentence's entry in the answer key or its ruling, whichever was made later."""
    rows = study.rows(
        """SELECT * FROM (
               SELECT sentence_id, label, reason, made_at, :ruling AS basis FROM current_rulings
               UNION ALL
               SELECT sentence_id, coalesce(f.label, k.label), reason, made_at, :key
               FROM answer_keys k LEFT JOIN former_labels f ON f.former = k.label
           ) JOIN draws USING (sentence_id)
           WHERE round_id = :round AND NOT is_dropped ORDER BY made_at""",
        {"round": round, "ruling": Basis.RULING, "key": Basis.KEY},
    )
    return {
        row["sentence_id"]: AgreedLabel(row["label"], row["reason"], Basis(row["basis"]))
        for row in rows
    }


def store_entry(study: Study, sentence_id: int, entry: AgreedLabel | None) -> None:
    study.execute("DELETE FROM answer_keys WHERE sentence_id = ?", [sentence_id])
    if entry:
        study.execute(
            "INSERT INTO answer_keys (sentence_id, label, reason, made_at) VALUES (?, ?, ?, ?)",
            [sentence_id, entry.label, entry.reason, now()],
        )


def given_answers(study: Study, round: int) -> dict[int, dict[int, Answer]]:
    """A round's answers, by evaluator and then by sentence. Excluded evaluators are included."""
    answers: dict[int, dict[int, Answer]] = {}
    for row in study.rows(
        """SELECT j.* FROM draws JOIN latest_judgments j USING (sentence_id)
           WHERE round_id = ? AND NOT is_dropped AND (label IS NOT NULL OR is_flagged)
           ORDER BY evaluator_id, j.id""",
        [round],
    ):
        answers.setdefault(row["evaluator_id"], {})[row["sentence_id"]] = answer_from(row)
    return answers


def texts_to_come(study: Study, evaluator_id: int) -> set[str]:
    """The sentences that an evaluator has yet to judge, in any round."""
    return set(
        study.column(
            """SELECT text FROM block_items CROSS JOIN sentences ON id = sentence_id
               WHERE evaluator_id = ? AND NOT is_done""",
            [evaluator_id],
        )
    )


def make_final(study: Study, evaluator_id: int, sentence_ids: Iterable[int]) -> None:
    """Record that an evaluator is being shown the agreed labels of these sentences."""
    study.execute_many(
        """INSERT OR IGNORE INTO final_answers (evaluator_id, sentence_id, last_judgment)
           SELECT ?, ?, id FROM last_judgment""",
        [(evaluator_id, id) for id in sentence_ids],
    )


def final_answers(study: Study, evaluator_id: int) -> dict[int, int]:
    """The sentences that their feedback has shown, each with the newest judgment's id then."""
    return dict(
        study.rows(
            "SELECT sentence_id, last_judgment FROM final_answers WHERE evaluator_id = ?",
            [evaluator_id],
        )
    )
