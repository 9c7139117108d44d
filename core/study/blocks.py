"""Which sentences are whose in a round."""

import json
from collections.abc import Iterable
from dataclasses import dataclass

from core.records.answers import Answer, Block, Item, make_token
from core.records.rounds import Round
from core.study.answer_rows import answer_from
from core.study.codebook import load_codebook
from core.study.evaluators import evaluator_names
from core.study.file import Study


@dataclass(frozen=True, slots=True)
class Assignment:
    evaluator_id: int
    sentence_id: int
    text: str


def assign(study: Study, number: int, evaluator_id: int, sentence_ids: Iterable[int]) -> None:
    """Add sentences to the end of an evaluator's block, which is made if they have none."""
    seat = {"round": number, "evaluator": evaluator_id}
    study.execute(
        """INSERT INTO blocks (round_id, evaluator_id, seat, joined_late)
           SELECT :round, :evaluator, count(*) + 1, 1 FROM blocks WHERE round_id = :round
           ON CONFLICT DO UPDATE SET has_left = 0""",
        seat,
    )
    first = study.value(
        """SELECT coalesce(max(position) + 1, 0) FROM assignments JOIN draws USING (sentence_id)
           WHERE round_id = :round AND evaluator_id = :evaluator""",
        seat,
    )
    study.execute("UPDATE rounds SET has_grown = is_sent WHERE id = ?", [number])
    uid = study.uid
    study.execute_many(
        """INSERT INTO assignments (evaluator_id, sentence_id, position, token) VALUES (?, ?, ?, ?)
           ON CONFLICT DO UPDATE SET is_withdrawn = 0""",
        [
            (evaluator_id, sentence_id, position, make_token(uid, evaluator_id, sentence_id))
            for position, sentence_id in enumerate(sentence_ids, first)
        ],
    )


def withdraw(study: Study, number: int, evaluator_id: int) -> list[int]:
    """Take back what an evaluator has not answered, and return those sentences."""
    remainder = unanswered(study, number, evaluator_id)
    study.execute_many(
        "UPDATE assignments SET is_withdrawn = 1 WHERE evaluator_id = ? AND sentence_id = ?",
        [(evaluator_id, sentence_id) for sentence_id in remainder],
    )
    study.execute(
        "UPDATE blocks SET has_left = 1 WHERE round_id = ? AND evaluator_id = ?",
        [number, evaluator_id],
    )
    return remainder


def unanswered(study: Study, number: int, evaluator_id: int) -> list[int]:
    return study.column(
        """SELECT sentence_id FROM block_items
           WHERE round_id = ? AND evaluator_id = ? AND NOT is_done ORDER BY position""",
        [number, evaluator_id],
    )


def holders(study: Study, sentence_id: int) -> set[int]:
    """The evaluators who have a sentence in their block, or have judged it."""
    return set(
        study.column(
            """SELECT evaluator_id FROM assignments WHERE sentence_id = :id AND NOT is_withdrawn
               UNION
               SELECT evaluator_id FROM latest_judgments
               WHERE sentence_id = :id AND (label IS NOT NULL OR is_flagged)""",
            {"id": sentence_id},
        )
    )


def find_assignment(study: Study, token: str) -> Assignment | None:
    rows = study.rows(
        """SELECT evaluator_id, sentence_id, text
           FROM assignments JOIN sentences ON sentences.id = sentence_id WHERE token = ?""",
        [token],
    )
    return Assignment(*rows[0]) if rows else None


def load_block(study: Study, round: Round, evaluator_id: int) -> tuple[Block, list[Answer]]:
    """An evaluator's sentences in the order they are shown, and their own answers."""
    rows = study.rows(
        """SELECT i.*, s.text,
                  coalesce(earlier.text, '') AS before, coalesce(later.text, '') AS after
           FROM block_items i
           CROSS JOIN sentences s ON s.id = i.sentence_id
           LEFT JOIN sentences earlier ON :context
                AND earlier.document_id = s.document_id AND earlier.position = s.position - 1
           LEFT JOIN sentences later ON :context
                AND later.document_id = s.document_id AND later.position = s.position + 1
           WHERE i.round_id = :round AND i.evaluator_id = :evaluator
           ORDER BY i.position""",
        {"round": round.number, "evaluator": evaluator_id, "context": round.protocol.shows_context},
    )
    block = Block(
        evaluator=evaluator_names(study)[evaluator_id],
        guidelines=round.guidelines,
        is_practice=round.protocol.is_practice,
        shows_context=round.protocol.shows_context,
        items=tuple(Item(row["token"], row["text"], row["before"], row["after"]) for row in rows),
        codebook=load_codebook(study),
    )
    return block, [answer_from(row) for row in rows]


def bookmark(study: Study, number: int, evaluator_id: int) -> int:
    return int(
        study.value(
            "SELECT bookmark FROM blocks WHERE round_id = ? AND evaluator_id = ?",
            [number, evaluator_id],
        )
    )


def set_bookmark(study: Study, number: int, evaluator_id: int, position: int) -> None:
    study.execute(
        "UPDATE blocks SET bookmark = ? WHERE round_id = ? AND evaluator_id = ?",
        [position, number, evaluator_id],
    )


def block_owners(study: Study, sentence_ids: Iterable[int]) -> set[int]:
    """The evaluators who were sent every one of these sentences."""
    ids = list(set(sentence_ids))
    return set(
        study.column(
            """SELECT evaluator_id FROM assignments
               WHERE sentence_id IN (SELECT value FROM json_each(?))
               GROUP BY evaluator_id HAVING count(*) = ?""",
            [json.dumps(ids), len(ids)],
        )
    )


def count_missing(study: Study, evaluator_id: int, sentence_ids: Iterable[int]) -> int:
    """How much an evaluator has yet to answer, in the rounds that these sentences belong to."""
    return int(
        study.value(
            """SELECT count(*) FROM block_items
               WHERE evaluator_id = ? AND NOT is_done AND round_id IN (
                   SELECT round_id FROM draws WHERE sentence_id IN (SELECT value FROM json_each(?))
               )""",
            [evaluator_id, json.dumps(list(sentence_ids))],
        )
    )


def awaited_here(study: Study) -> set[int]:
    """The sentences that await someone who has begun their block on the Label page."""
    return set(
        study.column(
            """SELECT sentence_id FROM block_items
               WHERE NOT is_done AND (evaluator_id, round_id) IN (
                   SELECT evaluator_id, round_id FROM draws
                   JOIN rounds r ON r.id = round_id AND NOT r.is_closed
                   JOIN judgments USING (sentence_id)
                   WHERE history_id IS NULL
                     AND evaluator_id NOT IN (SELECT evaluator_id FROM exclusions)
               )"""
        )
    )
