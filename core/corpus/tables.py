"""The one reader of tables: CSV, TSV, xlsx, JSON and JSON Lines, compressed or not."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

from core.corpus import limits
from core.corpus.columns import Column, Wanted
from core.corpus.files import ZIP_MAGIC, Member, open_file
from core.corpus.grids import TOP_ROWS, Grid, cell_text, likeliest, separated_grids, sheet_grids
from core.corpus.json_values import json_values
from core.records.errors import Refusal
from core.records.wording import listed, spelling

_JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
TABLE_SUFFIXES = {".csv", ".tsv", ".tab", ".xlsx", ".xls", ".ods", *_JSON_SUFFIXES}

_JSON_START = re.compile(rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"')
_OLD_EXCEL_MAGIC = b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True, slots=True)
class Row:
    file: str
    number: int
    """As a spreadsheet counts; in JSON Lines, the line."""
    cells: Mapping[str, str]
    """By the table's own column names, without space at either end."""
    columns: Mapping[str, str]

    def __getitem__(self, ours: str) -> str:
        """The cell in one of the wanted columns, or nothing if the table lacks it."""
        return self.cells.get(self.columns[ours], "") if ours in self.columns else ""

    @property
    def others(self) -> dict[str, str]:
        """The filled cells of the columns that were not asked for."""
        taken = self.columns.values()
        return {name: cell for name, cell in self.cells.items() if cell and name not in taken}

    @property
    def place(self) -> str:
        return f"{self.file}, row {self.number:,}"


@dataclass(frozen=True)
class Table:
    name: str
    header: tuple[str, ...]
    columns: Mapping[str, str]
    """Our name to the header's, for each wanted column that the table has."""
    rows: Iterator[Row]
    """Read as they are asked for, once."""

    @property
    def others(self) -> list[str]:
        return [name for name in self.header if name not in self.columns.values()]

    def require(self, *ours: str) -> None:
        for name in ours:
            if name not in self.columns:
                shown = listed((f"“{theirs[:40]}”" for theirs in self.header), most=12)
                raise Refusal(
                    f"{self.name} has no column called {name}, only {shown}. "
                    f"Rename one, or say which it is with --column {name}=NAME."
                )


@contextmanager
def open_table(
    path: Path,
    columns: Sequence[Column],
    chosen: Mapping[str, str] | None = None,
    *,
    headerless: bool = False,
    comments: tuple[str, ...] = (),
) -> Iterator[Table]:
    """Open a table whose header is the row with the known names, or else its first full row.

    With `headerless`, a table without known names has no header, and its columns are called
    "1", "2" and so on. Lines that start with one of `comments` are passed over.
    """
    with open_file(path) as member:
        yield read_table(member, Wanted(columns, chosen or {}), headerless, comments)


def read_table(
    member: Member, wanted: Wanted, headerless: bool = False, comments: tuple[str, ...] = ()
) -> Table:
    if member.head.startswith(_OLD_EXCEL_MAGIC):
        raise Refusal(f"{member.name} is an old or locked workbook. Save it as plain xlsx or CSV.")
    if is_json(member):
        return _record_table(member, wanted)
    is_workbook = member.head.startswith(ZIP_MAGIC)
    grids = sheet_grids(member) if is_workbook else separated_grids(member, comments)
    grid = likeliest(grids, wanted)
    if grid is None:
        raise Refusal(f"{member.name} is empty.")
    return _grid_table(member.name, grid, wanted, headerless)


def is_json(member: Member) -> bool:
    return member.path.suffix.lower() in _JSON_SUFFIXES or bool(_JSON_START.match(member.head))


def _grid_table(name: str, grid: Grid, wanted: Wanted, headerless: bool) -> Table:
    known_names, (header_number, typed) = grid.header(wanted)
    if headerless and not known_names:
        width = max(len(cells) for _, cells in grid.top)
        typed = [str(place) for place in range(1, width + 1)]
        header_number = 0
    _check_width(name, len(typed))
    header = _distinct(typed)
    columns = wanted.find(header)
    spellings = Counter(map(spelling, typed))
    for theirs in columns.values():
        if spelling(theirs) and spellings[spelling(theirs)] > 1:
            raise Refusal(f"{name} has two columns called “{theirs}”. Rename or remove one.")

    def rows() -> Iterator[Row]:
        for number, cells in grid.rows:
            is_header_again = header_number and known_names and cells == typed
            if number <= header_number or is_header_again:
                continue
            if any(cells[len(header) :]):
                raise Refusal(
                    f"{name}, row {number:,}, has more cells than the header has names. "
                    "Name every column, and put text that holds the separator in double quotes."
                )
            yield Row(name, number, dict(zip(header, cells, strict=False)), columns)

    return Table(name, header, columns, rows())


def _distinct(typed: Sequence[str]) -> tuple[str, ...]:
    names: dict[str, None] = {}
    for place, name in enumerate(typed, 1):
        name = name or f"column {place}"
        while name in names:
            name = f"{name} ({place})"
        names[name] = None
    return tuple(names)


def _check_width(name: str, width: int) -> None:
    if width > limits.COLUMNS:
        raise Refusal(f"{name} has more than {limits.COLUMNS:,} columns, which is the limit.")


def _record_table(member: Member, wanted: Wanted) -> Table:
    records = _records(member, wanted)
    top = list(islice(records, TOP_ROWS))
    if not top:
        raise Refusal(f"{member.name} is empty.")
    names = dict.fromkeys(name for _, record in top for name in record)
    _check_width(member.name, len(names))
    columns = wanted.find(list(names))

    def rows() -> Iterator[Row]:
        known = columns
        for number, record in chain(top, records):
            if not record.keys() <= names.keys():  # a key that the first records left out
                names.update(dict.fromkeys(record))
                _check_width(member.name, len(names))
                known = wanted.find(list(names)) | known
            if (text := known.get("text", "")) and _is_paragraphs(record.get(text)):
                record[text] = "\n\n".join(record[text])
            cells = {name: cell_text(value) for name, value in record.items()}
            if any(cells.values()):
                yield Row(member.name, number, cells, known)

    return Table(member.name, tuple(names), columns, rows())


def _is_paragraphs(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(part, str) for part in value)


def _records(member: Member, wanted: Wanted) -> Iterator[tuple[int, dict[str, Any]]]:
    values = json_values(member)
    first = list(islice(values, 2))
    is_one_value = len(first) == 1
    numbered = (
        enumerate(_unwrapped(first[0][1], wanted), 1) if is_one_value else chain(first, values)
    )
    for number, record in numbered:
        if not isinstance(record, dict):
            raise Refusal(f"{member.name}, row {number:,}, is not a JSON object of named values.")
        yield number, {cell_text(name): value for name, value in record.items()}


def _unwrapped(value: Any, wanted: Wanted) -> list[Any]:
    """The records of a JSON file: a list, a list under a name, or columns as pandas saves them."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    parts = list(value.values())
    if parts and all(isinstance(part, dict) for part in parts) and wanted.find(list(value)):
        return [{name: part.get(index) for name, part in value.items()} for index in parts[0]]
    lists = [part for part in parts if isinstance(part, list) and part and type(part[0]) is dict]
    if len(lists) == 1 and len(wanted.find(list(lists[0][0]))) >= len(wanted.find(list(value))):
        return lists[0]
    return [value]
