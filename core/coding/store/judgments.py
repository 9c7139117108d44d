"""Judgments, rulings and answer keys. The first two are only ever added, and the latest counts."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime, timedelta
from itertools import groupby, starmap

from core.coding.judgments import AgreedLabel, Answer, Basis, ItemAnswers, Judgment, Ruling
from core.coding.store.codebook import load_codebook
from core.corpus.documents import Unit
from core.corpus.units import unit_of
from core.study.database import now
from core.study.file import Study

_IN_ROUND = """question_id = :question
    AND (round_id = :round OR (:round IS NULL AND NOT is_practice))"""


def current_judgments(
    study: Study, round: int | None = None, sentence_id: int | None = None
) -> list[Judgment]:
    """The judgments that count in one round, or in all but practice, by sentence and rank."""
    rows = study.rows(
        f"""SELECT sentence_id, document_id, evaluator, label, seconds, note, rank, round_id
           FROM current_judgments WHERE {_IN_ROUND}
           {"" if sentence_id is None else "AND sentence_id = :sentence"}
           ORDER BY sentence_id, rank""",
        {"question": study.question_id, "round": round, "sentence": sentence_id},
    )
    return [Judgment(*row) for row in rows]


def bare_judgments(study: Study, round: int | None = None) -> list[Judgment]:
    """The same in no order, with only what α needs, which are much quicker to read."""
    rows = study.rows(
        f"""SELECT sentence_id, document_id, evaluator, label FROM current_judgments
            WHERE {_IN_ROUND}""",
        {"question": study.question_id, "round": round},
    )
    return list(starmap(Judgment, rows))


def item_notes(study: Study) -> dict[tuple[int, str], str]:
    """By sentence and evaluator, the notes that came with their answers to other questions."""
    rows = study.rows(
        """SELECT sentence_id, e.name, group_concat(note, ' ')
           FROM latest_judgments JOIN evaluators e ON e.id = evaluator_id
           WHERE question_id != ? AND note != '' GROUP BY sentence_id, evaluator_id""",
        [study.question_id],
    )
    return {(id, name): note for id, name, note in rows}


def current_flags(study: Study) -> list[Judgment]:
    """Each flag of someone who counts, as a judgment without a label. Dropping keeps them."""
    rows = study.rows(
        """SELECT j.sentence_id, s.document_id, e.name, '', j.seconds, max(j.note), 0, d.round_id
           FROM latest_judgments j
           CROSS JOIN sentences s ON s.id = j.sentence_id
           JOIN evaluators e ON e.id = j.evaluator_id
           LEFT JOIN draws d ON d.sentence_id = j.sentence_id
           WHERE j.is_flagged AND e.id NOT IN (SELECT evaluator_id FROM exclusions)
           GROUP BY j.sentence_id, e.id"""
    )
    return [Judgment(*row) for row in rows]


def awaited_sentences(study: Study) -> set[int]:
    """The sentences that someone has yet to judge, in a round that is still open."""
    return set(study.column("SELECT sentence_id FROM awaited_sentences"))


def is_awaited(study: Study, sentence_id: int) -> bool:
    return bool(study.value("SELECT 1 FROM awaited_sentences WHERE sentence_id = ?", [sentence_id]))


def add_answer(
    study: Study, evaluator_id: int, sentence_id: int, answer: Answer, question_id: int = 0
) -> None:
    """Store an answer that was given on the Label page. Merged ones go through `merged_work`."""
    study.execute(
        """INSERT INTO judgments
               (id, sentence_id, evaluator_id, question_id,
                label, is_flagged, note, seconds, made_at)
           VALUES ((SELECT id + 1 FROM last_judgment), ?, ?, ?, ?, ?, ?, ?, ?)""",
        [
            sentence_id,
            evaluator_id,
            question_id or study.question_id,
            *answer_values(answer),
            now(),
        ],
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

    Substitutes for flagged sentences follow their round, as a batch of their own.
    """
    rows = study.rows(
        """SELECT sentence_id, drawn_at, round_id, substitute_for NOT NULL
           FROM draws JOIN rounds r ON r.id = round_id WHERE NOT is_practice
           UNION ALL
           SELECT sentence_id, min(coalesce(h.made_at, '')), h.id, 0
           FROM judgments LEFT JOIN history h ON h.id = history_id
           LEFT JOIN draws USING (sentence_id) LEFT JOIN rounds r ON r.id = round_id
           WHERE sentence_id NOT NULL
             AND (r.id IS NULL OR (h.made_at < r.drawn_at AND NOT r.is_practice))
           GROUP BY sentence_id
           ORDER BY 2, 3, 4, 1"""
    )
    firsts: dict[int, tuple[object, ...]] = {}  # a round may draw what a merge brought before
    for id, *batch in rows:
        firsts.setdefault(id, tuple(batch))
    return [list(batch) for _, batch in groupby(firsts, key=firsts.__getitem__)]


