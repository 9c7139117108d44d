"""What merges brought from each evaluator, and the judgments that came of it."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from core.base.errors import Said
from core.coding.judgments import Answer
from core.coding.merging.versions import Slot, TimedAnswer, Timing, Version, Work
from core.coding.store.codebook import load_codebook
from core.coding.store.judgments import answer_values, restore_final_answers
from core.study.database import now
from core.study.file import Study

_MAPPING = "mapping of merge "


@dataclass(frozen=True)
class StoredWork:
    number: int
    """Of its merge, in the history."""
    first_judgment: int
    """The id that is set aside for its first slot. Those of the others follow."""
    work: Work


class StoredJudgment(NamedTuple):
    id: int
    slot: Slot
    answer: Answer
    made_at: str | None
    """None, in one that is yet to be stored, stands for now."""


JudgmentValues = tuple[int, Slot, Answer, str | None]
"""The same as a plain tuple, which is several times as quick to make."""


def store_work(study: Study, number: int, work: Work) -> StoredWork:
    first = study.value("SELECT id FROM last_judgment") + 1
    content = {
        "versions": [_version_json(version) for version in work.versions],
        "choices": list(work.choices.items()),
        "replaces": work.replaces,
        "cells": {id: it for version in work.versions for id, it in version.cells.items()},
    }
    study.execute(
        """INSERT INTO merged_work (history_id, evaluator_id, first_judgment, last_judgment, work)
           VALUES (?, ?, ?, ?, ?)""",
        [number, work.evaluator_id, first, first + len(work.slots) - 1, json.dumps(content)],
    )
    return StoredWork(number, first, work)


def stored_work(study: Study) -> list[StoredWork]:
    """The work of all merges that were not undone, in order, with today's labels."""
    questions = load_codebook(study).by_id

    @cache
    def answer(question: int, label: str | None, *rest: Any) -> Answer:
        is_known = label and question in questions
        return Answer(questions[question].current(label or "") if is_known else None, *rest)

    found = []
    for row in study.rows("SELECT * FROM merged_work ORDER BY first_judgment"):
        content, evaluator_id = json.loads(row["work"]), row["evaluator_id"]
        versions = [_version(evaluator_id, each, answer) for each in content["versions"]]
        choices = {(id, question): choice for (id, question), choice in content["choices"]}
        work = Work(evaluator_id, versions, choices, content["replaces"])
        found.append(StoredWork(row["history_id"], row["first_judgment"], work))
    return found


def judgments_by(study: Study, evaluator_ids: Collection[int]) -> dict[int, list[StoredJudgment]]:
    """The judgments of each of these evaluators, earliest first, without the withdrawn ones."""
    answer = cache(Answer)
    found: dict[int, list[StoredJudgment]] = defaultdict(list)
    for (
        evaluator_id,
        id,
        sentence_id,
        question,
        label,
        is_flagged,
        note,
        seconds,
        made_at,
    ) in study.stream(
        """SELECT evaluator_id, id, sentence_id, question_id,
                  label, is_flagged, note, seconds, made_at
           FROM relabelled_judgments WHERE evaluator_id IN (SELECT value FROM json_each(?))
           ORDER BY id""",
        [json.dumps(list(evaluator_ids))],
    ):
        given = answer(label, bool(is_flagged), note, seconds)
        found[evaluator_id].append(StoredJudgment(id, (sentence_id, question), given, made_at))
    return found


def merged_cells(study: Study) -> dict[tuple[str, int], dict[str, str]]:
    """By evaluator and sentence, what the other columns of merged tables held."""
    rows = study.rows(
        """SELECT e.name, json_extract(work, '$.cells')
           FROM merged_work JOIN evaluators e ON e.id = evaluator_id ORDER BY first_judgment"""
    )
    return {(name, int(id)): it for name, all in rows for id, it in json.loads(all or "{}").items()}


def store_mapping(study: Study, number: int, header: Sequence[str], said: Sequence[Said]) -> None:
    study.set_setting(f"{_MAPPING}{number}", json.dumps([number, sorted(header), said]))


