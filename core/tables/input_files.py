"""The files in a folder, an archive or a compressed file, read in place and within limits.

Nothing is extracted, so a member's name is only ever a label, even with `../` in it.
"""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from enum import Enum
from pathlib import Path, PurePosixPath
from typing import IO, Any, cast

import ncompress

from core.base.errors import Refusal
from core.base.files import is_database
from core.tables import limits
from core.tables.limits import ANY_RATIO_BYTES
from core.tables.mapping import FileOptions
from core.tables.unread_formats import unread_format

HEAD_BYTES = 4_000_000
ZIP_MAGIC = b"PK\x03\x04"

Entry = tuple[str, int, IO[bytes]]
"""An archived file's name, size and content."""

_UNPACKERS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\0": lzma.open,
    **{b"BZh%d1AY" % level: bz2.open for level in range(1, 10)},
}
_DENSER_THAN_PROSE = 10
_PACKED_SUFFIXES = {".gz", ".bz2", ".xz", ".z", ".0z"}
_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile)


class Omission(Enum):
    """Why something is not in the study."""

    NO_TEXT = "no text"
    NO_DOCUMENT_NUMBER = "no DOCNO"
    NO_SPEAKER = "no debate or no speaker"
    CHAIR = "spoken by the chair, who is no speaker"
    GROUP = "said by several members at once, or by one who is not named"
    NO_NAME = "no name"
    UNKNOWN_DEBATE = "about a debate that the study lacks"
    REPEAT = "the same id and text came before"
    UNKNOWN_FORMAT = "not in a format that Aisle reads"
    NO_TEXT_COLUMN = "a table without a text column"
    JSON_AS_TEXT = "JSON where the text should be; choose a column that holds prose"
    PDF = "a PDF; download the articles as Word or text, or convert one article with pdftotext"
    WORD_PROCESSOR = (
        "RTF or an older Word format; download the articles again as docx or HTML, or save one "
        "article as docx from Word or LibreOffice"
    )
    REFERENCES = "a list of references, not articles; download the full texts"
    MACHINE_FORMAT = (
        "XML or another format for machines; put the texts into a table with a column called text"
    )
    OTHER_DOWNLOAD = (
        "a database's download in a layout that Aisle does not read; download it again, from "
        "Nexis as Word, from Factiva as HTML or from ProQuest as text"
    )
    SEVERAL_ARTICLES = "a page of several articles; save each by itself, or put them into a table"
    SUPERSEDED = "a version of a sitting that a later one replaces"
    OTHER_SHEET = "a sheet with other columns"
    HIDDEN_SHEET = "a hidden sheet"
    NO_VALUE = "a formula without a value; open the workbook in a spreadsheet and save it"


@dataclass(frozen=True, slots=True)
class LeftOut:
    """A part of a table's file that was not read."""

    place: str
    cause: Omission
    sheet: str = ""


class Meter:
    """How much of a file on disk has been read, and how much that has unpacked to."""

    def __init__(self, path: Path, file: IO[bytes]) -> None:
        self._path = path
        self._file = file
        self.unpacked = -min(path.stat().st_size, HEAD_BYTES)  # its own head is read first

    @property
    def position(self) -> int:
        return self._file.tell()

    def count(self, size: int) -> None:
        self.unpacked += size
        if self.unpacked > limits.UNPACKED_BYTES:
            limit = f"{limits.UNPACKED_BYTES // 10**9} GB"
        elif self.unpacked > max(ANY_RATIO_BYTES, limits.PACKING_RATIO * self.position):
            limit = f"{limits.PACKING_RATIO} times its size"
        else:
            return
        raise Refusal(
            f"{self._path} unpacks to more than {limit}, which is the limit. "
            "If you trust it, unpack it yourself and give the files."
        )


