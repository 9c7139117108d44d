"""Rebuild the sheets that format 1 merged, of which it kept only a digest.

A sheet that the study has met changes nothing when it is merged again. What it said is found among
the judgments: those that its merge added, or all of an evaluator's as they stood just after it, in
the study or in one round. Whichever has the digest is the sheet.
"""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

import sqlite_utils

_LONGEST_MERGE = timedelta(minutes=1)

Sheet = list[dict[str, Any]]
"""Judgments by one evaluator, each of another sentence."""


def upgrade(database: sqlite_utils.Database) -> None:
    digests = defaultdict(set)
    for digest, number in database.execute("SELECT digest, history_id FROM merged_digests"):
        digests[number].add(digest)
    database.execute("DROP TABLE merged_digests")
    if not digests:
        return

    by_evaluator = defaultdict(list)
    for judgment in database.query(
        """SELECT j.*, round_id FROM judgments j LEFT JOIN draws USING (sentence_id)
           WHERE sentence_id NOT NULL ORDER BY j.id"""
    ):
        by_evaluator[judgment["evaluator_id"]].append(judgment)
    for merge in list(
        database.query("SELECT *, lead(made_at) OVER (ORDER BY id) next FROM history")
    ):
        for evaluator, judgments in by_evaluator.items() if merge["id"] in digests else ():
            candidates = {_digest(evaluator, it): it for it in _candidates(merge, judgments) if it}
            if sheets := [
                it for digest, it in candidates.items() if digest in digests[merge["id"]]
            ]:
                _store(database, merge, evaluator, sheets)


def _candidates(merge: dict[str, Any], judgments: Sheet) -> Iterator[Sheet]:
    latest = datetime.fromisoformat(merge["made_at"]) + _LONGEST_MERGE
    end = min(filter(None, [merge["next"], latest.isoformat(timespec="milliseconds")]))
    then = list({it["sentence_id"]: it for it in judgments if it["made_at"] < end}.values())
    yield then
    for round in {it["round_id"] for it in then}:
        yield [it for it in then if it["round_id"] == round]
    added: dict[int, dict[str, Any]] = {}
    for judgment in (it for it in judgments if it["history_id"] == merge["id"]):
        if judgment["sentence_id"] in added:  # the same file, merged again at once
            yield list(added.values())
            added = {}
        added[judgment["sentence_id"]] = judgment
    yield list(added.values())


def _digest(evaluator: int, sheet: Sheet) -> str:
    content = sorted(
        (it["sentence_id"], it["label"] or "", bool(it["is_flagged"]), it["note"], None)
        for it in sheet
    )
    return hashlib.sha256(json.dumps([evaluator, content]).encode()).hexdigest()


def _store(
    database: sqlite_utils.Database, merge: dict[str, Any], evaluator: int, sheets: list[Sheet]
) -> None:
    versions = [
        {
            "source": json.loads(merge["files"])[0],
            "timing": "none",
            "account": "",
            "sentences": [it["sentence_id"] for it in sheet],
            "answers": list(range(len(sheet))),
            "distinct": [
                [it["label"], bool(it["is_flagged"]), it["note"], it["seconds"]] for it in sheet
            ],
            "steps": [],
        }
        for sheet in sheets
    ]
    work = json.dumps({"versions": versions, "choices": [], "replaces": False})
    ids = [it["id"] for sheet in sheets for it in sheet]
    database.execute(
        """INSERT INTO merged_work (history_id, evaluator_id, first_judgment, last_judgment, work)
           VALUES (?, ?, ?, ?, ?)""",
        [merge["id"], evaluator, min(ids), max(ids), work],
    )
    # Undoing an earlier merge weighs this work again, under an id for each sentence in turn.
    if len(sheets) > 1 or ids != list(range(ids[0], ids[0] + len(ids))):
        database.execute("UPDATE history SET can_be_undone = 0 WHERE id < ?", [merge["id"]])
