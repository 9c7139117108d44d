"""The cells of a CSV file or of a workbook's sheets, and the row among them that is the header."""

import csv
import io
import json
import math
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, time
from itertools import chain, islice
from typing import Any

from core.base.errors import Refusal
from core.base.wording import listed, spelling
from core.tables import limits
from core.tables.columns import WantedColumns, unguarded
from core.tables.decoding import FENCE, storable, text_lines
from core.tables.input_files import LeftOut, Member, Omission, check_fits_in_memory, library_errors
from core.tables.stata_spss import Labelled

SEPARATORS = "\t,;|"
TOP_ROWS = 60
TOP_CHARACTERS = 1_000_000
_LONGEST_NAME = 300

NumberedCells = tuple[int, list[str]]


@dataclass(frozen=True)
class CellGrid:
    """One way to read a file: with one separator, or one of its sheets. Empty rows are gone."""

    top: list[NumberedCells]
    rows: Iterator[NumberedCells]
    """All of them, those of the top included, with their spaces and line ends as typed."""
    sheet: str = ""
    is_hidden: bool = False

    def header(self, wanted: WantedColumns) -> tuple[int, NumberedCells]:
        """How many known names the likeliest header holds, and that row."""
        width, _ = self.shape
        rows = (cells[: limits.COLUMNS] for _, cells in self.top)
        names = [len(wanted.find([it for it in row if len(it) <= _LONGEST_NAME])) for row in rows]
        spanning = (
            place
            for place, (_, cells) in enumerate(self.top)
            if len(cells) >= width and sum(map(bool, cells)) >= min(width, 2)
        )
        first_full = next(spanning, 0)
        # One known word may be a title above the table or a value in it; two make a header.
        place = names.index(max(names))
        if names[place] < 2 and (names[first_full] or not names[place] or place > first_full + 5):
            place = first_full
        return names[place], self.top[place]

    @property
    def shape(self) -> tuple[int, float]:
        """The commonest number of cells in a row, and the share of rows that have it."""
        widths = Counter(len(cells) for _, cells in self.top)
        width = max(widths, key=lambda width: (widths[width], width))
        return width, widths[width] / len(self.top)


def likeliest(grids: Iterable[CellGrid], wanted: WantedColumns) -> CellGrid | None:
    """The grid whose header has the most known names, or else the most regular one."""

    def merit(grid: CellGrid) -> tuple[int, float]:
        width, share = grid.shape
        names, (_, header) = grid.header(wanted)
        return names, share if width > 1 and len(header) > 1 else 0.5

    return max((grid for grid in grids if grid.top), key=merit, default=None)


def tidied(cells: Sequence[str]) -> list[str]:
    if "\r" in "".join(cells):
        cells = [cell.replace("\r\n", "\n").replace("\r", "\n") for cell in cells]
    return list(map(str.strip, cells))


def cell_text(value: Any) -> str:
    """A value from JSON, a workbook, Stata or SPSS, as it would stand in a CSV file."""
    match value:
        case str():
            return storable(value).strip()
        case None:
            return ""
        case Labelled():
            return cell_text(value.label)
        case float() if math.isnan(value):
            return ""
        case float() if value.is_integer():
            return str(int(value))
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case bool() | list() | dict():
            return storable(json.dumps(value, ensure_ascii=False))
    return str(value)


def separated_grids(member: Member, comments: tuple[str, ...]) -> Iterator[CellGrid]:
    """One grid for each separator. They share the file, so only one can be read to its end."""
    csv.field_size_limit(limits.LINE_CHARACTERS)
    lines = text_lines(member, keep_ends=True)
    if comments:
        lines = ("\n" if line.startswith(comments) else line for line in lines)
    first, size = [], 0
    for line in lines:
        first.append(line)
        if (size := size + len(line)) > TOP_CHARACTERS:
            break
    for separator in SEPARATORS:
        # Many programs write TSV without quoting, and a sentence may well start with a quote.
        is_bare = separator == "\t" and _breaks_quoting(first, is_whole=size <= TOP_CHARACTERS)
        dialect: dict[str, Any] = {
            "delimiter": separator,
            "quoting": csv.QUOTE_NONE if is_bare else csv.QUOTE_MINIMAL,
            "skipinitialspace": True,
        }
        rows = islice(_separated(member, first, dialect), TOP_ROWS)
        top = [(number, tidied(cells)) for number, cells in rows]
        yield CellGrid(top, _separated(member, chain(first, lines), dialect | {"strict": True}))


def _breaks_quoting(lines: Sequence[str], is_whole: bool) -> bool:
    reader = csv.reader(lines, delimiter="\t", strict=True)
    try:
        return any(map(_swallows_rows, reader))
    except csv.Error:
        return is_whole or reader.line_num < len(lines)


def _swallows_rows(row: Sequence[str]) -> bool:
    """Whether a quoted cell is really whole rows that stand between two stray quotes."""
    return any(
        0 < cell.count("\t") == (cell.count("\n") or cell.count("\r")) * (len(row) - 1)
        for cell in row
    )


