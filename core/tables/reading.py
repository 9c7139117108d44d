"""The one reader of tables: CSV, TSV, xlsx, JSON, Stata and SPSS, compressed or not."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import Self

from core.base.errors import Refusal
from core.base.wording import quoted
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
from core.tables.input_files import ZIP_MAGIC, LeftOut, Member, Omission, open_file
from core.tables.json_files import Record, flattened, joined_paragraphs, records, value_at
from core.tables.mapping import TableMapping
from core.tables.stata_spss import READERS, stata_or_spss_reader, stata_or_spss_records
from core.tables.unread_formats import unread_format

_JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
TABLE_SUFFIXES = {".csv", ".tsv", ".tab", ".xlsx", ".xls", ".ods", *_JSON_SUFFIXES, *READERS}

_JSON_START = re.compile(rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"')
_ROWS_TO_FIND_A_PATH = 1_000

_WHERE_NA_MAY_BE_MEANT = ("label", "evaluator")  # not applicable, or someone's initials


@dataclass(slots=True)  # not frozen, which would make each of them four times as slow to build
class InputRow:
    file: str
    number: int
    """As a spreadsheet counts; in JSON Lines, the line."""
    cells: Mapping[str, str]
    """By the table's own column names, without space at either end.

    A JSON object or list is there as JSON, and an object's values also by their paths: `data.text`.
    """
    columns: Mapping[str, str]
    sheet: str = ""
    """Its sheet's name, if several sheets of a workbook are read."""
    typed: Mapping[str, str] = field(default_factory=dict)
    """The cells with their spaces and line ends as the file had them, where that is known."""
    unit: str = "row"

    def __getitem__(self, ours: str) -> str:
        """The cell in one of the wanted columns, or nothing if it is missing."""
        theirs = self.columns.get(ours)
        if theirs is None:
            return ""
        cell = self.cells.get(theirs)
        return self._cell(ours, self.cells) if cell is None or cell in MISSING_MARKS else cell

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
        """The filled cells that were not asked for, with an object's values in its place."""
        taken = _taken(self.columns)
        return {
            name: cell
            for name, cell in self.cells.items()
            if cell and name not in taken
            if cell[0] != "{" or not any(it.startswith(f"{name}.") for it in self.cells)
        }

    @property
    def place(self) -> str:
        return f"{self.file}, {self.unit} {self.number:,}" if self.number else self.file


def _taken(columns: Mapping[str, str]) -> set[str]:
    return set().union(*map(_with_its_parts, columns.values()))


@cache
def _with_its_parts(column: str) -> frozenset[str]:
    return frozenset([column, *column.split(JOIN)] if column else [])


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
    nested: frozenset[str] = frozenset()
    """The paths in the header, such as `data.text`, which lead into another of its columns."""

    @property
    def others(self) -> list[str]:
        """The columns that were not asked for, without the paths into them."""
        taken = _taken(self.columns) | self.nested
        return [name for name in self.header if name not in taken]

    def with_columns(self, change: Callable[[Mapping[str, str]], Mapping[str, str]]) -> Self:
        """The table with other roles for its columns, in each sheet and as JSON gains keys."""

        def rows() -> Iterator[InputRow]:
            before, after = self.columns, columns
            for row in self.rows:
                if row.columns is not before:
                    before, after = row.columns, change(row.columns)
                row.columns = after
                yield row

        columns = change(self.columns)
        return replace(self, columns=columns, rows=rows())

    def with_top(self, count: int) -> tuple[Self, list[InputRow]]:
        """The table, which is still to be read from its start, and its first rows."""
        top = list(islice(self.rows, count))
        return replace(self, rows=chain(top, self.rows)), top

    def require(self, *ours: str) -> None:
        for name in ours:
            if name not in self.columns:
                raise Refusal(
                    f"{self.name} has no column called {name}, only {quoted(self.header)}. "
                    "Rename one, or say which it is.",
                    hint=f"Add --column {name}=NAME.",
                )


@contextmanager
def open_table(
    path: Path,
    columns: Sequence[InputColumn],
    mapping: TableMapping | None = None,
    *,
    headerless: bool = False,
    comments: tuple[str, ...] = (),
) -> Iterator[InputTable]:
    """Open a table whose header is the row with the known names, or else its first full row.

    With `headerless`, a table without known names has no header, and its columns are called
    "1", "2" and so on. Lines that start with one of `comments` are passed over.
    """
    mapping = mapping or TableMapping()
    with open_file(path, mapping.file) as member:
        yield read_table(member, WantedColumns(columns, mapping.columns), headerless, comments)


