"""The one reader of tables: CSV, TSV, xlsx, JSON and JSON Lines, compressed or not."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

from core.base.errors import Refusal
from core.base.wording import listed
from core.tables import limits
from core.tables.columns import JOIN, MISSING_MARKS, InputColumn, WantedColumns
from core.tables.decoding import storable
from core.tables.grids import (
    TOP_ROWS,
    CellGrid,
    cell_text,
    check_rows_are_split,
    likeliest,
    named_sheet,
    separated_grids,
    sheet_grids,
    sheet_place,
    sheets_alike,
    tidied,
)
from core.tables.input_files import ZIP_MAGIC, FileOptions, LeftOut, Member, Omission, open_file
from core.tables.json_files import joined_paragraphs, records

_JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
TABLE_SUFFIXES = {".csv", ".tsv", ".tab", ".xlsx", ".xls", ".ods", *_JSON_SUFFIXES}

_JSON_START = re.compile(rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"')
_OLD_EXCEL_MAGIC = b"\xd0\xcf\x11\xe0"

_WHERE_NA_MAY_BE_MEANT = ("label", "evaluator")  # not applicable, or someone's initials


@dataclass(slots=True)  # not frozen, which would make each of them four times as slow to build
class InputRow:
    file: str
    number: int
    """As a spreadsheet counts; in JSON Lines, the line."""
    cells: Mapping[str, str]
    """By the table's own column names, without space at either end."""
    columns: Mapping[str, str]
    sheet: str = ""
    """Its sheet's name, if several sheets of a workbook are read."""
    typed: Mapping[str, str] = field(default_factory=dict)
    """The cells with their spaces and line ends as the file had them, where that is known."""
    unit: str = "row"

    def __getitem__(self, ours: str) -> str:
        """The cell in one of the wanted columns, or nothing if it is missing."""
        return self._cell(ours, self.cells)

    def as_typed(self, ours: str) -> str:
        return self._cell(ours, self.typed) or self[ours]

    def _cell(self, ours: str, cells: Mapping[str, str]) -> str:
        theirs = self.columns.get(ours, "")
        if theirs in cells or JOIN not in theirs:
            cell = cells.get(theirs, "") if theirs else ""
            return "" if cell in MISSING_MARKS and ours not in _WHERE_NA_MAY_BE_MEANT else cell
        parts = (cells.get(part) for part in theirs.split(JOIN))
        filled = (part for part in parts if part and part not in MISSING_MARKS)
        return ("\n\n" if ours == "text" else " ").join(filled)

    @property
    def others(self) -> dict[str, str]:
        """The filled cells of the columns that were not asked for."""
        taken = _taken(self.columns)
        return {name: cell for name, cell in self.cells.items() if cell and name not in taken}

    @property
    def place(self) -> str:
        return f"{self.file}, {self.unit} {self.number:,}" if self.number else self.file


def _taken(columns: Mapping[str, str]) -> set[str]:
    return {part for theirs in columns.values() for part in (theirs, *theirs.split(JOIN))}


@dataclass(frozen=True)
class InputTable:
    name: str
    header: tuple[str, ...]
    columns: Mapping[str, str]
    """Our name to the header's, for each wanted column that the table has."""
    rows: Iterator[InputRow]
    """Read as they are asked for, once."""
    sheets: tuple[str, ...] = ()
    """Of a workbook, every sheet that is not empty, whether it is read or not."""
    left_out: list[LeftOut] = field(default_factory=list)
    """Complete once the rows have been read. Whoever reads them tells the user of these."""

    @property
    def others(self) -> list[str]:
        return [name for name in self.header if name not in _taken(self.columns)]

    def require(self, *ours: str) -> None:
        for name in ours:
            if name not in self.columns:
                shown = listed((f"“{theirs[:40]}”" for theirs in self.header), most=12)
                raise Refusal(
                    f"{self.name} has no column called {name}, only {shown}.",
                    hint=f"Rename one, or say which it is with --column {name}=NAME.",
                )


@contextmanager
def open_table(
    path: Path,
    columns: Sequence[InputColumn],
    chosen: Mapping[str, str] | None = None,
    *,
    headerless: bool = False,
    comments: tuple[str, ...] = (),
    options: FileOptions | None = None,
) -> Iterator[InputTable]:
    """Open a table whose header is the row with the known names, or else its first full row.

    With `headerless`, a table without known names has no header, and its columns are called
    "1", "2" and so on. Lines that start with one of `comments` are passed over.
    """
    with open_file(path, options) as member:
        yield read_table(member, WantedColumns(columns, chosen or {}), headerless, comments)


