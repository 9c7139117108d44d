"""A history for a study that kept none.

Format 1 has no record of imports, and of each merge only a digest of each evaluator's answers.
Where a run of judgments has that very digest, they are known to be that merge's.
"""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

import sqlite_utils

_ONE_MERGE = timedelta(seconds=5)


@dataclass
class _Merge:
    file: str
    made_at: str
    last_at: str
    digests: list[str] = field(default_factory=list)


def upgrade(database: sqlite_utils.Database) -> None:
    imported = database.execute("SELECT count(*) FROM documents WHERE kind != 'sentence'")
    if documents := imported.fetchone()[0]:
        database.execute(
            """INSERT INTO history (kind, files, made_at, documents, can_be_undone)
               VALUES ('import', '[]', '', ?, 0)""",
            [documents],
        )

    runs = {digest: run for run in _runs(database) for digest in _digests(run)}
    merges = _merges(database)
    # A later merge that changed only some labels may rest on an earlier one for the others.
    last_unknown = max(
        (place for place, it in enumerate(merges) if not runs.keys() >= set(it.digests)), default=-1
    )
    for place, merge in enumerate(merges):
        theirs = [runs[digest] for digest in merge.digests if digest in runs]
        number = database.execute(
            """INSERT INTO history (kind, files, made_at, judgments, can_be_undone)
               VALUES ('merge', ?, ?, ?, ?)""",
            [json.dumps([merge.file]), merge.made_at, sum(map(len, theirs)), place > last_unknown],
        ).lastrowid
        for digest in merge.digests:
            database.execute(
                "INSERT INTO merged_digests (digest, history_id) VALUES (?, ?)", [digest, number]
            )
        for run in theirs:
            database.execute(
                "UPDATE judgments SET history_id = ? WHERE id BETWEEN ? AND ?",
                [number, run[0]["id"], run[-1]["id"]],
            )
    database.executescript(
        """
        DROP TABLE format_1_work;

        INSERT INTO arrivals (id, evaluator_id, history_id)
        SELECT e.id, e.id, iif(e.id IN (SELECT evaluator_id FROM blocks), NULL, first.history_id)
        FROM evaluators e LEFT JOIN (
            SELECT evaluator_id, history_id, min(id) FROM judgments GROUP BY evaluator_id
        ) first ON first.evaluator_id = e.id;

        INSERT INTO arrivals (evaluator_id, history_id)
        SELECT evaluator_id, history_id FROM judgments
        GROUP BY evaluator_id, history_id ORDER BY min(id);

        INSERT INTO added_documents (document_id, history_id)
        SELECT document_id, history_id FROM (
            SELECT s.document_id, j.history_id, min(j.id) FROM judgments j
            CROSS JOIN sentences s ON s.id = j.sentence_id
            CROSS JOIN documents d ON d.id = s.document_id AND d.kind = 'sentence'
            GROUP BY s.document_id
        ) WHERE history_id NOT NULL;
        """
    )


def _merges(database: sqlite_utils.Database) -> list[_Merge]:
    """One for each time that a file was merged."""
    merges: list[_Merge] = []
    for digest, file, time in database.execute(
        "SELECT digest, file, merged_at FROM format_1_work ORDER BY merged_at, file"
    ).fetchall():
        last = merges[-1] if merges else None
        if not last or last.file != file or _gap(last.last_at, time) > _ONE_MERGE:
            merges.append(last := _Merge(file, time, time))
        last.last_at = time
        last.digests.append(digest)
    return merges


def _gap(earlier: str, later: str) -> timedelta:
    return datetime.fromisoformat(later) - datetime.fromisoformat(earlier)


def _runs(database: sqlite_utils.Database) -> Iterator[list[Any]]:
    """Consecutive judgments by one evaluator, each of another sentence."""
    run: dict[int, Any] = {}
    evaluator = None
    for row in database.query("SELECT * FROM judgments ORDER BY id"):
        if run and (row["evaluator_id"] != evaluator or row["sentence_id"] in run):
            yield list(run.values())
            run = {}
        evaluator = row["evaluator_id"]
        run[row["sentence_id"]] = row
    if run:
        yield list(run.values())


def _digests(run: list[Any]) -> Iterator[str]:
    """As it would be from a sheet, which has no times, and from a packet."""
    for is_timed in (False, True):
        content = [
            (
                row["sentence_id"],
                row["label"] or "",
                bool(row["is_flagged"]),
                row["note"],
                row["made_at"] if is_timed else None,
            )
            for row in sorted(run, key=lambda row: row["sentence_id"])
        ]
        yield hashlib.sha256(json.dumps([run[0]["evaluator_id"], content]).encode()).hexdigest()