@dataclass(frozen=True)
class Member:
    """One plain file. It can be read once, and only until the next one is asked for."""

    name: str
    """For messages: the path, and the name in the archive if it is in one."""
    path: PurePosixPath
    """On disk or in its archive, without `.gz` and the like."""
    stream: "io.BufferedReader[_Metered]"
    meter: Meter
    options: FileOptions = field(default_factory=FileOptions)

    @property
    def head(self) -> bytes:
        """The first few megabytes, which stay unread."""
        return self.stream.peek()

    def whole(self) -> bytes:
        content = bytearray()
        while piece := self.stream.read(HEAD_BYTES):
            content += piece
            check_fits_in_memory(self.name, len(content))
        return bytes(content)


def check_fits_in_memory(name: str, size: int) -> None:
    if size > limits.IN_MEMORY_BYTES:
        raise Refusal(
            f"{name} holds more than {limits.IN_MEMORY_BYTES // 10**6} MB, which is the limit for "
            "its format. Split it, or if it is a table, save it as CSV or JSON Lines."
        )


def files_under(path: Path) -> list[Path]:
    if not path.exists():
        raise Refusal(f"There is no file or folder at {path}.")
    if not path.is_dir():
        return [path]
    found = (file for file in path.rglob("*") if file.is_file() and not is_database(file))
    return sorted(file for file in found if not _is_hidden(file.relative_to(path).parts))


def members(file: Path, options: FileOptions | None = None) -> Generator[Member]:
    """The file itself, decompressed, or each file in it if it is an archive."""
    if is_database(file):
        other = "is a study, a packet or another SQLite database. Export its table as CSV."
        raise Refusal(f"{file} {unread_format(file) or other}")
    is_measured = False
    with closing(_members(file)) as found:
        for member in found:
            meter = member.meter
            if not is_measured and meter.unpacked > _DENSER_THAN_PROSE * meter.position:
                _measure(file)
                is_measured = True
            yield replace(member, options=options) if options else member


def _members(file: Path) -> Generator[Member]:
    with damage_refused(str(file)), file.open("rb") as raw:
        inner = PurePosixPath(*file.absolute().parts[1:])
        yield from _unpacked(_member(str(file), inner, raw, Meter(file, raw)), depth=0, on_disk=raw)


def _measure(file: Path) -> None:
    """Unpack a file to nowhere, which reaches a limit far sooner than reading its rows would."""
    with closing(_members(file)) as found:
        for member in found:
            while member.stream.read(HEAD_BYTES):
                if member.meter.unpacked > limits.IN_MEMORY_BYTES:
                    return


@contextmanager
def open_file(path: Path, options: FileOptions | None = None) -> Iterator[Member]:
    """A file that may be compressed, or alone in an archive."""
    if not path.is_file():
        raise Refusal(f"There is no file at {path}.")
    with closing(members(path, options)) as found:
        first = next(found, None)
        if first is None:
            raise Refusal(f"{path} is an empty archive.")
        yield first
        if next(found, None):
            raise Refusal(f"{path} holds several files. Unpack it, and give the one you mean.")