def count_judgments(study: Study) -> int:
    """One that was replaced or undone is not counted, so this reads them all."""
    return int(study.value("SELECT count(*) FROM current_judgments"))


def count_work_ever_given(study: Study) -> int:
    """The judgments or the assignments, whichever are more. It is at once, and may be too high."""
    return int(
        study.value(
            """SELECT max((SELECT coalesce(max(id), 0) FROM judgments),
                          (SELECT coalesce(max(rowid), 0) FROM assignments))"""
        )
    )


def has_gold(study: Study) -> bool:
    sql = "SELECT 1 FROM current_judgments WHERE question_id = ? AND NOT is_practice LIMIT 1"
    return bool(study.value(sql, [study.question_id]))


def answer_from(row: sqlite3.Row) -> Answer:
    return Answer(row["label"], bool(row["is_flagged"]), row["note"], row["seconds"])


def answer_values(answer: Answer) -> tuple[object, ...]:
    """An answer as the values of the columns label, is_flagged, note and seconds."""
    return answer.label, answer.is_flagged, answer.note, answer.seconds


def time_after(previous: str | None) -> str:
    """Now, or just after `previous` if a clock is wrong: a time tells a change from the others."""
    if previous is None:
        return now()
    soonest = datetime.fromisoformat(previous) + timedelta(milliseconds=1)
    return max(now(), soonest.isoformat(timespec="milliseconds"))


def current_rulings(study: Study, sentence_id: int | None = None) -> dict[int, Ruling]:
    rows = study.rows(
        """SELECT sentence_id, label, needs_another_look, reason, (
               SELECT max(id) FROM rulings WHERE sentence_id = r.sentence_id AND question_id = ?1
           ) FROM current_rulings r WHERE question_id = ?1 AND (?2 IS NULL OR sentence_id = ?2)""",
        [study.question_id, sentence_id],
    )
    return {id: Ruling(label, bool(again), *rest) for id, label, again, *rest in rows}


def add_ruling(study: Study, sentence_id: int, ruling: Ruling | None) -> None:
    """Store a ruling with the judgments that it is made on, or withdraw it with None.

    One that was stored before, and is brought back or given another reason, keeps those it had.
    """
    values = {
        "sentence": sentence_id,
        "question": study.question_id,
        "label": ruling and ruling.label,
        "reason": ruling.reason if ruling else "",
        "earlier": ruling and ruling.id,
        "now": now(),
    }
    id = study.insert(
        """INSERT INTO rulings (sentence_id, question_id, label, reason, made_at, last_judgment)
           SELECT :sentence, :question, :label, :reason, :now,
                  coalesce((SELECT last_judgment FROM rulings WHERE id = :earlier), id)
           FROM last_judgment""",
        values,
    )
    study.execute(
        """INSERT INTO seen_judgments (ruling_id, judgment_id)
           SELECT :id, judgment_id FROM seen_judgments WHERE ruling_id = :earlier
           UNION ALL
           SELECT :id, id FROM current_judgments
           WHERE sentence_id = :sentence AND question_id = :question AND :earlier IS NULL""",
        values | {"id": id},
    )


