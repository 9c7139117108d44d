"""What a study and a packet share: a checked SQLite file that is written all or nothing."""

import itertools
import logging
import os
import sqlite3
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import chain, islice
from pathlib import Path
from types import TracebackType
from typing import Any, ClassVar, Self, TypeVar
from urllib.parse import quote

from core.base.errors import Refusal
from core.base.files import application_id, is_open_study, replacing
from core.base.progress import Progress, silent

T = TypeVar("T")
Parameters = Sequence[object] | Mapping[str, object]

_ROWS_AT_ONCE = 200

LOCK_WAIT_SECONDS = 5.0
BACKUP_SUFFIX = ".bak"
"""Of the copy that an upgrade keeps of the old file."""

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
    page_size: int = 4096
    """In bytes, for new files. Larger pages store much text faster, and make small files larger."""


class Database:
    format: ClassVar[Format]

    def __init__(self, path: Path, *, read_only: bool = False) -> None:
        """Open an existing file. One of another kind or a newer format is refused untouched.

        An older file is upgraded. If it is only to be read, a temporary copy is upgraded instead.
        """
        self.path = path
        self.upgrade_note = ""
        """What to tell the user, if opening the file upgraded it."""
        self._kept: dict[object, tuple[object, Any]] = {}
        if not path.is_file():
            raise Refusal(f"There is no {self.format.noun} at {path}.")
        with explained(path):
            self._connection = connect(path)
        try:
            if self._checked_version() < self.format.version:
                if read_only or not is_writable(path):
                    self._upgrade_temporary_copy()
                else:
                    self._upgrade_in_place()
            self.execute("PRAGMA foreign_keys = ON")  # after an upgrade, which replaces tables
            self.execute("PRAGMA cache_size = -32000")  # kB; imports and merges outgrow the default
        except BaseException:
            self.close()
            raise

    @staticmethod
    def schema() -> str:
        """The SQL that makes an empty file of the current format."""
        raise NotImplementedError

    @classmethod
    def create_empty(cls, path: Path) -> Self:
        """Build the file under another name, so that a crash leaves no half-made one."""
        with replacing(path) as draft, explained(path), closing(sqlite3.connect(draft)) as new:
            new.executescript(
                f"PRAGMA page_size = {cls.format.page_size};"
                f"PRAGMA application_id = {cls.format.application_id};"
                f"PRAGMA user_version = {cls.format.version};"
                f"BEGIN; {cls.schema()}; COMMIT;"
                f"PRAGMA journal_mode = {cls.format.journal_mode};"
            )
        return cls(path)

    @classmethod
    def recognises(cls, path: Path) -> bool:
        return application_id(path) == cls.format.application_id

    def _checked_version(self) -> int:
        if (program := self.value("PRAGMA application_id")) != self.format.application_id:
            from core.tables.unread_formats import unread_format

            is_plain = not program and self.value("PRAGMA schema_version")
            other = unread_format(self.path, b"SQLite format 3\0" if is_plain else b"")
            advice = f" It {other}" if other else ""
            raise Refusal(f"{self.path} is not an Aisle {self.format.noun}.{advice}")
        version = int(self.value("PRAGMA user_version"))
        if version > self.format.version:
            raise Refusal(
                f"{self.path} was saved by a newer Aisle (format {version}; this one reads up to "
                f"{self.format.version}). Upgrade Aisle to open it."
            )
        self.value("SELECT count(*) FROM sqlite_schema")  # a truncated file fails here
        return version

    def _upgrade_in_place(self) -> None:
        with self.transaction():
            version = self._checked_version()
            if version == self.format.version:  # another program was quicker
                return
            backup = backup_path(self.path, version)
            # A connection that is writing can't be copied from.
            with explained(self.path), closing(connect(self.path)) as reader:
                copy_to(reader, backup, silent)
            try:
                self._migrate(version)
            except Exception:
                backup.unlink()  # the file itself stays as it was
                raise
        self.upgrade_note = (
            f"Upgraded {self.path} to format {self.format.version}, which an older Aisle can't "
            f"open. The old file is kept as {backup.name}."
        )
        logging.getLogger(__name__).warning(self.upgrade_note)

    def _upgrade_temporary_copy(self) -> None:
        with explained(self.path), closing(self._connection) as original:
            self._connection = configured(sqlite3.connect("", isolation_level=None))
            original.backup(self._connection)
        with self.transaction():
            self._migrate(self._checked_version())
        self.execute("PRAGMA query_only = ON")

    def _migrate(self, version: int) -> None:
        from core.study.migrations import migrate  # sqlite-utils is slow to import

        due = range(version + 1, self.format.version + 1)
        try:
            with explained(self.path):
                migrate(self._connection, self.format.noun, due, self.schema())
        except sqlite3.Error as error:
            raise Refusal(
                f"{self.path} can't be upgraded from format {version}, and is unchanged: {error}. "
                "It may have been edited by another program."
            ) from error

    def execute(self, sql: str, parameters: Parameters = ()) -> int:
        """Run one statement, and return how many rows it changed."""
        with explained(self.path):
            return self._connection.execute(sql, parameters).rowcount

    def define(self, function: Callable[[str], str]) -> None:
        """Let statements call a function by its name. The schema can't, so any SQLite reads it."""
        self._connection.create_function(function.__name__, 1, function)

    def execute_many(self, sql: str, rows: Iterable[Parameters]) -> None:
        with self.transaction():
            self._connection.executemany(sql, rows)

    def insert_many(self, insert: str, row: str, rows: Iterable[Sequence[object]]) -> None:
        """Insert rows in batches, which is quicker than one by one.

        `insert` is the statement up to VALUES, and `row` is the placeholders of one row.
        """
        remaining = iter(rows)
        with self.transaction():
            while batch := list(islice(remaining, _ROWS_AT_ONCE)):
                values = ", ".join([row] * len(batch))
                self.execute(f"{insert} VALUES {values}", list(chain.from_iterable(batch)))

    def insert(self, sql: str, parameters: Parameters = ()) -> int:
        """Insert one row, and return its id."""
        with explained(self.path):
            return self._connection.execute(sql, parameters).lastrowid or 0

    def rows(self, sql: str, parameters: Parameters = ()) -> list[Any]:
        with explained(self.path):
            return self._connection.execute(sql, parameters).fetchall()

    def stream(self, sql: str, parameters: Parameters = ()) -> Iterator[Any]:
        """Yield rows one at a time. Don't write meanwhile: a stale snapshot refuses writes."""
        with explained(self.path):
            # `yield from` would close the cursor, which fails if the file was closed first.
            for row in self._connection.execute(sql, parameters):  # noqa: UP028
                yield row

    def column(self, sql: str, parameters: Parameters = ()) -> list[Any]:
        return [row[0] for row in self.rows(sql, parameters)]

    def value(self, sql: str, parameters: Parameters = ()) -> Any:
        """The first value of the first row, or None."""
        return next(iter(self.column(sql, parameters)), None)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Write all or nothing. Inside another transaction, it is part of that one."""
        with explained(self.path):
            if self._connection.in_transaction:
                yield
                return
            # A deferred transaction that reads first would fail at once on meeting a writer.
            self._connection.execute("BEGIN IMMEDIATE")
            with self._connection:
                yield

    @contextmanager
    def without_waiting(self) -> Iterator[None]:
        """Refuse a write at once if another program is writing, so that the window never stalls."""
        patience = self.value("PRAGMA busy_timeout")
        self.execute("PRAGMA busy_timeout = 0")
        try:
            yield
        finally:
            self.execute(f"PRAGMA busy_timeout = {patience}")

    @contextmanager
    def rehearsal(self) -> Iterator[None]:
        """A transaction that is always rolled back, to see what some writes would do."""
        is_temporary_copy = self.value("PRAGMA query_only")
        self.execute("PRAGMA query_only = OFF")
        try:
            with self.transaction():
                self.execute("SAVEPOINT rehearsal")
                yield
                self.execute("ROLLBACK TO rehearsal")
        finally:
            self.execute(f"PRAGMA query_only = {is_temporary_copy}")

    def table_names(self) -> list[str]:
        """The names of the ordinary tables, without the search indexes' and SQLite's own."""
        return self.column(
            """SELECT name FROM pragma_table_list
               WHERE schema = 'main' AND type = 'table' AND name NOT GLOB '*sqlite_*'"""
        )

    def outside_writes(self) -> int:
        """A number that changes whenever another connection commits."""
        return int(self.value("PRAGMA data_version"))

    def revision(self) -> tuple[int, int]:
        """A value that changes with every write, through this connection or another."""
        return self.outside_writes(), self._connection.total_changes

    def kept(self, read: Callable[..., T], *arguments: Hashable, until: object = None) -> T:
        """`read(self, *arguments)`, which is not read again while `until` stays the same."""
        key = read, arguments
        if key not in self._kept or self._kept[key][0] != until:
            self._kept[key] = until, read(self, *arguments)
        found: T = self._kept[key][1]
        return found

    def save_copy(self, path: Path, progress: Progress = silent) -> None:
        """Save a copy through SQLite. Copying the bytes would lose the rows still in the log."""
        if path.exists() and path.samefile(self.path):
            raise Refusal(f"{path} is the open {self.format.noun}. Give the copy another name.")
        if is_open_study(path):
            raise Refusal(f"{path} is open elsewhere. Close it, or give the copy another name.")
        copy_to(self._connection, path, progress)

    def close(self) -> None:
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: object, trace: TracebackType | None
    ) -> None:
        self.close()


def is_writable(path: Path) -> bool:
    return os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)


def connect(path: Path) -> sqlite3.Connection:
    # Even a reader makes a log beside the file, unless it is told that the file can't change.
    mode = "mode=rw" if is_writable(path) or is_open_study(path) else "mode=ro&immutable=1"
    address = f"file:{quote(os.fsencode(path.resolve()), safe='')}?{mode}"
    return configured(
        sqlite3.connect(address, timeout=LOCK_WAIT_SECONDS, isolation_level=None, uri=True)
    )


def configured(connection: sqlite3.Connection) -> sqlite3.Connection:
    connection.row_factory = sqlite3.Row
    connection.execute("PRAGMA trusted_schema = OFF")  # files come from other people
    # Each commit goes on into the main file, because people copy a study without its log.
    connection.execute("PRAGMA wal_autocheckpoint = 1")
    return connection


def copy_to(source: sqlite3.Connection, path: Path, progress: Progress) -> None:
    with replacing(path) as draft, explained(path), closing(sqlite3.connect(draft)) as copy:
        source.backup(
            copy,
            pages=4096,
            progress=lambda _, left, total: progress("Copying", total - left, total),
        )


def backup_path(path: Path, version: int) -> Path:
    """`town.aisle.format-1.bak`, with a number if that name is taken."""
    endings = itertools.chain([""], (f"-{number}" for number in itertools.count(2)))
    names = (f"{path.name}.format-{version}{ending}{BACKUP_SUFFIX}" for ending in endings)
    return next(backup for backup in map(path.with_name, names) if not backup.exists())


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn a full disk, a lock or a damaged file into a `Refusal`. Other errors are bugs."""
    try:
        yield
    except UnicodeEncodeError as error:  # stray bytes in an argument, from a console's code page
        raise Refusal(f"{error.object[:80]!a} is not valid text. Type it again.") from error
    except sqlite3.Error as error:
        primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if primary_code not in _CAUSES:
            raise
        raise Refusal(f"{path} {_CAUSES[primary_code]}") from error
