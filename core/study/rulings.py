"""Rulings, which are only ever added."""

from core.records.labels import Label
from core.records.rulings import Ruling
from core.study.database import now
from core.study.file import Study


def current_rulings(study: Study) -> dict[int, Ruling]:
    return {
        row["sentence_id"]: Ruling(Label(row["label"]), bool(row["needs_another_look"]))
        for row in study.rows("SELECT * FROM current_rulings")
    }


def add_ruling(study: Study, sentence_id: int, ruling: Ruling | None) -> None:
    """None withdraws a ruling. One that needs another look is stored as having seen nothing."""
    last_judgment = study.value(
        "SELECT max(id) FROM judgments WHERE sentence_id = ?", [sentence_id]
    )
    study.execute(
        "INSERT INTO rulings (sentence_id, label, last_judgment, made_at) VALUES (?, ?, ?, ?)",
        [
            sentence_id,
            ruling and ruling.label,
            0 if ruling and ruling.needs_another_look else last_judgment,
            now(),
        ],
    )


def is_open_to_ruling(study: Study, sentence_id: int) -> bool:
    """Whether all its judgments are in, count for a standard, and have been at odds."""
    return bool(
        study.value(
            """SELECT (count(DISTINCT label) > 1 OR :id IN (SELECT sentence_id FROM rulings))
                      AND count(*) AND :id NOT IN (SELECT sentence_id FROM awaited_sentences)
               FROM current_judgments WHERE sentence_id = :id AND NOT is_practice""",
            {"id": sentence_id},
        )
    )
