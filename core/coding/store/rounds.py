"""Rounds, the sentences that were drawn for them, and the frames that those were drawn from."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from core.base.errors import Refusal
from core.base.serialising import from_json, to_json
from core.base.wording import listed
from core.coding.rounds.protocol import (
    Draw,
    FlaggedSentence,
    Frame,
    Protocol,
    Round,
    Visit,
    Workload,
)
from core.coding.store.blocks import second_codings
from core.coding.store.judgments import current_flags
from core.corpus.store.documents import sentences_by_id
from core.corpus.units import unit_of
from core.study.database import now
from core.study.file import Study


def all_rounds(study: Study) -> list[Round]:
    return [_round(study, row) for row in study.rows("SELECT * FROM rounds ORDER BY id")]


def load_round(study: Study, number: int) -> Round:
    rows = {row["id"]: row for row in study.rows("SELECT * FROM rounds ORDER BY id")}
    if number not in rows:
        known = f"It has round {listed(rows)}." if rows else "Draw blocks first."
        raise Refusal(f"{study.path} has no round {number}. {known}")
    return _round(study, rows[number])


def _round(study: Study, row: sqlite3.Row) -> Round:
    [counts] = study.rows(
        """SELECT count(*) FILTER (WHERE NOT is_dropped) AS sentences,
                  count(*) FILTER (WHERE is_dropped) AS dropped,
                  count(*) FILTER (WHERE substitute_for IS NULL) AS drawn,
                  (SELECT count(*) FROM blocks WHERE round_id = :id AND NOT joined_late) AS seats,
                  count((  -- a second holder is enough, however many there are
                      SELECT 1 FROM block_items i WHERE i.sentence_id = draws.sentence_id
                      LIMIT 1 OFFSET 1
                  )) AS shared
           FROM draws WHERE round_id = :id""",
        {"id": row["id"]},
    )
    return Round(
        number=row["id"],
        protocol=from_json(Protocol, row["protocol"]),
        guidelines=row["guidelines"],
        drawn_at=row["drawn_at"],
        is_closed=bool(row["is_closed"]),
        is_sent=bool(row["is_sent"]),
        has_grown=bool(row["has_grown"]),
        blocks=_workloads(study, row["id"]),
        second_codings=second_codings(study, row["id"]),
        noun=unit_of(study).noun,
        **counts,
    )


def _workloads(study: Study, number: int) -> tuple[Workload, ...]:
    rows = study.rows(
        """SELECT e.name, coalesce(size, 0), coalesce(labelled, 0), coalesce(flagged, 0), has_left,
                  e.id IN (SELECT evaluator_id FROM exclusions)
           FROM blocks b
           JOIN evaluators e ON e.id = b.evaluator_id
           LEFT JOIN (
               SELECT evaluator_id, count(*) size, sum(is_flagged) flagged,
                      sum(NOT is_flagged AND is_done) labelled
               FROM block_items WHERE round_id = :id GROUP BY evaluator_id
           ) USING (evaluator_id)
           WHERE b.round_id = :id ORDER BY b.seat""",
        {"id": number},
    )
    return tuple(
        Workload(name, size, labelled, flagged, bool(has_left), bool(is_excluded))
        for name, size, labelled, flagged, has_left, is_excluded in rows
    )


def add_round(study: Study, protocol: Protocol, guidelines: str, team: Sequence[int]) -> int:
    number = study.insert(
        "INSERT INTO rounds (is_practice, protocol, guidelines, drawn_at) VALUES (?, ?, ?, ?)",
        [protocol.is_practice, to_json(protocol), guidelines, now()],
    )
    study.execute_many(
        "INSERT INTO blocks (round_id, evaluator_id, seat) VALUES (?, ?, ?)",
        [(number, evaluator_id, seat) for seat, evaluator_id in enumerate(team, 1)],
    )
    return number


def delete_round(study: Study, number: int) -> None:
    study.execute(
        """DELETE FROM assignments
           WHERE sentence_id IN (SELECT sentence_id FROM draws WHERE round_id = ?)""",
        [number],
    )
    study.execute("DELETE FROM draws WHERE round_id = ?", [number])
    study.execute("DELETE FROM blocks WHERE round_id = ?", [number])
    study.execute("DELETE FROM rounds WHERE id = ?", [number])


def has_answers(study: Study, number: int) -> bool:
    return bool(
        study.value(
            "SELECT 1 FROM draws JOIN judgments USING (sentence_id) WHERE round_id = ? LIMIT 1",
            [number],
        )
    )


def is_closed(study: Study, number: int) -> bool:
    return bool(study.value("SELECT is_closed FROM rounds WHERE id = ?", [number]))


def set_closed(study: Study, number: int, is_closed: bool) -> None:
    study.execute("UPDATE rounds SET is_closed = ? WHERE id = ?", [is_closed, number])


def mark_sent(study: Study, number: int) -> None:
    study.execute("UPDATE rounds SET is_sent = 1, has_grown = 0 WHERE id = ?", [number])


def set_round_guidelines(study: Study, number: int, text: str) -> None:
    study.execute("UPDATE rounds SET guidelines = ? WHERE id = ?", [text, number])


def add_draw(
    study: Study, number: int, sentence_id: int, topic: str, substitute_for: int | None = None
) -> None:
    study.execute(
        "INSERT INTO draws (sentence_id, round_id, topic, substitute_for) VALUES (?, ?, ?, ?)",
        [sentence_id, number, topic, substitute_for],
    )


def draws_of(study: Study, number: int) -> list[Draw]:
    """All that a round drew, with the sentences that were dropped later."""
    rows = study.rows(
        """SELECT sentence_id, document_id, topic, substitute_for IS NOT NULL
           FROM draws CROSS JOIN sentences ON id = sentence_id WHERE round_id = ?""",
        [number],
    )
    return [Draw(id, document, topic, bool(replaces)) for id, document, topic, replaces in rows]


def round_and_topic(study: Study, sentence_id: int) -> tuple[int, str]:
    [(number, topic)] = study.rows(
        "SELECT round_id, topic FROM draws WHERE sentence_id = ?", [sentence_id]
    )
    return number, topic


def drawn_documents(study: Study, number: int) -> dict[int, str]:
    """The topic that each document serves, by the document's id."""
    return dict(
        study.rows(
            """SELECT document_id, topic FROM draws CROSS JOIN sentences ON id = sentence_id
               WHERE round_id = ?""",
            [number],
        )
    )


