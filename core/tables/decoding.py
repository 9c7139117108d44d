"""A file's bytes as lines of text."""

import io
from collections.abc import Iterable, Iterator
from functools import lru_cache

import chardet

from core.base.errors import Refusal
from core.tables import limits
from core.tables.input_files import (
    HEAD_BYTES,
    ZIP_MAGIC,
    GuessedEncoding,
    Member,
    check_fits_in_memory,
)

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Windows-1252 (Western)",
    "mac-roman": "Mac Roman (Western)",
    "cp1250": "Windows-1250 (Central European)",
    "cp1251": "Windows-1251 (Cyrillic)",
    "cp1253": "Windows-1253 (Greek)",
    "cp1254": "Windows-1254 (Turkish)",
    "cp1255": "Windows-1255 (Hebrew)",
    "cp1256": "Windows-1256 (Arabic)",
    "cp1257": "Windows-1257 (Baltic)",
    "cp874": "Windows-874 (Thai)",
    "gb18030": "GB 18030 (Chinese)",
    "big5hkscs": "Big5 (Chinese)",
    "cp932": "Shift JIS (Japanese)",
    "cp949": "Windows-949 (Korean)",
}
"""The encodings that the window offers, by the names that users know. Any other is detected too."""
_MOST_SAMPLES, _LONGEST_SAMPLE = 5, 30
_SEPARATORS = str.maketrans(',;|"', "    ")


def encoding_of(member: Member) -> str | None:
    """The encoding that the user chose or that the head seems to be in. None if it is not text."""
    found = member.options.encoding or _detected(member.head)
    return "utf-8" if found in ("ascii", "utf-8-sig") else found


@lru_cache(maxsize=1)  # each reader that is offered a file asks again
def _detected(head: bytes) -> str | None:
    sample = _without_stray_bytes(head)
    return chardet.detect(sample, max_bytes=HEAD_BYTES, compat_names=False)["encoding"]


def guessed_encoding(member: Member) -> GuessedEncoding | None:
    """The encoding that was detected for a file, unless it is Unicode, which is never mistaken."""
    if member.options.encoding or member.head.isascii() or member.head.startswith(ZIP_MAGIC):
        return None
    encoding = encoding_of(member)
    if encoding is None or encoding.startswith("utf"):
        return None
    words = member.head.decode(encoding, errors="ignore").translate(_SEPARATORS).split()
    affected = dict.fromkeys(word[:_LONGEST_SAMPLE] for word in words if not word.isascii())
    # Curly quotes and dashes are the same in most encodings, so they show least.
    samples = sorted(affected, key=lambda word: not any(map(_is_foreign_letter, word)))
    return GuessedEncoding(
        member.name, ENCODINGS.get(encoding, encoding), tuple(samples[:_MOST_SAMPLES])
    )


def _is_foreign_letter(character: str) -> bool:
    return character.isalpha() and not character.isascii()


def _without_stray_bytes(head: bytes) -> bytes:
    """The head without its few invalid bytes, if it is otherwise UTF-8.

    One stray byte would make UTF-8 pass for an older encoding, which would garble the whole file.
    This way, the line that holds it is refused.
    """
    text = head.decode(errors="ignore")
    whole = text.encode()
    accents = len(text) - len(text.encode("ascii", errors="ignore"))
    return whole if accents >= len(head) - len(whole) else head


def head_text(member: Member, size: int = 20_000) -> str:
    """The start of a file, to tell its format by. Empty if it is not text."""
    encoding = encoding_of(member)
    start = member.head[:size].decode(encoding, errors="ignore") if encoding else ""
    return start.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def text_lines(
    member: Member, longest: int = limits.LINE_CHARACTERS, keep_ends: bool = False
) -> Iterator[str]:
    """Each line, ending in `\\n` whatever system wrote it, or as written with `keep_ends`."""
    encoding = encoding_of(member)
    if encoding is None:
        raise Refusal(
            f"{member.name} is not text in an encoding that Aisle reads. Save it as UTF-8."
        )
    text = io.TextIOWrapper(member.stream, encoding, "surrogateescape", "" if keep_ends else None)
    number = 1
    try:
        while line := text.readline(longest + 1):
            if len(line) > longest or "\0" in line:
                raise _not_a_line(f"{member.name}, line {number:,},", line, longest)
            line.encode()  # fails on the bytes that could not be decoded
            yield line.removeprefix("\ufeff")
            number += 1
    except UnicodeError as error:
        raise Refusal(
            f"{member.name}, line {number:,}, is not text in {ENCODINGS.get(encoding, encoding)}. "
            "Mend that line, choose another encoding, or save the file as UTF-8."
        ) from error


def joined_lines(member: Member, lines: Iterable[str]) -> str:
    """A file's lines as one text. It is refused as soon as it is too large to hold."""
    kept, size = [], 0
    for line in lines:
        check_fits_in_memory(member.name, size := size + len(line))
        kept.append(line)
    return "".join(kept)


def _not_a_line(place: str, line: str, longest: int) -> Refusal:
    if len(line) > longest:
        return Refusal(
            f"{place} is longer than {longest:,} characters, which is the limit. Split it."
        )
    return Refusal(f"{place} holds a NUL character, so it is not plain text. Save it as UTF-8.")


def storable(text: str) -> str:
    """The text without NULs and unpaired surrogates, which JSON and file names can hold."""
    whole = text if text.isascii() else text.encode(errors="replace").decode()
    return whole.replace("\0", "")
