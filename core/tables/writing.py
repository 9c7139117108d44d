"""Writing a table as CSV, a workbook or JSON Lines, with its text kept as text."""

import csv
import io
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from core.base.errors import Refusal
from core.base.files import exporting
from core.tables.columns import guarded, workbook_escaped

Rows = Iterable[Sequence[object]]
"""A cell is text, a number, a truth value, None, or lists and dictionaries of these."""

WORKBOOK_ROWS = 1_048_576
WORKBOOK_CELL_LENGTH = 32_767


class _TooLarge(Exception):
    """The table does not fit in a workbook."""


def write_table(path: Path, columns: Sequence[str], rows: Rows) -> int:
    """Stream the rows into the format that the extension names, and return their count."""
    write = _WRITERS.get(path.suffix.lower())
    if write is None:
        raise Refusal(f"{path} names no table format. End it with .csv, .xlsx or .jsonl.")
    count = 0

    def counted_rows() -> Iterator[Sequence[object]]:
        nonlocal count
        for row in rows:
            count += 1
            yield row

    try:
        with exporting(path) as draft:
            write(draft, columns, counted_rows())
    except _TooLarge as cause:
        raise Refusal(f"{path} can't be written: {cause}. Use .csv or .jsonl.") from None
    return count


def workbook_cell(sheet: Any, value: object) -> object:
    """What to append to an openpyxl sheet, which by itself takes `=1+1` for a formula."""
    from openpyxl.cell import WriteOnlyCell

    value = _flat(value)
    if not isinstance(value, str):
        return value
    cell = WriteOnlyCell(sheet, workbook_escaped(value))
    cell.data_type = "s"
    if guarded(value) != value:
        cell.quotePrefix = True  # so that it is still text after someone edits the cell
    return cell


def save_workbook(workbook: Any, path: Path) -> None:
    """Through memory: on a full disk, openpyxl leaves its archive open to fail a second time."""
    packed = io.BytesIO()
    with _failures_of_the_disk():
        workbook.save(packed)
    path.write_bytes(packed.getbuffer())


def _flat(value: object) -> object:
    return _as_json(value) if isinstance(value, list | tuple | dict) else value


def _as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False)


def _write_csv(path: Path, columns: Sequence[str], rows: Rows) -> None:
    # Without the byte-order mark, Excel reads the file in the machine's own code page.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(guarded, columns))
        for row in rows:
            writer.writerow(guarded(cell) if isinstance(cell, str) else _flat(cell) for cell in row)


def _write_json_lines(path: Path, columns: Sequence[str], rows: Rows) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for row in rows:
            line = _as_json(dict(zip(columns, row, strict=True)))
            for separator in "\x85\u2028\u2029":  # some readers end a line at these
                line = line.replace(separator, f"\\u{ord(separator):04x}")
            file.write(line + "\n")


def _write_workbook(path: Path, columns: Sequence[str], rows: Rows) -> None:
    from openpyxl import Workbook

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("Aisle")
    sheet.freeze_panes = "A2"
    sheet.append([workbook_cell(sheet, column) for column in columns])
    with _failures_of_the_disk(), closing(sheet):
        for number, row in enumerate(rows, start=2):
            _check_fit(number, row)
            sheet.append([workbook_cell(sheet, value) for value in row])
    save_workbook(workbook, path)


@contextmanager
def _failures_of_the_disk() -> Iterator[None]:
    """openpyxl writes each sheet to a temporary file through lxml, which raises no `OSError`."""
    from lxml.etree import SerialisationError

    try:
        yield
    except SerialisationError as error:
        raise OSError(f"the folder for temporary files may be full ({error})") from error


def _check_fit(number: int, row: Sequence[object]) -> None:
    """openpyxl would cut a long cell short, and Excel a long sheet, without a word."""
    if number > WORKBOOK_ROWS:
        raise _TooLarge(f"a workbook holds at most {WORKBOOK_ROWS:,} rows")
    if any(len(workbook_escaped(str(_flat(value)))) > WORKBOOK_CELL_LENGTH for value in row):
        raise _TooLarge(
            f"row {number:,} has a cell of more than {WORKBOOK_CELL_LENGTH:,} characters, "
            "which is all that a workbook's cell holds"
        )


_WRITERS: dict[str, Callable[[Path, Sequence[str], Rows], None]] = {
    ".csv": _write_csv,
    ".xlsx": _write_workbook,
    ".jsonl": _write_json_lines,
}
