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
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def exporting(path: Path) -> Iterator[Path]:
    """Like `replacing`, but never at the cost of a study or a packet."""
    if is_database(path) or path.name.endswith(("-wal", "-shm", "-journal")):
        raise Refusal(f"{path} is a study or a packet, and would be lost. Choose another name.")
    with replacing(path) as draft:
        yield draft


def is_database(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(16) == b"SQLite format 3\0"
    except OSError:
        return False
