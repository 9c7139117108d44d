"""Rounds, and the sentences that were drawn for them."""

import json
import sqlite3
from collections.abc import Iterable, Sequence

from core.records.errors import Refusal
from core.records.frames import Draw
from core.records.rounds import FlaggedSentence, Protocol, Round, Workload
from core.records.wording import listed
from core.study.database import now
from core.study.file import Study
from core.study.second_codings import second_codings
from core.study.stored_slices import slice_from_stored, stored_slice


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
                  count(*) FILTER (WHERE replacement_of IS NULL) AS drawn,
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
        protocol=_protocol_from(row["protocol"]),
        guidelines=row["guidelines"],
        drawn_at=row["drawn_at"],
        is_closed=bool(row["is_closed"]),
        is_sent=bool(row["is_sent"]),
        has_grown=bool(row["has_grown"]),
        blocks=_workloads(study, row["id"]),
        second_codings=second_codings(study, row["id"]),
        **counts,
    )


def _protocol_json(protocol: Protocol) -> str:
    """The keys are part of the file's format, whatever the fields come to be called."""
    return json.dumps(
        {
            "topics": protocol.topics,
            "across": protocol.across,
            "documents": protocol.documents,
            "sentences": protocol.sentences,
            "overlap": protocol.overlap,
            "seed": protocol.seed,
            "with_speeches": protocol.with_speeches,
            "shows_context": protocol.shows_context,
            "is_practice": protocol.is_practice,
            "pool": stored_slice(protocol.pool),
            "common": protocol.common,
        }
    )


def _protocol_from(text: str) -> Protocol:
    stored = json.loads(text)
    return Protocol(
        topics=tuple(stored["topics"]),
        across=stored["across"],
        documents=stored["documents"],
        sentences=stored["sentences"],
        overlap=stored["overlap"],
        seed=stored["seed"],
        with_speeches=stored["with_speeches"],
        shows_context=stored["shows_context"],
        is_practice=stored["is_practice"],
        pool=slice_from_stored(stored["pool"]),
        common=stored["common"],
    )


def _workloads(study: Study, number: int) -> tuple[Workload, ...]:
    rows = study.rows(
        """SELECT e.name, coalesce(size, 0), coalesce(labelled, 0), coalesce(flagged, 0), has_left,
                  e.id IN (SELECT evaluator_id FROM exclusions)
           FROM blocks b
           JOIN evaluators e ON e.id = b.evaluator_id
           LEFT JOIN (
               SELECT evaluator_id, count(*) size, count(label) labelled, sum(is_flagged) flagged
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
        [protocol.is_practice, _protocol_json(protocol), guidelines, now()],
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
    study: Study, number: int, sentence_id: int, topic: str, replacement_of: int | None = None
) -> None:
    study.execute(
        "INSERT INTO draws (sentence_id, round_id, topic, replacement_of) VALUES (?, ?, ?, ?)",
        [sentence_id, number, topic, replacement_of],
    )


def draws_of(study: Study, number: int) -> list[Draw]:
    """All that a round drew, with the sentences that were dropped later."""
    rows = study.rows(
        """SELECT sentence_id, document_id, topic, replacement_of IS NOT NULL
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
    return bool(study.value("SELECT 1 FROM draws WHERE replacement_of = ?", [sentence_id]))


def flagged_sentences(study: Study) -> list[FlaggedSentence]:
    """The sentences that someone who counts has flagged, and the dropped ones, to restore."""
    rows = study.rows(
        """SELECT s.id, documents.key || ':' || s.position, s.text, d.round_id,
                  sum(j.is_flagged AND j.evaluator_id NOT IN (SELECT evaluator_id FROM exclusions))
                  AS flags, d.is_dropped
           FROM draws d
           CROSS JOIN latest_judgments j ON j.sentence_id = d.sentence_id
           CROSS JOIN sentences s ON s.id = d.sentence_id
           CROSS JOIN documents ON documents.id = s.document_id
           WHERE d.is_dropped
              OR d.sentence_id IN (SELECT sentence_id FROM judgments WHERE is_flagged)
           GROUP BY d.sentence_id HAVING flags OR d.is_dropped
           ORDER BY d.round_id, d.sentence_id"""
    )
    return [
        FlaggedSentence(id, key, text, number, flags, bool(is_dropped))
        for id, key, text, number, flags, is_dropped in rows
    ]
