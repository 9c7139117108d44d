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


def add_ruling(study: Study, sentence_id: int, label: Label | None) -> None:
    """Settle a sentence in the light of its judgments so far. None withdraws its ruling."""
    study.execute(
        """INSERT INTO rulings (sentence_id, label, last_judgment, made_at)
           SELECT :sentence, :label, max(id), :now FROM judgments WHERE sentence_id = :sentence""",
        {"sentence": sentence_id, "label": label, "now": now()},
    )