def stored_mappings(study: Study) -> dict[tuple[str, ...], tuple[int, list[Said]]]:
    """By a table's sorted columns, the last merge that was told how to read them, and what."""
    found = study.column("SELECT value FROM settings WHERE name LIKE ?", [f"{_MAPPING}%"])
    return {
        tuple(header): (number, [(option, value) for option, value in said])
        for number, header, said in sorted(map(json.loads, found))
    }


def add_judgments(study: Study, of: StoredWork, judgments: Iterable[JudgmentValues]) -> int:
    """Add them, and any final answers that its sentences then lack. Return how many those are."""
    number, evaluator_id, time = of.number, of.work.evaluator_id, now()
    study.insert_many(
        """INSERT INTO judgments (id, history_id, sentence_id, question_id, evaluator_id,
                                  label, is_flagged, note, seconds, made_at)""",
        "(?, ?, ?, ?, ?, nullif(?, ''), ?, ?, nullif(?, -1), ?)",
        (
            # Python binds None and bool several times as slowly as a plain number or a string.
            (
                id,
                number,
                sentence_id,
                question_id,
                evaluator_id,
                answer.label or "",
                int(answer.is_flagged),
                answer.note,
                -1 if answer.seconds is None else answer.seconds,
                made_at or time,
            )
            for id, (sentence_id, question_id), answer, made_at in judgments
        ),
    )
    sentence_ids = (id for it in of.work.versions for id, _ in (*it.answers, *it.blanks))
    return restore_final_answers(study, evaluator_id, sentence_ids, number)


def withdraw_merge(study: Study, number: int) -> int:
    """Take a merge's judgments off their sentences and evaluators, and return how many."""
    study.execute(
        """INSERT INTO withdrawn_judgments (judgment_id, evaluator, text)
           SELECT j.id, e.name, s.text FROM judgments j
           CROSS JOIN evaluators e ON e.id = j.evaluator_id
           CROSS JOIN sentences s ON s.id = j.sentence_id
           WHERE j.history_id = ?""",
        [number],
    )
    study.execute("DELETE FROM settings WHERE name = ?", [f"{_MAPPING}{number}"])
    for table in ("merged_work", "arrivals"):
        study.execute(f"DELETE FROM {table} WHERE history_id = ?", [number])
    study.execute(
        """INSERT INTO arrivals (evaluator_id)
           SELECT DISTINCT evaluator_id FROM blocks EXCEPT SELECT evaluator_id FROM arrivals"""
    )
    return study.execute(
        "UPDATE judgments SET sentence_id = NULL, evaluator_id = NULL WHERE history_id = ?",
        [number],
    )


def _version_json(version: Version) -> dict[str, object]:
    """A version as it is stored. An `Answer` that many rows share is written once."""
    distinct = {id(answer): answer for answer in version.answers.values()}
    places = {key: place for place, key in enumerate(distinct)}
    return {
        "source": version.source,
        "timing": version.timing,
        "account": version.account,
        "sentences": [sentence for sentence, _ in version.answers],
        "questions": [question for _, question in version.answers],
        "answers": [places[id(answer)] for answer in version.answers.values()],
        "distinct": list(map(answer_values, distinct.values())),
        "steps": [
            [slot, [[step.made_at, *answer_values(step.answer)] for step in steps]]
            for slot, steps in version.steps.items()
        ],
        "blanks": sorted(version.blanks),
        "has_notes": version.has_notes,
    }


def _version(evaluator_id: int, stored: Any, answer: Callable[..., Answer]) -> Version:
    questions = stored["questions"]
    distinct = {
        question: [answer(question, *values) for values in stored["distinct"]]
        for question in set(questions)
    }
    slots = zip(stored["sentences"], questions, strict=True)
    return Version(
        evaluator_id,
        stored["source"],
        Timing(stored["timing"]),
        {slot: distinct[slot[1]][at] for slot, at in zip(slots, stored["answers"], strict=True)},
        {
            (id, question): [TimedAnswer(answer(question, *it), made_at) for made_at, *it in steps]
            for (id, question), steps in stored["steps"]
        },
        stored["account"],
        frozenset(map(tuple, stored["blanks"])),
        stored["has_notes"],
    )
