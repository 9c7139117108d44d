"""Writing a file so that it is either whole or as it was."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from core.records.errors import Refusal


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to, which takes the place of `path` only if all goes well."""
    draft = path.parent / f".aisle-{uuid.uuid4().hex[:12]}.part"
    try:
        draft.touch()
        yield draft
        draft.replace(path)
    except OSError as error:
        raise Refusal(f"{path} can't be written: {error.strerror or error}.") from error
    except Refusal as refusal:  # the user knows the file by its own name
        raise Refusal(str(refusal).replace(str(draft), str(path))) from refusal
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def exporting(path: Path) -> Iterator[Path]:
    """Like `replacing`, but never at the cost of a study or a packet."""
    if is_database(path):
        raise Refusal(f"{path} is a study or a packet, and would be lost. Choose another name.")
    with replacing(path) as draft:
        yield draft


def is_database(path: Path) -> bool:
    """Whether this is a SQLite file, or one of the files that SQLite keeps beside it."""
    is_companion = path.name.endswith(("-wal", "-shm", "-journal"))
    return is_companion or is_open_study(path) or application_id(path) is not None


def is_open_study(path: Path) -> bool:
    """A study has a log beside it while it is open, and after a crash."""
    return Path(f"{path.resolve()}-wal").exists()


def application_id(path: Path) -> int | None:
    """The number by which a SQLite file names its program; None for any other file.

    An open study is not read: on POSIX, closing any handle of a file drops SQLite's locks on it.
    """
    if is_open_study(path) or not path.is_file():
        return None
    try:
        with path.open("rb") as file:
            header = file.read(72)
    except OSError:
        return None
    return int.from_bytes(header[68:]) if header.startswith(b"SQLite format 3\0") else None
