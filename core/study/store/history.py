"""The list of a study's imports and merges."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from core.base.imports import on_first_use
from core.study.database import now
from core.study.file import Study
from core.study.history import EntryKind, HistoryEntry

with on_first_use():
    from core.study.store import changed_rows


def history(study: Study) -> list[HistoryEntry]:
    return [
        HistoryEntry(
            number=row["id"],
            kind=EntryKind(row["kind"]),
            files=tuple(json.loads(row["files"])),
            made_at=row["made_at"],
            documents=row["documents"],
            judgments=row["judgments"],
            updates=row["updates"],
            is_undone=row["undone_at"] is not None,
            can_be_undone=bool(row["can_be_undone"]),
        )
        for row in study.rows("SELECT * FROM history ORDER BY id")
    ]


@contextmanager
def recording_import(study: Study, paths: Iterable[Path]) -> Iterator[None]:
    """A transaction whose writes can be undone later, whichever tables they are in."""
    with _recording(study, EntryKind.IMPORT, paths) as number:
        with changed_rows.logging_changes(study, number):
            yield
        updates = changed_rows.count_updates(study, number)
        study.execute("UPDATE history SET updates = ? WHERE id = ?", [updates, number])


@contextmanager
def recording_merge(study: Study, paths: Iterable[Path]) -> Iterator[int]:
    """A transaction that yields the number to which the merge's judgments point."""
    with _recording(study, EntryKind.MERGE, paths) as number:
        before = study.value("SELECT id FROM last_judgment")
        yield number
        study.execute(
            """UPDATE history SET judgments = (SELECT count(*) FROM judgments WHERE id > ?)
               WHERE id = ?""",
            [before, number],
        )


@contextmanager
def _recording(study: Study, kind: EntryKind, paths: Iterable[Path]) -> Iterator[int]:
    files = json.dumps([str(path.resolve()) for path in paths])
    with study.transaction():
        number = study.insert(
            "INSERT INTO history (kind, files, made_at) VALUES (?, ?, ?)", [kind, files, now()]
        )
        before = study.last_id("documents")
        yield number
        added = study.execute(
            """INSERT INTO added_documents (document_id, history_id)
               SELECT id, ? FROM documents WHERE id > ?""",
            [number, before],
        )
        study.execute("UPDATE history SET documents = ? WHERE id = ?", [added, number])


def mark_undone(study: Study, number: int) -> None:
    study.execute("UPDATE history SET undone_at = ? WHERE id = ?", [now(), number])


def documents_added(study: Study, number: int) -> list[int]:
    return study.column("SELECT document_id FROM added_documents WHERE history_id = ?", [number])


def documents_of_undone_merges(study: Study) -> list[int]:
    """The loose sentences that outlived their merge, because something else rested on them."""
    return study.column(
        """SELECT document_id FROM added_documents WHERE history_id IN (
               SELECT id FROM history WHERE kind = 'merge' AND undone_at NOT NULL)"""
    )