def is_open_to_ruling(study: Study, sentence_id: int) -> bool:
    """Whether it has a judgment that counts, and awaits no other."""
    sql = "SELECT 1 FROM current_judgments WHERE sentence_id = ? AND question_id = ?"
    is_judged = study.value(sql, [sentence_id, study.question_id])
    return bool(is_judged) and not is_awaited(study, sentence_id)


def count_unsettled(study: Study) -> int:
    """How many answers to the question need a ruling at the fine level, and can be given one now.

    It knows nothing of conditions, so it is for a question that is always asked.
    """
    return int(
        study.value(
            """WITH ruled AS MATERIALIZED (SELECT * FROM current_rulings WHERE question_id = ?1),
                    classes AS MATERIALIZED (SELECT * FROM label_classes WHERE question_id = ?1)
               SELECT count(*) FROM (
                   SELECT sentence_id, max(
                       count(DISTINCT iif(coarse IS NULL, label, fine)), count(DISTINCT coarse)
                   ) AS labels
                   FROM current_judgments j LEFT JOIN classes USING (label)
                   WHERE j.question_id = ?1 AND NOT is_practice GROUP BY sentence_id
               ) LEFT JOIN ruled USING (sentence_id)
               WHERE coalesce(needs_another_look, labels > 1)
                 AND sentence_id NOT IN (SELECT sentence_id FROM awaited_sentences)""",
            [study.question_id],
        )
    )


def contexts(study: Study, sentence_ids: Collection[int]) -> dict[int, tuple[str, str]]:
    """What stands before each sentence, and after it. A whole document has its headline before."""
    rows = study.rows(
        """SELECT s.id, coalesce(earlier.text, iif(?, d.title, '')), coalesce(later.text, '')
           FROM sentences s
           JOIN documents d ON d.id = s.document_id
           LEFT JOIN sentences earlier
                ON earlier.document_id = s.document_id AND earlier.position = s.position - 1
           LEFT JOIN sentences later
                ON later.document_id = s.document_id AND later.position = s.position + 1
           WHERE s.id IN (SELECT value FROM json_each(?))""",
        [unit_of(study) is Unit.DOCUMENT, json.dumps(list(sentence_ids))],
    )
    return {id: (before, after) for id, before, after in rows}


def contexts_shown(study: Study, sentence_ids: Collection[int]) -> dict[int, tuple[str, str]]:
    """The contexts of those whose round showed them to evaluators."""
    shown = study.column(
        """SELECT d.sentence_id FROM draws d
           JOIN rounds r ON r.id = d.round_id AND json_extract(r.protocol, '$.shows_context')
           WHERE d.sentence_id IN (SELECT value FROM json_each(?))""",
        [json.dumps(list(sentence_ids))],
    )
    return contexts(study, shown)


def round_sentences(study: Study, round: int) -> list[int]:
    """The ids of a round's sentences, without those that were dropped."""
    return study.column(
        "SELECT sentence_id FROM draws WHERE round_id = ? AND NOT is_dropped ORDER BY 1", [round]
    )


def stated_labels(study: Study, round: int) -> dict[int, AgreedLabel]:
    """Each sentence's entry in the answer key or its ruling, whichever was made later."""
    rows = study.rows(
        """SELECT * FROM (
               SELECT sentence_id, question_id, label, reason, made_at, :ruling AS basis
               FROM current_rulings
               UNION ALL
               SELECT sentence_id, k.question_id, coalesce(f.label, k.label), reason, made_at, :key
               FROM answer_keys k
               LEFT JOIN former_labels f ON f.question_id = k.question_id AND f.former = k.label
           ) JOIN draws USING (sentence_id)
           WHERE question_id = :question AND round_id = :round AND NOT is_dropped
           ORDER BY made_at""",
        {"question": study.question_id, "round": round, "ruling": Basis.RULING, "key": Basis.KEY},
    )
    return {
        row["sentence_id"]: AgreedLabel(row["label"], row["reason"], Basis(row["basis"]))
        for row in rows
    }


