"""JSON and JSON Lines as a table's rows, also where those lie deep in an API's answer."""

import json
from collections.abc import Iterator
from functools import cache
from itertools import chain, islice
from typing import Any

from core.base.errors import Refusal
from core.tables import limits
from core.tables.columns import WantedColumns
from core.tables.decoding import joined_lines, storable, text_lines
from core.tables.input_files import Member

Record = dict[str, Any]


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


def records(member: Member, wanted: WantedColumns) -> Iterator[tuple[int, Record]]:
    """Each record with its number, which in JSON Lines is that of its line."""
    values = json_values(member)
    first = list(islice(values, 2))
    finder = _Finder(wanted)
    if len(first) == 1:
        top = _unwrapped(first[0][1], wanted)
        numbered: Iterator[tuple[int, Any]] = enumerate(chain(*map(finder.within, top)), 1)
    else:
        numbered = ((n, each) for n, value in chain(first, values) for each in finder.within(value))
    for number, record in numbered:
        if not isinstance(record, dict):
            raise Refusal(f"{member.name}, row {number:,}, is not a JSON object of named values.")
        yield number, {storable(name).strip(): value for name, value in record.items()}


def flattened(record: Record, prefix: str = "") -> Record:
    """`{"fields": {"body": 1}}` as `{"fields.body": 1}`."""
    flat = {}
    for name, value in record.items():
        if isinstance(value, dict):
            flat.update(flattened(value, f"{prefix}{name}."))
        else:
            flat[prefix + name] = value
    return flat


def joined_paragraphs(value: Any) -> Any:
    """A list of paragraphs as one text. Each may be an object with a `text`."""
    if not isinstance(value, list):
        return value
    parts = [part.get("text", part) if isinstance(part, dict) else part for part in value]
    return "\n\n".join(parts) if all(isinstance(part, str) for part in parts) else value


def _unwrapped(value: Any, wanted: WantedColumns) -> list[Any]:
    """The records of a JSON file: a list, a list under a name, or columns as pandas saves them."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    if value.keys() - {"index"} == {"columns", "data"} and _is_grid(value):  # orient="split"
        return [dict(zip(value["columns"], row, strict=True)) for row in value["data"]]
    parts = list(value.values())
    own = wanted.find(list(value))
    if parts and all(isinstance(part, dict) for part in parts) and own:
        return [{name: part.get(index) for name, part in value.items()} for index in parts[0]]
    lists = [part for part in parts if _is_list_of_objects(part)]
    if len(lists) == 1 and len(wanted.find(list(lists[0][0]))) >= len(own):
        return list(lists[0])
    return [value]


def _is_grid(value: Record) -> bool:
    match value:
        case {"columns": list(names), "data": list(rows)} if all(type(it) is str for it in names):
            return all(isinstance(row, list) and len(row) == len(names) for row in rows)
    return False


def _is_list_of_objects(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


class _Finder:
    """Looks for the objects that have a text, however they are wrapped."""

    def __init__(self, wanted: WantedColumns) -> None:
        self._is_nested = wanted.is_nested
        self._find = cache(wanted.find)

    def within(self, value: Any) -> list[Any]:
        if not self._is_nested or not isinstance(value, dict):
            return [value]
        if isinstance(value.get("text"), str):  # the usual case, and quick to tell
            return [flattened(value)]
        return [flattened(each) for each in self._articles(value) or _only_list(value) or [value]]

    def _articles(self, value: Any) -> list[Record]:
        if _is_list_of_objects(value):
            found = [self._articles(each) for each in value]
            # An object without a text is kept, so that it is listed as left out.
            kept = (some or [each] for some, each in zip(found, value, strict=True))
            return [e for some in kept for e in some if isinstance(e, dict)] if any(found) else []
        if not isinstance(value, dict):
            return []
        columns = self._find(tuple(flattened(value)))
        text = columns.get("text", "")
        is_described = any("." not in name for name in columns.values())
        if text and is_described and not self._lists_articles(value, text):
            return [value]
        return [each for part in value.values() for each in self._articles(part)] or (
            [value] if text else []
        )

    def _lists_articles(self, value: Record, text: str) -> bool:
        """Whether what is called `content`, say, is really a list of articles."""
        inner: Any = value.get(text)
        return _is_list_of_objects(inner) and joined_paragraphs(inner) is inner


def _only_list(value: Record) -> list[Record]:
    """The records of the object's only list, so that a refusal can name their columns."""
    lists = [part for part in flattened(value).values() if _is_list_of_objects(part)]
    is_wrapper = len(lists) == 1 and len(lists[0][0]) > len(value)
    return [each for each in lists[0] if isinstance(each, dict)] if is_wrapper else []
