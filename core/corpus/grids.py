"""The cells of a CSV file or a sheet, and the row among them that is the header."""

import csv
import json
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, time
from itertools import chain, islice
from typing import Any

from core.corpus import limits
from core.corpus.columns import WantedColumns
from core.corpus.decoding import storable, text_lines
from core.corpus.files import Member
from core.records.cells import unguarded
from core.records.errors import Refusal

SEPARATORS = "\t,;|"
TOP_ROWS = 60
TOP_CHARACTERS = 1_000_000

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
        names = [len(wanted.find(cells[: limits.COLUMNS])) for _, cells in self.top]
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


def tidied(cells: Iterable[str]) -> list[str]:
    return [
        (cell.replace("\r\n", "\n").replace("\r", "\n") if "\r" in cell else cell).strip()
        for cell in cells
    ]


def cell_text(value: Any) -> str:
    """A value from JSON or a workbook, as it would stand in a CSV file."""
    match value:
        case str():
            return storable(value).strip()
        case None:
            return ""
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
    typed = text_lines(member, keep_ends=True)
    lines = ("\n" if line.startswith(comments) else line for line in typed)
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
    number = 0
    try:
        for row in csv.reader(lines, **dialect):
            if dialect["delimiter"] == "\t" and _swallows_rows(row):
                raise csv.Error
            number += 1
            if any(map(str.strip, row)):
                yield number, [unguarded(cell) if "'" in cell else cell for cell in row]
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
