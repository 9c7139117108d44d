"""A file's bytes as lines of text, or as JSON."""

import io
import json
import math
from collections.abc import Iterator
from itertools import chain
from typing import Any

import charset_normalizer

from core.corpus import limits
from core.corpus.files import HEAD_BYTES, Member, check_fits_in_memory
from core.records.errors import Refusal

ENCODINGS = ["utf_8", "utf_16", "cp1252"]

_HIGH_BYTES = bytes(range(128, 256))


def text_lines(member: Member) -> Iterator[str]:
    """Each line, ending in `\\n` whatever system wrote it."""
    head = member.head
    if len(head) == HEAD_BYTES:
        head = head.rstrip(_HIGH_BYTES)  # the cut may fall inside a character
    # Without the threshold, UTF-8 that mixes scripts is taken for noise, and read as cp1252.
    fitting = charset_normalizer.from_bytes(head, cp_isolation=ENCODINGS, threshold=math.inf)
    if not fitting:
        raise _not_text(member)
    return _lines(member, min((match.encoding for match in fitting), key=ENCODINGS.index))


def json_values(member: Member) -> Iterator[tuple[int, Any]]:
    """Each line's value with its number if the file is JSON Lines, or else its one value."""
    lines = _lines(member, json.detect_encoding(member.head[:4]), longest=limits.IN_MEMORY_BYTES)
    filled = ((number, line) for number, line in enumerate(lines, 1) if not line.isspace())
    for number, first in filled:
        if not first.strip().endswith(("}", "]")):
            yield number, _parsed(member, _joined(member, chain([first], lines)), number)
            return
        yield number, _parsed(member, first, number)
        for later, line in filled:
            yield later, _parsed(member, line, later)


def storable(text: str) -> str:
    """Without NULs and halves of surrogate pairs, which JSON and file names can hold."""
    return text.encode(errors="replace").decode().replace("\0", "")


def _lines(member: Member, encoding: str, longest: int = limits.LINE_CHARACTERS) -> Iterator[str]:
    text = io.TextIOWrapper(member.stream, encoding)
    number = 0
    try:
        while line := text.readline(longest + 1):
            number += 1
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
        raise _not_text(member) from error


def _not_text(member: Member) -> Refusal:
    return Refusal(f"{member.name} is not text in an encoding that Aisle reads. Save it as UTF-8.")


def _joined(member: Member, lines: Iterator[str]) -> str:
    kept, size = [], 0
    for line in lines:
        check_fits_in_memory(member.name, size := size + len(line))
        kept.append(line)
    return "".join(kept)


def _parsed(member: Member, text: str, first_line: int) -> Any:
    too_deep = (
        f"{member.name}, line {first_line:,}, is nested more than {limits.JSON_DEPTH} deep, "
        "which is the limit. Save it as a flat table."
    )
    try:
        value = json.loads(text, strict=False)
    except RecursionError:
        raise Refusal(too_deep) from None
    except ValueError as error:
        line = first_line + getattr(error, "lineno", 1) - 1
        cause = getattr(error, "msg", "a number is too long")
        raise Refusal(f"{member.name}, line {line:,}, is not valid JSON: {cause}.") from error
    if _depth(value) > limits.JSON_DEPTH:
        raise Refusal(too_deep)
    return value


def _depth(value: Any) -> int:
    depth, level = 0, [value]
    while level := [item for item in level if isinstance(item, dict | list)]:
        depth += 1
        level = [
            inner for item in level for inner in (item.values() if isinstance(item, dict) else item)
        ]
    return depth
