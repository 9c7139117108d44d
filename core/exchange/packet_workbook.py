"""A block as a workbook, for an evaluator who will install nothing."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from core.exchange.tables import save_workbook, workbook_cell
from core.records.answers import FLAG_NAME, Block
from core.records.files import exporting
from core.records.labels import Label

CHOICES = [*(f"{label.key} {label.short_name}" for label in Label), f"0 {FLAG_NAME}"]

HOW_TO = (
    "On the Sentences sheet, choose a label for each sentence from the list, or type its number. "
    "Leave the id and the text as they are. Then save this file and send it back."
)

_WIDTHS = {"id": 20, "text": 80, "before": 40, "after": 40, "label": 18, "note": 36}
_GUIDELINES_WIDTH = 110
_LINE_HEIGHT = 15  # points


def write_workbook(path: Path, block: Block) -> None:
    from openpyxl import Workbook

    workbook = Workbook(write_only=True)
    _add_sentences(workbook.create_sheet("Sentences"), block)
    _add_guidelines(workbook.create_sheet("Guidelines"), block.guidelines)
    with exporting(path) as draft:
        save_workbook(workbook, draft)


def _add_sentences(sheet: Any, block: Block) -> None:
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    columns = ["id", *block.shown_columns, "label", "note"]
    letters = {name: get_column_letter(number) for number, name in enumerate(columns, 1)}
    for name, letter in letters.items():
        sheet.column_dimensions[letter].width = _WIDTHS[name]
    sheet.freeze_panes = "A2"
    sheet.data_validations.append(
        DataValidation(
            type="list",
            formula1=f'"{",".join(CHOICES)}"',
            sqref=f"{letters['label']}2:{letters['label']}{len(block.items) + 1}",
            allow_blank=True,
            showErrorMessage=False,  # so that a key can be typed
            showInputMessage=True,
            prompt="Choose a label, or type 1 to 7. The Guidelines sheet explains them.",
        )
    )
    sheet.append([_cell(sheet, name, is_bold=True) for name in columns])
    for number, item in enumerate(block.items, 2):
        shown = dict(zip(block.shown_columns, block.shown(item), strict=True))
        sheet.row_dimensions[number].height = max(
            _height(text, _WIDTHS[name]) for name, text in shown.items()
        )
        texts = {"id": item.token, **shown}.items()
        sheet.append([_cell(sheet, text, is_faint=name != "text") for name, text in texts])


def _add_guidelines(sheet: Any, guidelines: str) -> None:
    sheet.column_dimensions["A"].width = _GUIDELINES_WIDTH
    sheet.sheet_view.showGridLines = False
    for number, (text, is_heading) in enumerate([(HOW_TO, True), *_paragraphs(guidelines)], 1):
        sheet.row_dimensions[number].height = _height(text, _GUIDELINES_WIDTH)
        sheet.append([_cell(sheet, text, is_bold=is_heading)])


def _paragraphs(markdown: str) -> Iterator[tuple[str, bool]]:
    """Each paragraph, list item or table row as plain text, and whether it is a heading."""
    for part in re.split(r"\n\s*\n|\n(?=\s*(?:[-*] |\d+\. |[#|]))", markdown):
        lines = [line.strip().removeprefix("> ") for line in part.splitlines()]
        text = re.sub(r"^[-*] ", "• ", " ".join(lines).strip())
        text = re.sub(r"(\*{1,2}|`)(\S.*?)\1", r"\2", text)
        if text.strip("|-: "):
            yield text.strip("#| ").replace(" | ", "  ·  "), text.startswith("#")


def _cell(sheet: Any, text: str, is_bold: bool = False, is_faint: bool = False) -> Any:
    from openpyxl.styles import Alignment, Font

    cell: Any = workbook_cell(sheet, text)
    cell.alignment = Alignment(wrap_text=True, vertical="center")
    cell.font = Font(name="Calibri", size=11, bold=is_bold, color="767676" if is_faint else None)
    return cell


def _height(text: str, width: int) -> int:
    """Not every spreadsheet fits a row to wrapped text when it opens a file."""
    return (len(text) // width + 1) * _LINE_HEIGHT + 8
