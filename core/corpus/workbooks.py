"""The cells of each sheet of an xlsx workbook."""

import io
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice, repeat
from typing import Any

from core.corpus import limits
from core.corpus.columns import WantedColumns
from core.corpus.decoding import storable
from core.corpus.files import Member, check_fits_in_memory
from core.corpus.grids import TOP_ROWS, CellGrid, NumberedCells, cell_text, likeliest, tidied
from core.records.errors import Refusal
from core.records.import_results import LeftOut, Omission
from core.records.wording import listed, spelling


def sheet_grids(member: Member, left_out: list[LeftOut]) -> Iterator[CellGrid]:
    """One grid for each sheet. Formulas without a value go to `left_out` as rows are read."""
    content = member.whole()
    with office_errors(member, "a workbook", "xlsx or CSV"):
        check_unpacked_size(member, content)
        values = _load(content, data_only=True).worksheets
        # openpyxl gives either the values or the formulas, and only both show a missing value.
        formulas = _load(content, data_only=False).worksheets if _has_formulas(content) else None
    for sheet, twin in zip(values, formulas or repeat(None), strict=False):
        rows = _sheet_rows(member, sheet, twin, left_out)
        top = list(islice(rows, TOP_ROWS))
        width = max((len(cells) for _, cells in top), default=0)
        padded = [(number, cells + [""] * (width - len(cells))) for number, cells in top]
        top = [(number, tidied(cells)) for number, cells in padded]
        yield CellGrid(top, chain(padded, rows), sheet.title, sheet.sheet_state != "visible")


def sheet_place(member: Member, sheet: str) -> str:
    return f"{member.name}, sheet “{sheet}”"


def check_unpacked_size(member: Member, content: bytes) -> None:
    """Refuse an Office file that unpacks to too much. Its libraries set no limit."""
    with zipfile.ZipFile(io.BytesIO(content)) as parts:
        unpacked = sum(part.file_size for part in parts.infolist())
    member.meter.count(unpacked)
    check_fits_in_memory(member.name, unpacked)


@contextmanager
def office_errors(member: Member, kind: str, formats: str) -> Iterator[None]:
    try:
        yield
    except Refusal:
        raise
    except Exception as error:  # the libraries pass on whatever a damaged part makes them meet
        raise Refusal(
            f"{member.name} can't be read as {kind} ({error}). Save it again as {formats}."
        ) from error


def _load(content: bytes, data_only: bool) -> Any:
    import openpyxl

    with warnings.catch_warnings(action="ignore"):  # about styles and drop-downs
        return openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=data_only)


def _has_formulas(content: bytes) -> bool:
    with zipfile.ZipFile(io.BytesIO(content)) as parts:
        sheets = (parts.read(name) for name in parts.namelist() if "worksheets/" in name)
        return any(b"</f>" in sheet or b":f>" in sheet for sheet in sheets)


def _sheet_rows(
    member: Member, sheet: Any, formulas: Any, left_out: list[LeftOut]
) -> Iterator[NumberedCells]:
    from openpyxl.utils.escape import unescape

    def text(cell: Any, typed: Any) -> str:
        # A formula whose value is the empty text has the type "str".
        is_uncomputed = typed.data_type == "f" and cell.value is None and cell.data_type != "str"
        if is_uncomputed or cell.data_type == "e":
            place = f"{sheet_place(member, sheet.title)}, cell {typed.coordinate}"
            left_out.append(LeftOut(place, Omission.NO_VALUE, sheet.title))
            return ""
        return (
            storable(unescape(cell.value)) if isinstance(cell.value, str) else cell_text(cell.value)
        )

    with office_errors(member, "a workbook", "xlsx or CSV"):
        typed_rows = _all_rows(formulas) if formulas else None
        for number, row in enumerate(_all_rows(sheet), 1):
            if number > limits.SHEET_ROWS:
                raise ValueError("it has more rows than a sheet can")
            cells = list(map(text, row, next(typed_rows) if typed_rows else row))
            if any(map(str.strip, cells)):
                yield number, cells


def _all_rows(sheet: Any) -> Iterator[Any]:
    sheet.reset_dimensions()  # some programs state them wrongly
    yield from sheet.iter_rows()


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
