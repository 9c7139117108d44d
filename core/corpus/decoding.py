"""A file's bytes as lines of text."""

import io
import math
from collections.abc import Iterator

import charset_normalizer

from core.corpus import limits
from core.corpus.files import HEAD_BYTES, Member
from core.records.errors import Refusal

_HIGH_BYTES = bytes(range(128, 256))
"""A head that is cut from a longer file may end inside a character."""


def text_lines(member: Member, longest: int = limits.LINE_CHARACTERS) -> Iterator[str]:
    """Each line, ending in `\\n` whatever system wrote it."""
    not_text = f"{member.name} is not text in an encoding that Aisle reads. Save it as UTF-8."
    head = member.head
    match = charset_normalizer.from_bytes(
        head if len(head) < HEAD_BYTES else head.rstrip(_HIGH_BYTES),
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        # Go only by what decodes: judged by its looks, UTF-8 with a "€" passes for cp1252.
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise Refusal(not_text)
    text = io.TextIOWrapper(member.stream, match.encoding)
    try:
        for number, line in enumerate(iter(lambda: text.readline(longest + 1), ""), 1):
            if len(line) > longest:
                raise Refusal(
                    f"{member.name}, line {number:,}, is longer than {longest:,} characters, "
                    "which is the limit. Split it."
                )
            if "\0" in line:
                raise Refusal(
                    f"{member.name}, line {number:,}, holds a NUL character, so it is not plain "
                    "text. Save it as UTF-8."
                )
            yield line.removeprefix("\ufeff")
    except UnicodeError as error:
        raise Refusal(not_text) from error


def storable(text: str) -> str:
    """Without NULs and halves of surrogate pairs, which JSON and file names can hold."""
    return text.encode(errors="replace").decode().replace("\0", "")
