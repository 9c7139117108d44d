"""A block as a workbook, for an evaluator who will install nothing."""

import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from core.base.files import exporting
from core.base.palette import LIGHT
from core.coding.codebook.questions import FLAG_NAMES, Question
from core.coding.judgments import Block
from core.tables.writing import save_workbook, workbook_cell

HOW_TO = (
    "On the Sentences sheet, choose a label for each sentence from the list, or type its key. "
    "Leave the id and the text as they are. Then save this file and send it back."
)

# In characters. A laptop shows about 170, and everything up to the note must be within them.
_WIDTHS = {"id": 20, "text": 80, "label": 20, "note": 36}
_WIDTHS_WITH_CONTEXT = {"before": 34, "text": 58, "label": 20, "after": 34, "note": 22, "id": 20}
_FAINT = ("id", "before", "after")
_CHOICES_SHEET = "Choices"
_LONGEST_FORMULA = 255  # characters, in Excel
_GUIDELINES_WIDTH = 110
_LINE_HEIGHT = 15  # points


def write_workbook(path: Path, block: Block) -> None:
    from openpyxl import Workbook

    workbook = Workbook(write_only=True)
    _add_sentences(workbook.create_sheet("Sentences"), block)
    _add_guidelines(workbook.create_sheet("Guidelines"), block.guidelines)
    if not _inline_list(block.codebook.first):
        sheet = workbook.create_sheet(_CHOICES_SHEET)
        sheet.sheet_state = "hidden"
        for choice in _choices(block.codebook.first):
            sheet.append([workbook_cell(sheet, choice)])
    with exporting(path) as draft:
        save_workbook(workbook, draft)


def workbook_offers(path: Path, question: Question) -> bool:
    """Whether a workbook's drop-down list has just these labels."""
    from openpyxl import load_workbook

    workbook = load_workbook(path)
    if _CHOICES_SHEET in workbook:
        return [cell.value for cell in workbook[_CHOICES_SHEET]["A"]] == _choices(question)
    lists = [each for sheet in workbook for each in sheet.data_validations.dataValidation]
    return any(each.formula1 == _inline_list(question) for each in lists)


def _choices(question: Question) -> list[str]:
    labels = (f"{each.key.upper()} {question.short_name(each.label)}" for each in question)
    return [*labels, f"0 {FLAG_NAMES[question.unit]}"]


def _inline_list(question: Question) -> str:
    """The choices as a formula, or nothing if they need a sheet of their own."""
    choices = _choices(question)
    formula = f'"{",".join(choices)}"'
    has_separator = any(mark in choice for choice in choices for mark in ',"')
    return "" if has_separator or len(formula) > _LONGEST_FORMULA else formula


def _add_sentences(sheet: Any, block: Block) -> None:
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    widths = _WIDTHS_WITH_CONTEXT if block.shows_context else _WIDTHS
    columns = list(widths)
    letters = {name: get_column_letter(number) for number, name in enumerate(columns, 1)}
    for name, letter in letters.items():
        sheet.column_dimensions[letter].width = widths[name]
    sheet.freeze_panes = "A2"
    sheet.data_validations.append(
        DataValidation(
            type="list",
            formula1=_inline_list(block.codebook.first)
            or f"{_CHOICES_SHEET}!$A$1:$A${len(_choices(block.codebook.first))}",
            sqref=f"{letters['label']}2:{letters['label']}{len(block.items) + 1}",
            allow_blank=True,
            showErrorMessage=False,  # so that a key can be typed
            showInputMessage=True,
            prompt=f"Choose a label, or type its key: {block.codebook.first.keys_in_words}. "
            "The Guidelines sheet explains them.",
        )
    )
    sheet.append([_cell(sheet, name, is_bold=True) for name in columns])
    for number, item in enumerate(block.items, 2):
        shown = dict(zip(block.shown_columns, block.shown(item), strict=True))
        sheet.row_dimensions[number].height = max(
            _height(text, widths[name]) for name, text in shown.items()
        )
        texts = {"id": item.token, **shown}
        sheet.append([_item_cell(sheet, name, texts.get(name, "")) for name in columns])


def _item_cell(sheet: Any, column: str, text: str) -> Any:
    """The sentence and its label share a tint, which sets them apart from the neighbours."""
    from openpyxl.styles import Border, PatternFill, Side

    cell = _cell(sheet, text, is_faint=column in _FAINT)
    cell.border = Border(bottom=Side("thin", color=LIGHT.line.removeprefix("#")))
    if column in ("text", "label"):
        cell.fill = PatternFill("solid", fgColor=LIGHT.selection.removeprefix("#"))
    return cell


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
        text = re.sub(r"(?<!\\)(\*{1,2}|`)(\S.*?)(?<!\\)\1", r"\2", text)
        if text.strip("|-: "):
            plain = text.strip("#| ").replace(" | ", "  ·  ")
            yield re.sub(r"\\([^\w\s]|_)", r"\1", plain), text.startswith("#")


def _cell(sheet: Any, text: str, is_bold: bool = False, is_faint: bool = False) -> Any:
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font

    cell: Any = workbook_cell(sheet, text) if text else WriteOnlyCell(sheet)
    cell.alignment = Alignment(wrap_text=True, vertical="center")
    cell.font = Font(name="Calibri", size=11, bold=is_bold, color="767676" if is_faint else None)
    return cell


def _height(text: str, width: int) -> int:
    """The height of a row of wrapped text, which not every spreadsheet works out itself."""
    return max(len(textwrap.wrap(text, width)), 1) * _LINE_HEIGHT + 8
