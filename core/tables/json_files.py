"""JSON and JSON Lines as a table's rows, also where those lie deep in an API's answer."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from itertools import chain, islice
from typing import Any

from core.base.errors import Refusal
from core.tables import limits
from core.tables.columns import WantedColumns
from core.tables.decoding import FENCE, head_text, joined_lines, text_lines, text_pieces
from core.tables.input_files import Member, check_fits_in_memory
from core.tables.stata_spss import Labelled

Record = dict[str, Any]

_DECODER = json.JSONDecoder(strict=False)
_BETWEEN_ELEMENTS = re.compile(r"[\s,]*")
_FENCED = re.compile(r"```\w*\s*(.*?)\s*```", re.DOTALL)
_INDEX = re.compile(r"\.\d+\b")
_LONGEST_TOKEN = 64


def json_values(member: Member) -> Iterator[tuple[int, Any]]:
    """Each line's value with its number if the file is JSON Lines, or else its one value."""
    typed = text_lines(member, longest=limits.IN_MEMORY_BYTES)
    lines = ("\n" if FENCE.fullmatch(line) else line for line in typed)
    filled = ((number, line) for number, line in enumerate(lines, 1) if not line.isspace())
    for place, (number, text) in enumerate(filled):
        if not place and not text.rstrip().endswith(("}", "]")):
            text = joined_lines(member, chain([text], lines))
        with _json_errors(member, number):
            value = _shallow(_DECODER.decode(text), text)
        yield number, value


def _elements(member: Member) -> Iterator[Any]:
    """The elements of a JSON array, or of several, without waiting for the end of the file."""
    pieces = text_pieces(member)
    text, at, line, is_open, has_more = "", 0, 1, False, True
    while True:
        at += len(_BETWEEN_ELEMENTS.match(text, at)[0])  # type: ignore[index]
        if text.startswith("]" if is_open else "[", at):
            at, is_open = at + 1, not is_open
            continue
        if at == len(text) and not (has_more or is_open):
            return
        with _json_errors(member, line):
            try:
                value, end = _DECODER.raw_decode(text, at)
            except json.JSONDecodeError as error:
                is_cut = error.msg.startswith("Unterm") or error.pos > len(text) - _LONGEST_TOKEN
                if not (is_cut and has_more):
                    raise
            else:
                value, at = _shallow(value, text[at:end]), end
                yield value
                continue
        line += text.count("\n", 0, at)
        more = "".join(islice(pieces, 1 + (len(text) - at) // 10_000))  # or a long one is slow
        text, at, has_more = text[at:] + more, 0, bool(more)
        check_fits_in_memory(member.name, len(text))


@contextmanager
def _json_errors(member: Member, first_line: int) -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise Refusal(
            f"{member.name}, line {first_line:,}, is nested more than {limits.JSON_DEPTH} deep, "
            "which is the limit. Save it as a flat table."
        ) from None
    except ValueError as error:
        line = first_line + getattr(error, "lineno", 1) - 1
        cause = getattr(error, "msg", "a number is too long")
        raise Refusal(f"{member.name}, line {line:,}, is not valid JSON: {cause}.") from error


def _shallow(value: Any, text: str) -> Any:
    if text.count("{") + text.count("[") > limits.JSON_DEPTH < _depth(value):
        raise RecursionError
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
    within, flat = _Finder(wanted).within, chain.from_iterable
    if head_text(member).lstrip().startswith("["):
        numbered: Iterator[tuple[int, Any]] = enumerate(flat(map(within, _elements(member))), 1)
    elif len(first := list(islice(values := json_values(member), 2))) == 1:
        numbered = enumerate(flat(map(within, _unwrapped(first[0][1], wanted))), 1)
    else:
        numbered = ((n, each) for n, value in chain(first, values) for each in within(value))
    for number, record in numbered:
        if not isinstance(record, dict):
            raise Refusal(f"{member.name}, row {number:,}, is not a JSON object of named values.")
        yield number, record


def flattened(record: Record, prefix: str = "") -> Record:
    """`{"fields": {"body": 1}}` as `{"fields.body": 1}`."""
    flat = {}
    for name, value in record.items():
        if isinstance(value, dict):
            flat.update(flattened(value, f"{prefix}{name}."))
        elif isinstance(value, Labelled):
            flat |= {name: value, f"{name}.code": value.code}
        else:
            flat[prefix + name] = value
    return flat


def json_within(cell: str) -> Any:
    """The JSON in a cell, which a chat model may have put in a code block. Otherwise None."""
    text = fenced[1] if (fenced := _FENCED.search(cell)) and cell[0] not in "{[" else cell
    with suppress(ValueError, RecursionError):
        return _shallow(_DECODER.decode(text), text)
    return None


def json_value(cell: str) -> Any:
    """A cell that came from JSON, as the list, object or truth value that it was."""
    found = json_within(cell) if cell.startswith(("[", "{")) or cell in ("true", "false") else None
    return cell if found is None else found


def json_list(cell: str, name: str = "") -> list[Any] | None:
    """The list in such a cell, which may be under `name` in an object."""
    value = json_value(cell)
    value = value.get(name) if isinstance(value, dict) else value
    return value if isinstance(value, list) else None


def value_at(value: Any, path: str) -> Any:
    """What `choices.0.message` leads to, through objects, lists and texts that hold JSON."""
    if isinstance(value, str):
        value = json_within(value)
    if isinstance(value, list):
        value = {str(place): each for place, each in enumerate(value)}
    if not isinstance(value, dict) or path in value:
        return value[path] if isinstance(value, dict) else None
    name = max((name for name in value if path.startswith(f"{name}.")), key=len, default=None)
    return None if name is None else value_at(value[name], path[len(name) + 1 :])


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
    lists = list(filter(_is_list_of_objects, parts if own else flattened(value).values()))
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
        # A path through a list starts from the row, so the rows are not within that list.
        self._looks = wanted.needs_text and not any(map(_INDEX.search, wanted.paths))
        self._find = cache(wanted.find)

    def within(self, value: Any) -> list[Any]:
        if not self._looks or not isinstance(value, dict) or isinstance(value.get("text"), str):
            return [value]
        return self._articles(value) or _only_list(value) or [value]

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
