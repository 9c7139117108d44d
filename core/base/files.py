"""Writing a file so that it is either whole or as it was, and choosing its name and folder."""

import itertools
import os
import re
import shutil
import stat
import sys
import uuid
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from platformdirs import user_data_path

from core.base.errors import Refusal

# Mail programs and phones rename files, so a packet's page and its answers are known by content.
PAGE_MARK = re.compile(rb'<meta name="generator" content="Aisle packet"')
ANSWERS_MARK = re.compile(rb'"format"\s*:\s*"aisle-answers"')
MARKED_WITHIN = 2000  # bytes

_UNSAFE_IN_A_FILE_NAME = re.compile(r'[\x00-\x1f<>:"/\\|?*]+')
_DEVICE_ON_WINDOWS = re.compile(r"(?i)(con|conin\$|conout\$|prn|aux|nul|(com|lpt)[\d¹²³]) *(\.|$)")
_LONGEST_STEM = 50  # letters, of up to four bytes each


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to, which takes the place of `path` only if all goes well."""
    is_unsafe = _UNSAFE_IN_A_FILE_NAME.search(path.name) or _DEVICE_ON_WINDOWS.match(path.name)
    if is_unsafe and sys.platform == "win32":
        raise Refusal(f"Windows allows no file to be called {path.name}. Choose another name.")
    prefix = f".aisle-{zlib.crc32(os.fsencode(path.name)):08x}-"
    draft = path.parent / f"{prefix}{uuid.uuid4().hex[:8]}.part"
    try:
        draft.touch()
        yield draft
        draft.replace(path)
        for abandoned in path.parent.glob(f"{prefix}*.part*"):  # by an attempt that was killed
            with suppress(OSError):
                abandoned.unlink()
    except OSError as error:
        raise Refusal(f"{path} can't be written: {_cause(error, path)}.") from error
    except Refusal as refusal:  # the user knows the file by its own name
        raise Refusal(refusal.message.replace(str(draft), str(path)), refusal.hint) from refusal
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def exporting(path: Path) -> Iterator[Path]:
    """Like `replacing`, but refuse to overwrite a study, a packet or a read-only file."""
    if is_database(path):
        raise Refusal(f"{path} is a study or a packet, and would be lost. Choose another name.")
    if is_web_packet(path):
        raise Refusal(
            f"{path} is an evaluator's page or their answers, and would be lost. "
            "Choose another name."
        )
    is_there = path.is_file()
    if is_there and not (os.access(path, os.W_OK) and path.stat().st_mode & stat.S_IWUSR):
        raise Refusal(f"{path} is read-only, and is left as it is. Choose another name.")
    with replacing(path.resolve() if path.is_symlink() else path) as draft:
        if is_there:
            shutil.copymode(path, draft)  # first, since the file may be private
        yield draft


def _cause(error: OSError, path: Path) -> str:
    """Why a file can't be written. Windows says only “Access is denied” of one in use."""
    if sys.platform == "win32" and isinstance(error, PermissionError) and path.is_file():
        return "it is protected, or open in another program such as Excel. Close it there"
    return error.strerror or str(error)


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Refusal(f"The folder {folder} can't be made: {error.strerror}.") from error


def is_web_packet(path: Path) -> bool:
    """Whether this is a packet's web page, or the answers that were saved from one."""
    head = file_head(path)
    return bool(PAGE_MARK.search(head) or ANSWERS_MARK.search(head))


def file_head(path: Path) -> bytes:
    """The first bytes of a file. Empty for a database, or a file that can't be read."""
    if not path.is_file() or is_database(path):
        return b""
    try:
        with path.open("rb") as file:
            return file.read(MARKED_WITHIN)
    except OSError:
        return b""


def is_database(path: Path) -> bool:
    """Whether this is a SQLite file, or one of the files that SQLite keeps beside it."""
    is_companion = path.name.endswith(("-wal", "-shm", "-journal"))
    return is_companion or is_open_study(path) or application_id(path) is not None


def is_open_study(path: Path) -> bool:
    """Whether the file has a write-ahead log, as a study does while open and after a crash."""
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


def numbered(path: Path) -> Iterator[Path]:
    """`Ann.csv`, `Ann (2).csv` and so on."""
    yield path
    for number in itertools.count(2):
        yield path.with_stem(f"{path.stem} ({number})")


def file_stem(name: str) -> str:
    """An evaluator's name, made safe to use as a file name on any system."""
    stem = _UNSAFE_IN_A_FILE_NAME.sub(" ", name)[:_LONGEST_STEM].strip(". ~$") or "Evaluator"
    return f"_{stem}" if _DEVICE_ON_WINDOWS.match(stem) else stem


def home() -> Path:
    """The folder for downloads, the sample, the log and the window's memory."""
    return Path(os.environ.get("AISLE_HOME") or user_data_path("aisle", appauthor=False))
