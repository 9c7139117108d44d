"""The cells of a CSV file or a workbook, and the row among them that is the header."""

import csv
import io
import json
import math
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, time
from itertools import chain, islice
from typing import Any

from core.corpus import limits
from core.corpus.columns import Wanted
from core.corpus.decoding import storable, text_lines
from core.corpus.files import Member, check_fits_in_memory
from core.records.cells import unguarded
from core.records.errors import Refusal

SEPARATORS = "\t,;|"
TOP_ROWS = 60
TOP_CHARACTERS = 1_000_000

NumberedCells = tuple[int, list[str]]


@dataclass(frozen=True)
class Grid:
    """One way to read a file: with one separator, or one of its sheets. Empty rows are gone."""

    top: list[NumberedCells]
    rows: Iterator[NumberedCells]
    """All of them, those of the top included."""

    def header(self, wanted: Wanted) -> tuple[int, NumberedCells]:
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


def likeliest(grids: Iterable[Grid], wanted: Wanted) -> Grid | None:
    """The reading under which a row holds known names, or else the most regular one."""

    def merit(grid: Grid) -> tuple[int, float]:
        width, share = grid.shape
        names, (_, header) = grid.header(wanted)
        return names, share if width > 1 and len(header) > 1 else 0.5

    return max((grid for grid in grids if grid.top), key=merit, default=None)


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


def separated_grids(member: Member, comments: tuple[str, ...]) -> Iterator[Grid]:
    """One grid for each separator. They share the file, so only one can be read on."""
    csv.field_size_limit(limits.LINE_CHARACTERS)
    lines = ("\n" if line.startswith(comments) else line for line in text_lines(member))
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
        top = list(islice(_separated(member, first, dialect), TOP_ROWS))
        yield Grid(top, _separated(member, chain(first, lines), dialect | {"strict": True}))


def _breaks_quoting(lines: Sequence[str], is_whole: bool) -> bool:
    reader = csv.reader(lines, delimiter="\t", strict=True)
    try:
        return any(map(_swallows_rows, reader))
    except csv.Error:
        return is_whole or reader.line_num < len(lines)


def _swallows_rows(row: Sequence[str]) -> bool:
    """Whether a quoted cell is really whole rows that stand between two stray quotes."""
    return any(0 < cell.count("\t") == cell.count("\n") * (len(row) - 1) for cell in row)


def _separated(
    member: Member, lines: Iterable[str], dialect: dict[str, Any]
) -> Iterator[NumberedCells]:
    number = 0
    try:
        for row in csv.reader(lines, **dialect):
            if dialect["delimiter"] == "\t" and _swallows_rows(row):
                raise csv.Error
            number += 1
            if any(cells := [unguarded(cell).strip() for cell in row]):
                yield number, cells
    except csv.Error as error:
        cause = (
            f"has a cell of more than {limits.LINE_CHARACTERS:,} characters, which is the limit"
            if "limit" in str(error)
            else "has a quotation mark that is not closed, or not doubled inside a quoted cell"
        )
        raise Refusal(f"{member.name}, row {number + 1:,}, {cause}. Mend that row.") from error


def sheet_grids(member: Member) -> Iterator[Grid]:
    import openpyxl

    content = io.BytesIO(member.whole())
    with _workbook_errors(member):
        with zipfile.ZipFile(content) as parts:
            unpacked = sum(part.file_size for part in parts.infolist())
        member.meter.count(unpacked)
        check_fits_in_memory(member.name, unpacked)
        with warnings.catch_warnings(action="ignore"):  # about styles and drop-downs
            workbook = openpyxl.load_workbook(content, read_only=True, data_only=True)
    for sheet in workbook.worksheets:
        if sheet.sheet_state == "visible":
            rows = _sheet_rows(member, sheet)
            top = list(islice(rows, TOP_ROWS))
            width = max((len(cells) for _, cells in top), default=0)
            padded = [(number, cells + [""] * (width - len(cells))) for number, cells in top]
            yield Grid(padded, chain(padded, rows))


def _sheet_rows(member: Member, sheet: Any) -> Iterator[NumberedCells]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # some programs state them wrongly
    with _workbook_errors(member):
        for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
            if number > limits.SHEET_ROWS:
                raise ValueError("it has more rows than a sheet can")
            if any(cells := [storable(unescape(cell_text(value))) for value in row]):
                yield number, cells


@contextmanager
def _workbook_errors(member: Member) -> Iterator[None]:
    try:
        yield
    except Refusal:
        raise
    except Exception as error:  # openpyxl passes on whatever a damaged part makes it meet
        raise Refusal(
            f"{member.name} can't be read as a workbook ({error}). Save it again as xlsx or CSV."
        ) from error