def read_table(
    member: Member, wanted: WantedColumns, headerless: bool = False, comments: tuple[str, ...] = ()
) -> InputTable:
    if known := unread_format(member.path, member.head):
        raise Refusal(f"{member.name} {known}")
    if reader := stata_or_spss_reader(member):
        table = _record_table(member.name, stata_or_spss_records(member, reader), wanted)
    elif is_json(member):
        table = _record_table(member.name, records(member, wanted), wanted)
    elif member.head.startswith(ZIP_MAGIC):
        table = _workbook_table(member, wanted, headerless)
    elif grid := likeliest(separated_grids(member, comments), wanted):
        check_rows_are_split(member.name, grid, wanted)
        table = _grid_table(member.name, grid, wanted, headerless)
    else:
        raise Refusal(f"{member.name} is empty.")
    return _with_chosen_paths(table, wanted)


def _with_chosen_paths(table: InputTable, wanted: WantedColumns) -> InputTable:
    """The table with a column for each chosen path that leads into a list, or into JSON text."""
    paths = [path for path in wanted.paths if path not in table.header]
    if not paths:
        return table
    table, top = table.with_top(_ROWS_TO_FIND_A_PATH)
    paths = [it for it in paths if any(value_at(row.cells, it) is not None for row in top)]
    header = (*table.header, *paths)
    chosen = {
        ours: it for ours, it in wanted.find(header).items() if _with_its_parts(it) & {*paths}
    }

    def rows() -> Iterator[InputRow]:
        for row in table.rows:
            row.cells = {**row.cells, **{it: cell_text(value_at(row.cells, it)) for it in paths}}
            yield row

    wider = replace(table, header=header, rows=rows(), nested=table.nested.union(paths))
    return wider.with_columns(lambda columns: {**columns, **chosen})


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
        width, repeated = len(header), typed if header_number and known_names else None
        for number, raw in grid.rows:
            cells = tidied(raw)
            if number <= header_number or cells == repeated:
                continue
            if len(cells) > width and any(cells[width:]):
                raise Refusal(
                    f"{name}, row {number:,}, has more cells than the header has names. "
                    "Name every column, and put text that holds the separator in double quotes."
                )
            named = dict(zip(header, cells))  # noqa: B905, since the keyword costs a tenth of a read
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


def _record_table(
    name: str, found: Iterator[tuple[int, Record]], wanted: WantedColumns
) -> InputTable:
    """The table of records, whose columns are all the keys and paths that any of them has."""
    names: dict[str, str] = {}  # as the file spells each, and as the table does
    plain: dict[str, None] = {}  # those that have held something other than an object
    own: set[str] = set()
    columns: dict[str, str] = {}

    def learn(records: Sequence[Record]) -> None:
        nonlocal columns
        for record in records:
            flat = flattened(record)
            names.update({key: storable(key).strip() for key in record | flat})
            plain.update({names[key]: None for key, value in flat.items() if value is not None})
            own.update(map(names.__getitem__, record))
            _check_width(name, len(names))
        objects = {it.partition(".")[0] for it in names.values() if it not in own} - plain.keys()
        objects -= set(wanted.chosen.values())
        columns = wanted.find([it for it in names.values() if it not in objects]) | columns

    def rows() -> Iterator[InputRow]:
        for number, record in chain(top, found):
            values = record | flattened(record)
            if not values.keys() <= names.keys():  # a key that the first records left out
                learn([record])
            typed = {
                part: storable(text)
                for part in _with_its_parts(columns.get("text", ""))
                if isinstance(text := joined_paragraphs(values.get(part)), str)
            }
            cells = {
                names[key]: typed[key].strip() if key in typed else cell_text(value)
                for key, value in values.items()
            }
            if any(cells.values()):
                yield InputRow(name, number, cells, columns, "", typed)

    top = list(islice(found, TOP_ROWS))
    if not top:
        raise Refusal(f"{name} is empty.")
    learn([record for _, record in top])
    header = tuple(dict.fromkeys(names.values()))
    return InputTable(name, header, columns, rows(), nested=frozenset(header) - own)