def _separated(
    member: Member, lines: Iterable[str], dialect: dict[str, Any]
) -> Iterator[NumberedCells]:
    number, has_tabs = 0, dialect["delimiter"] == "\t"
    try:
        for row in csv.reader(lines, **dialect):
            whole = "".join(row)
            if has_tabs and "\t" in whole and _swallows_rows(row):
                raise csv.Error
            number += 1
            if whole.strip() and not (whole[0] == "`" and FENCE.fullmatch(whole)):
                yield number, list(map(unguarded, row)) if "'" in whole else row
    except csv.Error as error:
        cause = (
            f"has a cell of more than {limits.LINE_CHARACTERS:,} characters, which is the limit"
            if "limit" in str(error)
            else "has a quotation mark that is not closed, or not doubled inside a quoted cell"
        )
        raise Refusal(f"{member.name}, row {number + 1:,}, {cause}. Mend that row.") from error


def check_rows_are_split(name: str, grid: CellGrid, wanted: WantedColumns) -> None:
    """Refuse a file with commas that was saved by a spreadsheet that expects semicolons.

    Such a spreadsheet puts each whole row into one cell.
    """
    known_names, (_, header) = grid.header(wanted)
    lone = (cells[0] for _, cells in grid.top if len(cells) == 1 and ',"' in cells[0])
    widths = (len(next(csv.reader([" ".join(cell.split())]))) for cell in lone)
    has_second_column = any(";" in cells[-1] for _, cells in grid.top[1:])
    if known_names > 1 and (
        len(header) in widths or (header[-1].endswith(";") and has_second_column)
    ):
        raise Refusal(
            f"{name} has commas between its columns, but was saved by a spreadsheet that expects "
            "semicolons, so each row sits in one cell. In the spreadsheet, split the first column "
            "at its commas (Data, Text to Columns), put what was typed beside it under the right "
            "heading, and save it as xlsx."
        )


def sheet_grids(member: Member, left_out: list[LeftOut]) -> Iterator[CellGrid]:
    """One grid for each sheet. Formulas without a value go to `left_out` as rows are read."""
    from core.tables import workbooks  # openpyxl is slow to import

    content = member.whole()
    with library_errors(member, "a workbook", "xlsx or CSV"):
        check_unpacked_size(member, content)
        sheets = list(workbooks.sheets(content))
    for sheet, is_hidden, stored in sheets:
        rows = _sheet_rows(member, sheet, stored, left_out)
        top = list(islice(rows, TOP_ROWS))
        width = max((len(cells) for _, cells in top), default=0)
        padded = [(number, cells + [""] * (width - len(cells))) for number, cells in top]
        top = [(number, tidied(cells)) for number, cells in padded]
        yield CellGrid(top, chain(padded, rows), sheet, is_hidden)


def sheet_place(member: Member, sheet: str) -> str:
    return f"{member.name}, sheet “{sheet}”"


def check_unpacked_size(member: Member, content: bytes) -> None:
    """Refuse an Office file that unpacks to too much. Its libraries set no limit."""
    with zipfile.ZipFile(io.BytesIO(content)) as parts:
        unpacked = sum(part.file_size for part in parts.infolist())
    member.meter.count(unpacked)
    check_fits_in_memory(member.name, unpacked)


def _sheet_rows(
    member: Member, sheet: str, stored: Iterable[tuple[int, list[Any]]], left_out: list[LeftOut]
) -> Iterator[NumberedCells]:
    from openpyxl.utils import escape, get_column_letter

    with library_errors(member, "a workbook", "xlsx or CSV"):
        for number, row in stored:
            if number > limits.SHEET_ROWS:
                raise ValueError("it has more rows than a sheet can")
            cells = [""] * max((cell["column"] for cell in row), default=0)
            for cell in row:
                column, value = cell["column"], cell["value"]
                if cell["data_type"] == "e":
                    place = (
                        f"{sheet_place(member, sheet)}, cell {get_column_letter(column)}{number}"
                    )
                    left_out.append(LeftOut(place, Omission.NO_VALUE, sheet))
                elif isinstance(value, str):
                    cells[column - 1] = storable(escape.unescape(value))
                else:
                    cells[column - 1] = cell_text(value)
            if any(map(str.strip, cells)):
                yield number, cells


def named_sheet(member: Member, grids: Sequence[CellGrid]) -> CellGrid:
    for grid in grids:
        if grid.sheet.strip().casefold() == member.options.sheet.strip().casefold():
            return grid
    sheets = listed((f"“{grid.sheet}”" for grid in grids), most=12)
    raise Refusal(f"{member.name} has no filled sheet “{member.options.sheet}”, only {sheets}.")


def sheets_alike(grids: Sequence[CellGrid], wanted: WantedColumns) -> list[CellGrid]:
    """The sheets that have a text column, or else those with the likeliest sheet's columns."""

    def names(grid: CellGrid) -> set[str]:
        _, (_, header) = grid.header(wanted)
        return set(wanted.find(header[: limits.COLUMNS])) or set(map(spelling, header))

    if with_text := [grid for grid in grids if "text" in names(grid)]:
        return with_text
    best = likeliest(grids, wanted)
    return [grid for grid in grids if best and names(grid) == names(best)]