def read_table(
    member: Member, wanted: WantedColumns, headerless: bool = False, comments: tuple[str, ...] = ()
) -> InputTable:
    if member.head.startswith(_OLD_EXCEL_MAGIC):
        raise Refusal(f"{member.name} is an old or locked workbook. Save it as plain xlsx or CSV.")
    if is_json(member):
        return _record_table(member, wanted)
    if member.head.startswith(ZIP_MAGIC):
        return _workbook_table(member, wanted, headerless)
    grid = likeliest(separated_grids(member, comments), wanted)
    if grid is None:
        raise Refusal(f"{member.name} is empty.")
    check_rows_are_split(member.name, grid, wanted)
    return _grid_table(member.name, grid, wanted, headerless)


def is_json(member: Member) -> bool:
    return member.path.suffix.lower() in _JSON_SUFFIXES or bool(_JSON_START.match(member.head))


def _workbook_table(member: Member, wanted: WantedColumns, headerless: bool) -> InputTable:
    """The rows of every sheet that holds the same kind of table, one sheet after another."""
    left_out: list[LeftOut] = []
    grids = [grid for grid in sheet_grids(member, left_out) if grid.top]
    if member.options.sheet:
        read = [named_sheet(member, grids)]
    else:
        read = sheets_alike([grid for grid in grids if not grid.is_hidden], wanted)
    names = [grid.sheet for grid in read]
    if not read:
        raise Refusal(f"{member.name} is empty, but for any hidden sheets or formulas.")
    left_out[:] = [part for part in left_out if part.sheet in names or not member.options.sheet]
    for grid in grids:
        if grid.sheet not in names and not member.options.sheet:
            cause = Omission.HIDDEN_SHEET if grid.is_hidden else Omission.OTHER_SHEET
            left_out.append(LeftOut(sheet_place(member, grid.sheet), cause, grid.sheet))
    tables = [
        _grid_table(sheet_place(member, grid.sheet), grid, wanted, headerless, grid.sheet)
        if len(read) > 1
        else _grid_table(member.name, grid, wanted, headerless)
        for grid in read
    ]
    return InputTable(
        member.name,
        header=tuple(dict.fromkeys(name for table in tables for name in table.header)),
        columns={ours: name for table in tables[::-1] for ours, name in table.columns.items()},
        rows=chain.from_iterable(table.rows for table in tables),
        sheets=tuple(grid.sheet for grid in grids),
        left_out=left_out,
    )


def _grid_table(
    name: str, grid: CellGrid, wanted: WantedColumns, headerless: bool, sheet: str = ""
) -> InputTable:
    known_names, (header_number, typed) = grid.header(wanted)
    if headerless and not known_names:
        width = max(len(cells) for _, cells in grid.top)
        typed = [str(place) for place in range(1, width + 1)]
        header_number = 0
    _check_width(name, len(typed))
    header = _distinct(typed)
    columns = wanted.find(header)
    spellings = Counter(name.casefold() for name in typed)
    for theirs in columns.values():
        if spellings[theirs.casefold()] > 1:
            raise Refusal(f"{name} has two columns called “{theirs}”. Rename or remove one.")

    def rows() -> Iterator[InputRow]:
        for number, raw in grid.rows:
            cells = tidied(raw)
            is_header_again = header_number and known_names and cells == typed
            if number <= header_number or is_header_again:
                continue
            if any(cells[len(header) :]):
                raise Refusal(
                    f"{name}, row {number:,}, has more cells than the header has names. "
                    "Name every column, and put text that holds the separator in double quotes."
                )
            named = dict(zip(header, cells, strict=False))
            as_typed = named if raw == cells else dict(zip(header, raw, strict=False))
            yield InputRow(name, number, named, columns, sheet, as_typed)

    return InputTable(name, header, columns, rows())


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


def _record_table(member: Member, wanted: WantedColumns) -> InputTable:
    found = records(member, wanted)
    top = list(islice(found, TOP_ROWS))
    if not top:
        raise Refusal(f"{member.name} is empty.")
    names = dict.fromkeys(name for _, record in top for name in record)
    _check_width(member.name, len(names))
    columns = wanted.find(list(names))

    def rows() -> Iterator[InputRow]:
        known = columns
        for number, record in chain(top, found):
            if not record.keys() <= names.keys():  # a key that the first records left out
                names.update(dict.fromkeys(record))
                _check_width(member.name, len(names))
                known = wanted.find(list(names)) | known
            texts = record.keys() & _taken({"text": known.get("text", "")})
            record.update({name: joined_paragraphs(record[name]) for name in texts})
            typed = {n: storable(record[n]) for n in texts if isinstance(record[n], str)}
            cells = {n: typed[n].strip() if n in typed else cell_text(v) for n, v in record.items()}
            if any(cells.values()):
                yield InputRow(member.name, number, cells, known, typed=typed)

    return InputTable(member.name, tuple(names), columns, rows())
