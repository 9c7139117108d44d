"""A workbook's cells, through openpyxl's parsers.

Its `load_workbook` reads every text before the first row, and gives either values or formulas,
whereas only both show that a formula has no value.
"""

import io
import warnings
from collections.abc import Iterator
from typing import Any

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser
from openpyxl.xml.constants import SHARED_STRINGS
from openpyxl.xml.functions import iterparse

Rows = Iterator[tuple[int, list[dict[str, Any]]]]
"""Each row's number and cells, which have a `column`, a `value` and a `data_type`."""


def sheets(content: bytes) -> Iterator[tuple[str, bool, Rows]]:
    """Each sheet's name, whether it is hidden, and its rows, which are read when asked for."""
    book = ExcelReader(io.BytesIO(content), read_only=True, keep_links=False)
    with warnings.catch_warnings(action="ignore"):  # about styles and drop-downs
        book.read_manifest()
        book.read_workbook()
        apply_stylesheet(book.archive, book.wb)
    texts, dates = _Texts(book), (book.wb.epoch, book.wb._date_formats, book.wb._timedelta_formats)
    for sheet, part in book.parser.find_sheets():
        if part.Type.endswith("/worksheet"):
            parser = _Parser(book.archive.open(part.target), texts, True, *dates)
            yield sheet.name, sheet.state != "visible", parser.parse()


class _Texts(dict[int, str]):
    """The texts that cells refer to by number, read no further than they are needed."""

    def __init__(self, book: Any) -> None:
        part = book.package.find(SHARED_STRINGS)
        nodes = iterparse(book.archive.open(part.PartName[1:])) if part else ()
        self._unread = (node for _, node in nodes if node.tag.endswith("}si"))

    def __missing__(self, number: int) -> str:
        for node in self._unread:
            runs = node.findall("{*}t") + node.findall("{*}r/{*}t")
            self[len(self)] = "".join(run.text or "" for run in runs)
            node.clear()
            if number in self:
                return self[number]
        raise ValueError("a cell's text is missing")


class _Parser(WorkSheetParser):  # type: ignore[misc]
    def parse_cell(self, element: Any) -> Any:
        """A formula without a value is an error. One whose value is the empty text is a "str"."""
        cell = super().parse_cell(element)
        is_empty = cell["value"] is None and cell["data_type"] != "str"
        if is_empty and element.find(FORMULA_TAG) is not None:
            cell["data_type"] = "e"
        return cell
