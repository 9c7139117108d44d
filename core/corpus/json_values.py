"""The values in a file of JSON or JSON Lines, within the limits on size and nesting."""

import json
from collections.abc import Iterator
from itertools import chain
from typing import Any

from core.corpus import limits
from core.corpus.decoding import joined_lines, text_lines
from core.corpus.files import Member
from core.records.errors import Refusal


def json_values(member: Member) -> Iterator[tuple[int, Any]]:
    """Each line's value with its number if the file is JSON Lines, or else its one value."""
    lines = text_lines(member, longest=limits.IN_MEMORY_BYTES)
    filled = ((number, line) for number, line in enumerate(lines, 1) if not line.isspace())
    for number, first in filled:
        if not first.strip().endswith(("}", "]")):
            yield number, _parsed(member, joined_lines(member, chain([first], lines)), number)
            return
        yield number, _parsed(member, first, number)
        for later, line in filled:
            yield later, _parsed(member, line, later)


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
