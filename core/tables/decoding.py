"""A file's bytes as lines of text."""

import io
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain

import chardet

from core.base.errors import Refusal
from core.tables import limits
from core.tables.input_files import HEAD_BYTES, ZIP_MAGIC, Member, check_fits_in_memory
from core.tables.unread_formats import unread_format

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
FENCE = re.compile(r"```\w*\s*")
"""The line before and after a table that was copied from a chat model."""
_COLOUR = re.compile(r"\x1b\[[\d;]*[mK]")
"""What a terminal's program leaves in its output, which is no part of the text."""
_PIECE = 65_536
_MOST_SAMPLES, _LONGEST_SAMPLE = 5, 30
_SEPARATORS = str.maketrans(',;|"', "    ")


def encoding_of(member: Member) -> str | None:
    """The encoding that the user chose or that the head seems to be in. None if it is not text."""
    found = member.options.encoding or _detected(member.head)
    return "utf-8" if found in ("ascii", "utf-8-sig") else found


@lru_cache(maxsize=1)  # each reader that is offered a file asks again
def _detected(head: bytes) -> str | None:
    """UTF-8 with a few stray bytes is UTF-8, so that their lines are named, and none garbled."""
    text = head.decode(errors="replace")
    stray, foreign = text.count("\ufffd"), len(text) - len(text.encode("ascii", "ignore"))
    if foreign and 2 * stray <= foreign and "\0" not in text:
        return "utf-8"
    plain = re.sub(_COLOUR.pattern.encode(), b"", head)
    return chardet.detect(plain, max_bytes=HEAD_BYTES, compat_names=False)["encoding"]


def guessed_encoding(member: Member) -> str | None:
    """The detected encoding, with words to check it by. Unicode is never mistaken, and has none."""
    if member.options.encoding or member.head.isascii() or member.head.startswith(ZIP_MAGIC):
        return None
    encoding = encoding_of(member)
    if encoding is None or encoding.startswith("utf"):
        return None
    words = member.head.decode(encoding, errors="ignore").translate(_SEPARATORS).split()
    affected = dict.fromkeys(word[:_LONGEST_SAMPLE] for word in words if not word.isascii())
    # Curly quotes and dashes are the same in most encodings, so they show least.
    samples = sorted(affected, key=lambda word: not any(map(_is_foreign_letter, word)))
    name = ENCODINGS.get(encoding, encoding)
    return f"{member.name} was read as {name}: {', '.join(samples[:_MOST_SAMPLES])}"


def _is_foreign_letter(character: str) -> bool:
    return character.isalpha() and not character.isascii()


def head_text(member: Member, size: int = 20_000) -> str:
    """The start of a file, to tell its format by. Empty if it is not text."""
    encoding = encoding_of(member)
    start = member.head[:size].decode(encoding, errors="ignore") if encoding else ""
    return start.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def text_lines(
    member: Member, longest: int = limits.LINE_CHARACTERS, keep_ends: bool = False
) -> Iterator[str]:
    """Each line, ending in `\\n` whatever system wrote it, or as written with `keep_ends`."""
    pieces = text_pieces(member, longest, keep_ends)
    # One line may be a whole file, which `StringIO` would hold at four times its size.
    return chain.from_iterable(
        io.StringIO(piece, newline="") if _line_ends(piece[:_PIECE]) else [piece]
        for piece in pieces
    )


def text_pieces(member: Member, longest: int = 0, keep_ends: bool = False) -> Iterator[str]:
    """The text in pieces, which end where a line ends if `longest` limits the lines."""
    encoding = encoding_of(member)
    if encoding is None:
        other = "is not text, nor any format that Aisle reads. Export its table as CSV."
        raise Refusal(f"{member.name} {unread_format(member.path, member.head) or other}")
    text = io.TextIOWrapper(member.stream, encoding, "surrogateescape", "" if keep_ends else None)
    before, piece = 0, ""

    def refusal(at: int, cause: str) -> Refusal:
        return Refusal(f"{member.name}, line {before + _line_ends(piece[:at]) + 1:,}, {cause}")

    try:
        while piece := text.read(_PIECE):
            piece += (rest := text.readline(longest and longest + 1))
            if len(rest) > longest:
                cause = f"is longer than {longest:,} characters, which is the limit. Split it."
                raise refusal(_PIECE, cause)
            if "\0" in piece:
                raise refusal(piece.index("\0"), "holds a NUL character. Remove it.")
            piece.encode()  # fails on the bytes that could not be decoded
            yield _uncoloured(piece).removeprefix("\ufeff").replace("\n\ufeff", "\n")
            before += _line_ends(piece)
    except UnicodeError as error:
        raise refusal(
            error.start if isinstance(error, UnicodeEncodeError) else 0,
            f"is not text in {ENCODINGS.get(encoding, encoding)}. "
            "Mend that line, or choose another encoding.",
        ) from error


def _line_ends(text: str) -> int:
    return text.count("\n") or text.count("\r")


def joined_lines(member: Member, lines: Iterable[str]) -> str:
    """A file's lines as one text. It is refused as soon as it is too large to hold."""
    kept, size = [], 0
    for line in lines:
        check_fits_in_memory(member.name, size := size + len(line))
        kept.append(line)
    return "".join(kept)


def storable(text: str) -> str:
    """The text without the NULs, colour codes and unpaired surrogates that JSON can hold."""
    whole = text if text.isascii() else text.encode(errors="replace").decode()
    return _uncoloured(whole).replace("\0", "")


def _uncoloured(text: str) -> str:
    return _COLOUR.sub("", text) if "\x1b" in text else text