@contextmanager
def damage_refused(name: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        if isinstance(error, OSError) and error.strerror:
            raise Refusal(f"{name} can't be read: {error.strerror}.") from error
        raise Refusal(f"{name} is damaged or cut short ({error}). Get it again.") from error


@contextmanager
def library_errors(member: Member, kind: str, formats: str) -> Iterator[None]:
    try:
        yield
    except Refusal:
        raise
    except Exception as error:  # the libraries pass on whatever a damaged part makes them meet
        raise Refusal(
            f"{member.name} can't be read as {kind} ({error}). Save it again as {formats}."
        ) from error


def _unpacked(member: Member, depth: int, on_disk: IO[bytes] | None = None) -> Iterator[Member]:
    if depth > limits.NESTED_ARCHIVES:
        raise Refusal(f"{member.name} is packed more than {limits.NESTED_ARCHIVES} times over.")
    head = member.head[:512]
    if (stream := _decompressed(member, head, on_disk)) is not None:
        is_marked = member.path.suffix.lower() in _PACKED_SUFFIXES
        path = member.path.with_suffix("") if is_marked else member.path
        yield from _unpacked(_member(member.name, path, stream, member.meter), depth + 1)
    elif head[257:263] in (b"ustar\0", b"ustar "):
        yield from _entries(member, _tar_entries(member.stream), depth)
    elif head.startswith(ZIP_MAGIC) and not _is_one_document(member):
        archive = on_disk or io.BytesIO(member.whole())
        yield from _entries(member, _zip_entries(member.name, archive), depth)
    else:
        yield member


def _decompressed(member: Member, head: bytes, on_disk: IO[bytes] | None) -> IO[bytes] | None:
    if head.startswith(b"\x1f\x9d"):
        unpacked = _Collector(member)
        try:
            ncompress.decompress(member.whole(), unpacked)
        except ValueError as error:
            raise EOFError(error) from error
        return io.BytesIO(unpacked.getvalue())
    for magic, unpack in _UNPACKERS.items():
        if head.startswith(magic):
            if on_disk:
                on_disk.seek(0)  # or the head that was read ahead would count in the ratio
            return cast(IO[bytes], unpack(on_disk or member.stream))
    return None


def _is_one_document(member: Member) -> bool:
    """Whether a zip file is really a workbook or the like, and so must not be unpacked."""
    first_entry = member.head[30:50]
    starts = (b"[Content_Types]", b"_rels/", b"docProps/", b"xl/", b"word/", b"mimetype")
    is_named = member.path.suffix.lower() == ".xlsx" or bool(unread_format(member.path))
    return is_named or first_entry.startswith(starts)


def _entries(archive: Member, entries: Iterator[Entry], depth: int) -> Iterator[Member]:
    for name, size, stream in entries:
        path = PurePosixPath(name.replace("\\", "/"))
        if path.name and not _is_hidden(path.parts):
            entry = _member(f"{archive.name}/{path}", path, stream, archive.meter, size)
            yield from _unpacked(entry, depth + 1)
    while archive.stream.read(HEAD_BYTES):  # a compressed file's checksum is at its very end
        pass


def _tar_entries(stream: IO[bytes]) -> Iterator[Entry]:
    with tarfile.open(fileobj=stream, mode="r|", errors="replace") as archive:
        for entry in archive:
            if entry.isfile() and (content := archive.extractfile(entry)):
                yield entry.name, entry.size, content


def _zip_entries(name: str, stream: IO[bytes]) -> Iterator[Entry]:
    try:
        with zipfile.ZipFile(stream) as archive:
            for entry in archive.infolist():
                if not entry.filename.endswith("/"):
                    with archive.open(entry) as content:
                        yield entry.filename, entry.file_size, content
    except (RuntimeError, ValueError) as error:  # a password, or a method that Python lacks
        raise Refusal(f"{name} can't be unpacked ({error}). Unpack it yourself.") from error


def _is_hidden(parts: tuple[str, ...]) -> bool:
    """Whether a path is one of the hidden files that systems and editors leave behind."""
    return any(part != ".." and part.startswith((".", "~$", "__MACOSX")) for part in parts)


def _member(
    name: str, path: PurePosixPath, stream: IO[bytes], meter: Meter, size: int = HEAD_BYTES
) -> Member:
    buffered = io.BufferedReader(_Metered(name, stream, meter), min(max(size, 1), HEAD_BYTES))
    return Member(name, path, buffered, meter)


class _Metered(io.RawIOBase):
    def __init__(self, name: str, stream: IO[bytes], meter: Meter) -> None:
        self._name, self._stream, self._meter = name, stream, meter

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with damage_refused(self._name):
            piece = self._stream.read(len(buffer))
        self._meter.count(len(piece))
        buffer[: len(piece)] = piece
        return len(piece)


class _Collector(io.BytesIO):
    """A buffer that enforces the size limits while a `.Z` file is unpacked into it."""

    def __init__(self, member: Member) -> None:
        super().__init__()
        self._member = member

    def write(self, piece: Any) -> int:
        self._member.meter.count(len(piece))
        check_fits_in_memory(self._member.name, self.tell() + len(piece))
        return super().write(piece)
