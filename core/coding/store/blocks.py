"""Which sentences are whose in a round, at first and in second codings."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from core.coding.judgments import Answer, Item, Outline, make_token
from core.coding.rounds.protocol import Holder, Recoding
from core.coding.store.judgments import answer_from, contexts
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


def load_outline(study: Study, number: int, evaluator_id: int) -> Outline:
    rows = study.rows(
        """SELECT token, is_done, s.end - s.start
           FROM block_items i CROSS JOIN sentences s ON s.id = sentence_id
           WHERE round_id = ? AND evaluator_id = ? ORDER BY i.position""",
        [number, evaluator_id],
    )
    longest = max((length for _, _, length in rows), default=0)
    return Outline({token: bool(is_done) for token, is_done, _ in rows}, longest)


def load_items(study: Study, tokens: Iterable[str], with_context: bool) -> list[Item]:
    """In the order of the tokens."""
    rows = study.rows(
        """SELECT sentence_id, token, s.text, t.language
           FROM json_each(?) wanted
           CROSS JOIN assignments ON token = wanted.value
           CROSS JOIN sentences s ON s.id = sentence_id
           JOIN document_traits t ON t.document_id = s.document_id
           ORDER BY wanted.key""",
        [json.dumps(list(tokens))],
    )
    around = contexts(study, [row["sentence_id"] for row in rows if with_context])
    return [
        Item(token, text, *around.get(id, ("", "")), language) for id, token, text, language in rows
    ]


def load_answers(study: Study, token: str) -> dict[int, Answer]:
    """The evaluator's own latest answers about an item, by the question's id."""
    rows = study.rows(
        """SELECT question_id, label, is_flagged, note, seconds
           FROM assignments CROSS JOIN latest_judgments j USING (sentence_id, evaluator_id)
           WHERE token = ? ORDER BY j.id""",
        [token],
    )
    return {row["question_id"]: answer_from(row) for row in rows}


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


def second_codings(study: Study, round: int) -> tuple[tuple[Recoding, int], ...]:
    """A round's second codings, each with the number of its sentences."""
    rows = study.rows(
        """SELECT coalesce(e.name, ''), coalesce(f.label, c.label, ''), c.share, c.seed,
                  iif(c.label IS NULL, 0, c.question_id),
                  (SELECT count(DISTINCT sentence_id) FROM second_assignments
                   WHERE coding_id = c.id)
           FROM second_codings c
           LEFT JOIN evaluators e ON e.id = c.evaluator_id
           LEFT JOIN former_labels f ON f.question_id = c.question_id AND f.former = c.label
           WHERE c.round_id = ? ORDER BY c.id""",
        [round],
    )
    return tuple((Recoding(*chosen), sentences) for *chosen, sentences in rows)


def add_second_coding(
    study: Study,
    round: int,
    recoding: Recoding,
    evaluator_id: int | None,
    dealt: Mapping[int, Iterable[int]],
) -> None:
    """Record a second coding. `dealt` has the sentences that each coder was assigned."""
    coding = study.insert(
        """INSERT INTO second_codings (round_id, evaluator_id, label, share, seed, question_id)
           VALUES (?, ?, ?, ?, ?, ?)""",
        [
            round,
            evaluator_id,
            recoding.label or None,
            recoding.share,
            recoding.seed,
            recoding.question_id,
        ],
    )
    study.execute_many(
        """INSERT OR REPLACE INTO second_assignments (evaluator_id, sentence_id, coding_id)
           VALUES (?, ?, ?)""",
        [(coder, id, coding) for coder, ids in dealt.items() for id in ids],
    )


def pass_on(study: Study, leaver: int, receiver: int, sentence_ids: Iterable[int]) -> None:
    """Keep reassigned sentences in the second coding that they were part of."""
    study.execute_many(
        """INSERT OR REPLACE INTO second_assignments (evaluator_id, sentence_id, coding_id)
           SELECT ?, sentence_id, coding_id FROM second_assignments
           WHERE evaluator_id = ? AND sentence_id = ?""",
        [(receiver, leaver, id) for id in sentence_ids],
    )


def holders_without_a_second(study: Study, round: int) -> dict[int, list[Holder]]:
    """The evaluators who have each sentence of a round, whether or not they have answered.

    It leaves out those that two people who count were dealt regardless of any label.
    """
    found: dict[int, list[Holder]] = {}
    for sentence_id, evaluator_id, label, is_flagged, by_label in study.rows(
        """SELECT sentence_id, evaluator_id,
                  (SELECT label FROM standing_judgments WHERE question_id = ?
                   AND sentence_id = i.sentence_id AND evaluator_id = i.evaluator_id),
                  is_flagged, (evaluator_id, sentence_id) IN assignments_by_label
           FROM block_items i WHERE sentence_id IN (
               SELECT sentence_id FROM draws d WHERE round_id = ? AND NOT EXISTS (
                   SELECT 1 FROM assignments a WHERE sentence_id = d.sentence_id
                     AND NOT is_withdrawn
                     AND evaluator_id NOT IN (SELECT evaluator_id FROM exclusions)
                     AND NOT EXISTS (
                         SELECT 1 FROM assignments_by_label
                         WHERE evaluator_id = a.evaluator_id AND sentence_id = a.sentence_id)
                   LIMIT 1 OFFSET 1)
           ) ORDER BY sentence_id""",
        [study.question_id, round],
    ):
        holder = Holder(evaluator_id, label, bool(is_flagged), bool(by_label))
        found.setdefault(sentence_id, []).append(holder)
    return found


def count_orphans(study: Study, only_open: bool = False) -> int:
    """How many drawn sentences are in no standard because only excluded evaluators have them."""
    return int(
        study.value(
            """SELECT count(*) FROM (
                   SELECT 1 FROM block_items
                   WHERE EXISTS (SELECT 1 FROM exclusions)
                     AND round_id IN (
                         SELECT id FROM rounds WHERE NOT is_practice AND NOT (is_closed AND ?))
                   GROUP BY sentence_id
                   HAVING min(evaluator_id IN (SELECT evaluator_id FROM exclusions))
               )""",
            [only_open],
        )
    )


def active_team(study: Study, round: int) -> list[int]:
    """Those with a block in the round who have neither left nor been excluded, by their seats."""
    return study.column(
        """SELECT evaluator_id FROM blocks WHERE round_id = ? AND NOT has_left
             AND evaluator_id NOT IN (SELECT evaluator_id FROM exclusions) ORDER BY seat""",
        [round],
    )