def store_entry(study: Study, sentence_id: int, entry: AgreedLabel | None) -> None:
    slot = sentence_id, study.question_id
    study.execute("DELETE FROM answer_keys WHERE sentence_id = ? AND question_id = ?", slot)
    if entry:
        study.execute(
            """INSERT INTO answer_keys (sentence_id, question_id, label, reason, made_at)
               VALUES (?, ?, ?, ?, ?)""",
            [*slot, entry.label, entry.reason, now()],
        )


def given_answers(
    study: Study, round: int, evaluator_id: int | None = None
) -> dict[int, dict[int, ItemAnswers]]:
    """A round's answers, by evaluator and then by sentence. Excluded evaluators are included."""
    given: dict[int, dict[int, dict[int, Answer]]] = defaultdict(lambda: defaultdict(dict))
    for evaluator, sentence, question, label, is_flagged, note, seconds in study.rows(
        f"""SELECT evaluator_id, sentence_id, question_id, label, is_flagged, note, seconds
            FROM draws CROSS JOIN latest_judgments j USING (sentence_id)
            WHERE round_id = :round AND NOT is_dropped
            {"" if evaluator_id is None else "AND evaluator_id = :evaluator"}
            ORDER BY evaluator_id, j.id""",
        {"round": round, "evaluator": evaluator_id},
    ):
        given[evaluator][sentence][question] = Answer(label, bool(is_flagged), note, seconds)
    codebook = load_codebook(study)
    return {
        evaluator: {id: ItemAnswers(codebook, answers) for id, answers in theirs.items()}
        for evaluator, theirs in given.items()
    }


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
        """INSERT OR IGNORE INTO final_answers (evaluator_id, sentence_id, question_id, judgment_id)
           SELECT evaluator_id, sentence_id, question_id, id FROM latest_judgments
           WHERE evaluator_id = ? AND sentence_id = ? AND (label NOT NULL OR is_flagged)""",
        [(evaluator_id, id) for id in sentence_ids],
    )


def final_answers(
    study: Study, evaluator_id: int, sentence_id: int | None = None
) -> dict[int, ItemAnswers]:
    """For each sentence that their feedback has shown, the answers that they had given."""
    given: dict[int, dict[int, Answer]] = defaultdict(dict)
    for row in study.rows(
        f"""SELECT f.sentence_id, f.question_id, label, is_flagged, note, seconds
            FROM final_answers f JOIN relabelled_judgments j ON j.id = f.judgment_id
            WHERE f.evaluator_id = :evaluator
            {"" if sentence_id is None else "AND f.sentence_id = :sentence"}""",
        {"evaluator": evaluator_id, "sentence": sentence_id},
    ):
        given[row["sentence_id"]][row["question_id"]] = answer_from(row)
    codebook = load_codebook(study)
    return {id: ItemAnswers(codebook, answers) for id, answers in given.items()}


def restore_final_answers(
    study: Study, evaluator_id: int, sentence_ids: Iterable[int], merge: int
) -> int:
    """Give a merge the final answers about its sentences that an undo took, and say how many."""
    if not study.value("SELECT 1 FROM final_answers WHERE evaluator_id = ?", [evaluator_id]):
        return 0
    return study.execute(
        """INSERT INTO judgments (id, sentence_id, evaluator_id, question_id,
                                  label, is_flagged, note, seconds, made_at, history_id)
           SELECT (SELECT id FROM last_judgment) + row_number() OVER (),
                  f.sentence_id, f.evaluator_id, f.question_id, blind.label, blind.is_flagged,
                  coalesce(held.note, blind.note), blind.seconds, blind.made_at, ?
           FROM final_answers f
           JOIN relabelled_judgments blind ON blind.id = f.judgment_id
           LEFT JOIN relabelled_judgments held ON held.id = (
               SELECT max(id) FROM judgments WHERE sentence_id = f.sentence_id
                 AND evaluator_id = f.evaluator_id AND question_id = f.question_id)
           WHERE f.evaluator_id = ? AND f.sentence_id IN (SELECT value FROM json_each(?))
             AND (held.label, held.is_flagged) IS NOT (blind.label, blind.is_flagged)""",
        [merge, evaluator_id, json.dumps(list(sentence_ids))],
    )
