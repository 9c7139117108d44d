"""Rounds, the sentences that were drawn for them, and the frames that those were drawn from."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from core.base.errors import Refusal
from core.base.serialising import from_json, to_json
from core.base.wording import listed
from core.coding.rounds.protocol import (
    LEAST_ANSWERED,
    DrawKey,
    FlaggedSentence,
    Frame,
    Protocol,
    Round,
    RoundPlan,
    Visit,
    Workload,
)
from core.coding.store.blocks import second_codings
from core.coding.store.judgments import current_flags, is_awaited
from core.corpus.store.documents import sentences_by_id
from core.corpus.units import unit_of
from core.study.database import now
from core.study.file import Study

_READ_AT_ONCE = 5000  # sentences, in about a frame


def all_plans(study: Study) -> list[RoundPlan]:
    noun = unit_of(study).noun
    rows = study.rows(
        """SELECT id, protocol, guidelines, drawn_at, is_closed, is_sent, has_grown
           FROM rounds ORDER BY id"""
    )
    return [
        RoundPlan(id, from_json(Protocol, how), text, at, bool(shut), bool(sent), bool(grown), noun)
        for id, how, text, at, shut, sent, grown in rows
    ]


def main_plans(study: Study) -> list[RoundPlan]:
    """Those of all rounds but practice."""
    return [each for each in all_plans(study) if not each.protocol.is_practice]


def load_plan(study: Study, number: int) -> RoundPlan:
    plans = {each.number: each for each in all_plans(study)}
    if number not in plans:
        known = f"It has round {listed(plans)}." if plans else "Draw blocks first."
        raise Refusal(f"{study.path} has no round {number}. {known}")
    return plans[number]


def all_rounds(study: Study) -> list[Round]:
    return [_with_progress(study, each) for each in all_plans(study)]


def load_round(study: Study, number: int) -> Round:
    return _with_progress(study, load_plan(study, number))


def _with_progress(study: Study, plan: RoundPlan) -> Round:
    [counts] = study.rows(
        """SELECT count(*) FILTER (WHERE NOT is_dropped) AS sentences,
                  count(*) FILTER (WHERE is_dropped) AS dropped,
                  count(*) FILTER (WHERE substitute_for IS NULL AND NOT is_inherited) AS drawn,
                  (SELECT count(*) FROM blocks WHERE round_id = :id AND NOT joined_late) AS seats,
                  count((  -- a second holder is enough, however many there are
                      SELECT 1 FROM block_items i WHERE i.sentence_id = draws.sentence_id
                      LIMIT 1 OFFSET 1
                  )) AS shared
           FROM draws WHERE round_id = :id""",
        {"id": plan.number},
    )
    return Round(
        **vars(plan),
        blocks=workloads(study, plan.number),
        second_codings=second_codings(study, plan.number),
        **counts,
    )


def workloads(study: Study, number: int, evaluator_id: int | None = None) -> tuple[Workload, ...]:
    """Each block of a round, or only one evaluator's."""
    theirs = "AND evaluator_id = :evaluator" * (evaluator_id is not None)
    rows = study.rows(
        f"""SELECT e.name, coalesce(size, 0), coalesce(labelled, 0), coalesce(flagged, 0), has_left,
                  e.id IN (SELECT evaluator_id FROM exclusions)
           FROM blocks b
           JOIN evaluators e ON e.id = b.evaluator_id
           LEFT JOIN (
               SELECT evaluator_id, count(*) size, sum(is_flagged) flagged,
                      sum(NOT is_flagged AND is_done) labelled
               FROM block_items WHERE round_id = :id {theirs} GROUP BY evaluator_id
           ) USING (evaluator_id)
           WHERE b.round_id = :id {theirs} ORDER BY b.seat""",
        {"id": number, "evaluator": evaluator_id},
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


def inherit(study: Study, number: int, sentence_id: int, topic: str) -> None:
    add_draw(study, number, sentence_id, topic)
    study.execute("UPDATE draws SET is_inherited = 1 WHERE sentence_id = ?", [sentence_id])


def draws_by_topic(study: Study) -> dict[DrawKey, set[int]]:
    """All that each topic of each round drew, with the sentences that were dropped later."""
    drawn = defaultdict(set)
    query = "SELECT sentence_id, round_id, iif(is_inherited, NULL, topic) FROM draws"
    for id, number, topic in study.rows(query):
        drawn[number, topic].add(id)
    return drawn


def round_and_topic(study: Study, sentence_id: int) -> tuple[int, str]:
    [(number, topic)] = study.rows(
        "SELECT round_id, topic FROM draws WHERE sentence_id = ?", [sentence_id]
    )
    return number, topic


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


def store_frame(study: Study, round: int, frame: Frame) -> None:
    documents = json.dumps(sorted(frame.documents), separators=(",", ":"))
    id = study.value(
        """INSERT INTO frames (round_id, topic, sought, passes, per_document, documents)
           VALUES (?, ?, ?, ?, ?, ?)
           ON CONFLICT DO UPDATE SET passes = excluded.passes RETURNING id""",
        [round, frame.topic, frame.sought, frame.passes, frame.per_document, documents],
    )
    study.execute_many(
        """INSERT OR REPLACE INTO visits (frame_id, document_id, visit)
           SELECT ?, id, ? FROM documents WHERE id = ?""",  # its import may have been undone
        [(id, to_json(visit), document) for document, visit in frame.visits.items()],
    )


def load_frames(study: Study, round: int | None = None) -> list[tuple[int, Frame]]:
    """Each frame with its round's number, in the order of drawing. An old round may have none."""
    rows = study.rows(
        "SELECT * FROM frames WHERE round_id = coalesce(?, round_id) ORDER BY id", [round]
    )
    visits: dict[int, dict[int, Visit]] = {row["id"]: {} for row in rows}
    for frame, document, visit in study.rows(
        """SELECT frame_id, document_id, visit FROM visits
           WHERE frame_id IN (SELECT value FROM json_each(?))""",
        [json.dumps(list(visits))],
    ):
        visits[frame][document] = from_json(Visit, visit)

    def frame_in(row: sqlite3.Row) -> Frame:
        documents = from_json(set[int], row["documents"])
        sizes = row["per_document"], row["passes"]
        return Frame(row["topic"], documents, row["sought"], *sizes, visits[row["id"]])

    return [(row["round_id"], frame_in(row)) for row in rows]


def next_round_number(study: Study) -> int:
    return int(study.value("SELECT coalesce(max(id), 0) + 1 FROM rounds"))


def drawn_sentences(study: Study) -> set[int]:
    return set(study.column("SELECT sentence_id FROM draws"))


def asked_texts(study: Study) -> dict[int, str]:
    """The sentences of the main rounds, less those of any that will stay mostly unanswered."""
    return dict(
        study.rows(
            """WITH answerable AS MATERIALIZED (
                   SELECT sentence_id FROM block_items JOIN rounds r ON r.id = round_id
                   WHERE (NOT is_closed OR is_done)
                     AND evaluator_id NOT IN (SELECT evaluator_id FROM exclusions)
               )
               SELECT id, text FROM draws CROSS JOIN sentences ON id = sentence_id
               WHERE round_id IN (
                   SELECT round_id FROM draws JOIN rounds r ON r.id = round_id WHERE NOT is_practice
                   GROUP BY round_id HAVING avg(is_dropped OR sentence_id IN answerable) >= ?
               )""",
            [LEAST_ANSWERED],
        )
    )


_AS_ASSIGNED = """current_judgments j JOIN evaluators e ON e.name = j.evaluator
    JOIN assignments a ON a.sentence_id = j.sentence_id AND a.evaluator_id = e.id
    WHERE (e.id, j.sentence_id) NOT IN assignments_by_label"""
_MERGED = """current_judgments j WHERE question_id = ? AND NOT is_practice AND NOT EXISTS (
    SELECT 1 FROM assignments JOIN evaluators e ON e.id = evaluator_id
    WHERE sentence_id = j.sentence_id AND e.name = j.evaluator)"""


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


def withheld_among(study: Study, sentences: Sequence[int]) -> list[str]:
    """Those of the sentences' texts that await a judgment, in this sentence or in another.

    The view `withheld_texts` would go through every block for the sake of these few.
    """
    if not sentences:
        return []
    wanted = json.dumps(list(sentences))
    likenesses = _by_likeness(study, wanted)
    alike = [
        id for part in drawn_by_likeness(study) for it in likenesses for id in part.get(it, ())
    ]
    equal = study.rows(
        """SELECT s.id, text FROM json_each(?) CROSS JOIN sentences s ON s.id = value
           WHERE text IN (SELECT text FROM json_each(?) CROSS JOIN sentences s ON s.id = value)""",
        [json.dumps(alike), wanted],
    )
    return [text for id, text in equal if is_awaited(study, id)]


def drawn_by_likeness(study: Study) -> Iterator[dict[int, list[int]]]:
    """The open rounds' sentences, in parts. Each is kept, as an id never passes to another text."""
    for ids in study.kept(_drawn_in_open_rounds, until=study.revision()):
        yield study.kept(_by_likeness, ids)


def _drawn_in_open_rounds(study: Study) -> list[str]:
    """Their ids, as several arrays of JSON."""
    sql = """SELECT json_group_array(sentence_id) FROM draws
             WHERE round_id IN (SELECT id FROM rounds WHERE NOT is_closed)"""
    ids = json.loads(study.value(sql))
    return [json.dumps(ids[at : at + _READ_AT_ONCE]) for at in range(0, len(ids), _READ_AT_ONCE)]


def _by_likeness(study: Study, ids: str) -> dict[int, list[int]]:
    """Sentences by a number that equal texts share, from their length and first letter."""
    rows = study.rows(
        """WITH likenesses AS MATERIALIZED (  -- so that no long text is read
               SELECT 128 * (end - start) + iif(end - start < 1000, unicode(text), 0) likeness, s.id
               FROM json_each(?) CROSS JOIN sentences s ON s.id = value)
           SELECT likeness, json_group_array(id) FROM likenesses GROUP BY likeness""",
        [ids],
    )
    return {likeness: json.loads(its) for likeness, its in rows}


def merged_labels(study: Study) -> dict[int, list[str]]:
    """The labels that came from outside: those of people to whom no round dealt the sentence."""
    labels = defaultdict(list)
    for id, label in study.rows(f"SELECT sentence_id, label FROM {_MERGED}", [study.question_id]):
        labels[id].append(label)
    return labels


def has_merged_labels(study: Study) -> bool:
    return bool(study.value(f"SELECT 1 FROM {_MERGED} LIMIT 1", [study.question_id]))


def has_main_round(study: Study) -> bool:
    return bool(study.value("SELECT 1 FROM rounds WHERE NOT is_practice LIMIT 1"))


def longest_awaited(study: Study, number: int) -> str:
    """The longest text of a round that someone has yet to judge, or an empty one."""
    longest_first = study.column(
        """SELECT id FROM draws JOIN sentences ON id = sentence_id
           WHERE round_id = ? ORDER BY end - start DESC""",
        [number],
    )
    awaited = (id for id in longest_first if is_awaited(study, id))
    return study.value("SELECT text FROM sentences WHERE id = ?", [next(awaited, 0)]) or ""
