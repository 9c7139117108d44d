"""The sampling frames of the rounds."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping

from core.records.frames import Frame, Visit
from core.study.file import Study

_EARLIER = "(:round IS NULL OR round_id < :round)"


def add_frame(study: Study, round: int, frame: Frame) -> None:
    documents = json.dumps(sorted(frame.documents), separators=(",", ":"))
    study.execute(
        """INSERT INTO frames (round_id, topic, sought, chance, per_document, documents)
           VALUES (?, ?, ?, ?, ?, ?)""",
        [round, frame.topic, frame.sought, frame.chance, frame.per_document, documents],
    )
    add_visits(study, round, frame.topic, frame.visits)


def add_visits(study: Study, round: int, topic: str, visits: Mapping[int, Visit]) -> None:
    study.execute_many(
        """INSERT OR IGNORE INTO visits (frame_id, document_id, usable, barred)
           SELECT id, ?, ?, ? FROM frames WHERE round_id = ? AND topic = ?""",
        [
            (document, json.dumps(visit.usable), json.dumps(visit.barred), round, topic)
            for document, visit in visits.items()
        ],
    )


def load_frames(study: Study, round: int) -> list[Frame]:
    """A round's frames, in the order of the draw. A round of format 1 has none."""
    visits: dict[int, dict[int, Visit]] = defaultdict(dict)
    for frame, document, *sentences in study.rows(
        """SELECT frame_id, document_id, usable, barred FROM visits
           WHERE frame_id IN (SELECT id FROM frames WHERE round_id = ?)""",
        [round],
    ):
        visits[frame][document] = Visit(*(tuple(json.loads(ids)) for ids in sentences))
    return [
        Frame(
            topic=row["topic"],
            documents=set(json.loads(row["documents"])),
            sought=row["sought"],
            chance=row["chance"],
            per_document=row["per_document"],
            visits=visits[row["id"]],
        )
        for row in study.rows("SELECT * FROM frames WHERE round_id = ? ORDER BY id", [round])
    ]


def last_document_at_upgrade(study: Study, round: int) -> int | None:
    """For a round of format 1, the last document's id when the study was upgraded."""
    last: int | None = study.value(
        "SELECT last_document FROM unframed_rounds WHERE round_id = ?", [round]
    )
    return last


def drawn_texts(study: Study, before_round: int | None = None) -> list[str]:
    return study.column(
        f"SELECT text FROM draws CROSS JOIN sentences ON id = sentence_id WHERE {_EARLIER}",
        {"round": before_round},
    )


def outside_texts(study: Study, before_round: int | None = None) -> list[str]:
    """The sentences that were judged without having been drawn."""
    return study.column(
        """SELECT text FROM sentences WHERE id IN (
               SELECT sentence_id FROM judgments
               WHERE :round IS NULL OR made_at < (SELECT drawn_at FROM rounds WHERE id = :round)
               EXCEPT SELECT sentence_id FROM draws
           )""",
        {"round": before_round},
    )


def spent_documents(study: Study, before_round: int | None = None) -> set[int]:
    """The documents whose every sentence has been drawn."""
    return set(
        study.column(
            f"""SELECT s.document_id FROM draws CROSS JOIN sentences s ON s.id = sentence_id
                WHERE {_EARLIER} GROUP BY s.document_id
                HAVING count(*) = (SELECT count(*) FROM sentences WHERE document_id = s.document_id)
            """,
            {"round": before_round},
        )
    )


def assigned_labels(study: Study) -> dict[int, list[str]]:
    """What each drawn sentence was labelled by the evaluators to whom it was dealt.

    An outside set may happen to label a drawn sentence too, and that label is left out. So is a
    second coding of one label, which would take doubtful sentences from that label and add none.
    """
    labels = defaultdict(list)
    for id, label in study.rows(
        """SELECT j.sentence_id, j.label FROM current_judgments j
           JOIN evaluators e ON e.name = j.evaluator
           JOIN assignments a ON a.sentence_id = j.sentence_id AND a.evaluator_id = e.id
           WHERE (e.id, j.sentence_id) NOT IN assignments_by_label"""
    ):
        labels[id].append(label)
    return labels


def rejected_sentences(study: Study) -> set[int]:
    """The drawn sentences that were dropped, or that someone flagged as no sentence."""
    return set(
        study.column(
            """SELECT sentence_id FROM draws WHERE is_dropped
               UNION SELECT sentence_id FROM block_items
               WHERE is_flagged AND evaluator_id NOT IN (SELECT evaluator_id FROM exclusions)"""
        )
    )


def withheld_among(study: Study, sentences: Iterable[int]) -> set[int]:
    """Those of the sentences that await a judgment, or have the same text as one that does."""
    return set(
        study.column(
            """SELECT id FROM sentences
               WHERE id IN (SELECT value FROM json_each(?)) AND text IN withheld_texts""",
            [json.dumps(list(sentences))],
        )
    )
