"""What a study and a packet share: a checked SQLite file that is written all or nothing."""

import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from types import TracebackType
from typing import Any, ClassVar, Self
from urllib.parse import quote

from core.records.errors import Refusal
from core.records.files import application_id, is_open_study, replacing
from core.records.progress import Progress, silent

Parameters = Sequence[object] | Mapping[str, object]

LOCK_WAIT_SECONDS = 5.0

_DAMAGED = "is damaged. Go back to a copy of it."
_READ_ONLY = "can't be written. Copy it to a folder that you can write to, and open the copy."
_CAUSES = {
    sqlite3.SQLITE_BUSY: "is being written by another window or command. Try again when it ends.",
    sqlite3.SQLITE_FULL: "can't grow, because the disk is full. Free some space and try again.",
    sqlite3.SQLITE_IOERR: "can't be read or written. Check that its disk is there and not full.",
    sqlite3.SQLITE_CANTOPEN: "can't be opened. Check that you can read it and write to its folder.",
    sqlite3.SQLITE_READONLY: _READ_ONLY,
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: "is not a file that Aisle made, or is damaged.",
}


def now() -> str:
    """The time as the files store it."""
    return datetime.now(UTC).isoformat(timespec="milliseconds")


@dataclass(frozen=True)
class Format:
    noun: str
    application_id: int
    version: int
    journal_mode: str


class Database:
    format: ClassVar[Format]

    def __init__(self, path: Path) -> None:
        """Open an existing file. One of another kind or a newer format is refused untouched."""
        self.path = path
        if not path.is_file():
            raise Refusal(f"There is no {self.format.noun} at {path}.")
        with _explained(path):
            self._connection = _connect(path)
        try:
            self._check_format()
            self.execute("PRAGMA foreign_keys = ON")
            self.execute("PRAGMA trusted_schema = OFF")  # files come from other people
        except BaseException:
            self.close()
            raise

    @classmethod
    def _create(cls, path: Path, schema: str) -> Self:
        """Build the file under another name, so that a crash leaves no half-made one."""
        with replacing(path) as draft, _explained(path), closing(sqlite3.connect(draft)) as new:
            new.executescript(
                f"PRAGMA application_id = {cls.format.application_id};"
                f"PRAGMA user_version = {cls.format.version};"
                f"BEGIN; {schema}; COMMIT;"
                f"PRAGMA journal_mode = {cls.format.journal_mode};"
            )
        return cls(path)

    @classmethod
    def recognises(cls, path: Path) -> bool:
        return application_id(path) == cls.format.application_id

    def _check_format(self) -> None:
        if self.value("PRAGMA application_id") != self.format.application_id:
            raise Refusal(f"{self.path} is not an Aisle {self.format.noun}.")
        version = self.value("PRAGMA user_version")
        if version > self.format.version:
            raise Refusal(
                f"{self.path} was saved by a newer Aisle (format {version}; this one reads up to "
                f"{self.format.version}). Upgrade Aisle to open it."
            )
        self.value("SELECT count(*) FROM sqlite_schema")  # a truncated file fails here

    def execute(self, sql: str, parameters: Parameters = ()) -> int:
        """Run one statement, and return how many rows it changed."""
        with _explained(self.path):
            return self._connection.execute(sql, parameters).rowcount

    def execute_many(self, sql: str, rows: Iterable[Parameters]) -> None:
        with self.transaction():
            self._connection.executemany(sql, rows)

    def insert(self, sql: str, parameters: Parameters = ()) -> int:
        """Insert one row, and return its id."""
        with _explained(self.path):
            return self._connection.execute(sql, parameters).lastrowid or 0

    def rows(self, sql: str, parameters: Parameters = ()) -> list[Any]:
        with _explained(self.path):
            return self._connection.execute(sql, parameters).fetchall()

    def stream(self, sql: str, parameters: Parameters = ()) -> Iterator[Any]:
        """Rows one at a time. Don't write meanwhile: the snapshot may be stale, and is refused."""
        with _explained(self.path):
            yield from self._connection.execute(sql, parameters)

    def column(self, sql: str, parameters: Parameters = ()) -> list[Any]:
        return [row[0] for row in self.rows(sql, parameters)]

    def value(self, sql: str, parameters: Parameters = ()) -> Any:
        """The first value of the first row, or None."""
        return next(iter(self.column(sql, parameters)), None)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Write all or nothing. Inside another transaction, it is part of that one."""
        with _explained(self.path):
            if self._connection.in_transaction:
                yield
                return
            # A deferred transaction that reads first would fail at once on meeting a writer.
            self._connection.execute("BEGIN IMMEDIATE")
            with self._connection:
                yield

    def outside_writes(self) -> int:
        """A number that changes whenever another connection commits."""
        return int(self.value("PRAGMA data_version"))

    def revision(self) -> tuple[int, int]:
        """A value that changes with every write, through this connection or another."""
        return self.outside_writes(), self._connection.total_changes

    def save_copy(self, path: Path, progress: Progress = silent) -> None:
        """Copying the bytes of an open file would lose the rows that are still in its log."""
        if path.exists() and path.samefile(self.path):
            raise Refusal(f"{path} is the open {self.format.noun}. Give the copy another name.")
        if is_open_study(path):
            raise Refusal(f"{path} is open elsewhere. Close it, or give the copy another name.")
        with replacing(path) as draft, _explained(path), closing(sqlite3.connect(draft)) as copy:
            self._connection.backup(
                copy,
                pages=4096,
                progress=lambda _, left, total: progress("Copying", total - left, total),
            )

    def close(self) -> None:
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: object, trace: TracebackType | None
    ) -> None:
        self.close()


def _connect(path: Path) -> sqlite3.Connection:
    is_writable = os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)
    # Even a reader makes a log beside the file, unless it is told that the file can't change.
    mode = "mode=rw" if is_writable or is_open_study(path) else "mode=ro&immutable=1"
    address = f"file:{quote(os.fsencode(path.resolve()), safe='')}?{mode}"
    connection = sqlite3.connect(address, timeout=LOCK_WAIT_SECONDS, isolation_level=None, uri=True)
    connection.row_factory = sqlite3.Row
    return connection


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    """Tell a full disk, a lock or a damaged file from a bug."""
    try:
        yield
    except UnicodeEncodeError as error:  # stray bytes in an argument, from a console's code page
        raise Refusal(f"{error.object[:80]!a} is not valid text. Type it again.") from error
    except sqlite3.Error as error:
        primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if primary_code not in _CAUSES:
            raise
        raise Refusal(f"{path} {_CAUSES[primary_code]}") from error
