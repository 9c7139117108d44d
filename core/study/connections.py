"""Opening and copying SQLite files, and saying in plain words why that failed."""

import itertools
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import quote

from core.records.errors import Refusal
from core.records.progress import Progress
from core.system.files import is_open_study, replacing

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