def set_dropped(study: Study, sentence_ids: Iterable[int], is_dropped: bool) -> None:
    study.execute_many(
        "UPDATE draws SET is_dropped = ? WHERE sentence_id = ?",
        [(is_dropped, sentence_id) for sentence_id in sentence_ids],
    )


def is_replaced(study: Study, sentence_id: int) -> bool:
    return bool(study.value("SELECT 1 FROM draws WHERE substitute_for = ?", [sentence_id]))


def flagged_sentences(study: Study) -> list[FlaggedSentence]:
    """The sentences that someone who counts has flagged, and the dropped ones, to restore."""
    flags = defaultdict(list)
    for each in current_flags(study):
        flags[each.sentence_id].append((each.evaluator, each.note))
    rows = study.rows(
        """SELECT sentence_id, round_id, is_dropped FROM draws
           WHERE is_dropped OR sentence_id IN (SELECT value FROM json_each(?)) ORDER BY 2, 1""",
        [json.dumps(list(flags))],
    )
    sentences = sentences_by_id(study, (row["sentence_id"] for row in rows))
    return [
        FlaggedSentence(sentences[id], number, tuple(flags[id]), bool(is_dropped))
        for id, number, is_dropped in rows
    ]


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
    """A round's frames, in the order of the draw. An upgrade may have failed to find them."""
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


def drawn_texts(study: Study) -> list[str]:
    return study.column("SELECT text FROM draws CROSS JOIN sentences ON id = sentence_id")


def outside_texts(study: Study) -> list[str]:
    """The sentences that were judged without having been drawn."""
    return study.column(
        """SELECT text FROM sentences
           WHERE id IN (SELECT sentence_id FROM judgments EXCEPT SELECT sentence_id FROM draws)"""
    )


def spent_documents(study: Study) -> set[int]:
    """The documents whose every sentence has been drawn."""
    return set(
        study.column(
            """SELECT s.document_id FROM draws CROSS JOIN sentences s ON s.id = sentence_id
               GROUP BY s.document_id
               HAVING count(*) = (SELECT count(*) FROM sentences WHERE document_id = s.document_id)
            """
        )
    )


_AS_ASSIGNED = """current_judgments j JOIN evaluators e ON e.name = j.evaluator
    JOIN assignments a ON a.sentence_id = j.sentence_id AND a.evaluator_id = e.id
    WHERE (e.id, j.sentence_id) NOT IN assignments_by_label"""


def assigned_labels(study: Study) -> dict[int, list[str]]:
    """What each drawn sentence was labelled by the evaluators to whom it was dealt.

    An outside set may happen to label a drawn sentence too, and that label is left out. So is a
    second coding of one label, which would take doubtful sentences from that label and add none.
    """
    labels = defaultdict(list)
    for id, label in study.rows(
        f"SELECT j.sentence_id, j.label FROM {_AS_ASSIGNED} AND j.question_id = ?",
        [study.question_id],
    ):
        labels[id].append(label)
    return labels


def labelled_sentences(study: Study) -> set[int]:
    """Those that have `assigned_labels` for any question."""
    return set(study.column(f"SELECT DISTINCT j.sentence_id FROM {_AS_ASSIGNED}"))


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
