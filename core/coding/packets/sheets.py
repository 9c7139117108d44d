"""A block as a workbook or a CSV file, with a column for each question."""

import math
import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any
from unicodedata import east_asian_width

from core.base.errors import Refusal
from core.base.files import exporting
from core.base.palette import LIGHT
from core.base.wording import shortened
from core.coding.codebook.guidelines import with_table
from core.coding.codebook.questions import NONE, SEPARATOR, Codebook, Question
from core.coding.judgments import Block
from core.coding.packets.web_page import direction
from core.tables.columns import InputColumn, workbook_escaped
from core.tables.reading import open_table
from core.tables.writing import WORKBOOK_CELL_LENGTH, save_workbook, workbook_cell, write_table

# In characters. A laptop shows about 170, and everything up to the note should be within them.
# The answers' columns come after the first two.
_WIDTHS = {  # by the first column that is shown
    "text": {"id": 20, "text": 80, "note": 36},
    "before": {"before": 34, "text": 58, "after": 34, "note": 22, "id": 20},
    "headline": {"headline": 28, "text": 80, "note": 22, "id": 20},
}
_ANSWER_WIDTH = 20
_FAINT = ("id", "before", "after")
_CHOICES_SHEET = "Choices"
_LONGEST_FORMULA = _LONGEST_PROMPT = 255  # characters, in Excel
_GUIDELINES_WIDTH = 110
_LINE_HEIGHT = 15  # points
_HIGHEST_ROW = 409  # points, in Excel


def overflow(text: str, noun: str) -> str:
    """Why it is too long, if it is. A spreadsheet would cut it short, also in a CSV file."""
    length = len(workbook_escaped(text).encode("utf-16-le")) // 2
    if length <= WORKBOOK_CELL_LENGTH:
        return ""
    return (
        f"The {noun} “{shortened(' '.join(text.split()), 60)}” has {length:,} characters, and a "
        f"spreadsheet's cell holds {WORKBOOK_CELL_LENGTH:,}."
    )


def check_fits(block: Block) -> None:
    for text in (text for item in block.items for text in block.shown(item)):
        if reason := overflow(text, block.codebook.noun):
            raise Refusal(f"{reason} Send web pages or Aisle packets instead.")


def instructions(codebook: Codebook) -> list[str]:
    """How to fill in each column, unless there is only the usual one."""
    if codebook.is_only_labels:
        return []
    lines = [f"Column “{it.name}”: {_prompt(codebook, it)}" for it in codebook]
    return [*lines, f"To flag one, write “{codebook.flag_name}” under “{codebook.first.name}”."]


def guidelines(block: Block) -> str:
    """Among the labels −1, 0 and 1, a typed 1 is that label, and not the one with the key 1."""
    return guidelines_without_keys(block, [it for it in block.codebook if not it.has_typable_keys])


def guidelines_without_keys(block: Block, questions: Collection[Question]) -> str:
    def keyless(question: Question) -> Question:
        return replace(question, labels=tuple(replace(label, key="") for label in question))

    shown = Codebook(tuple(keyless(it) if it in questions else it for it in block.codebook))
    return with_table(block.guidelines, shown) if questions else block.guidelines


def _prompt(codebook: Codebook, question: Question) -> str:
    how = "Choose a label"
    if question.is_multiple:
        how = f"Type all the labels that apply, with {SEPARATOR} between them, or “{NONE}”"
    elif question.has_typable_keys:
        how += f", or type its key: {question.keys_in_words}"
    condition = codebook.asked_if_in_words(question)
    parts = [f"{how}.", condition and f"Leave it empty unless {condition}."]
    return " ".join(filter(None, [shortened(question.wording, 80), *parts]))


def write_csv(path: Path, block: Block) -> None:
    names = [question.name for question in block.codebook]
    rows = [(item.token, *block.shown(item), *[""] * len(names)) for item in block.items]
    write_table(path, ["id", *block.shown_columns, *names], rows)


def has_columns(path: Path, codebook: Codebook) -> bool:
    with open_table(path, [InputColumn("id")]) as table:
        return all(question.name in table.header for question in codebook)


def write_workbook(path: Path, block: Block) -> None:
    from openpyxl import Workbook
    from openpyxl.utils import get_column_letter

    workbook = Workbook(write_only=True)
    workbook.properties.title, workbook.properties.identifier = block.title, block.edition
    sheet = workbook.create_sheet(f"{block.codebook.noun.capitalize()}s")
    _add_guidelines(workbook.create_sheet("Guidelines"), sheet.title, block)

    hidden: list[str] = []
    sources = {it.name: _source(_choices(block.codebook, it), hidden) for it in block.codebook}
    if hidden:
        lists = workbook.create_sheet(_CHOICES_SHEET)
        lists.sheet_state = "hidden"
        for choice in hidden:
            lists.append([workbook_cell(lists, choice)])

    others = list(_WIDTHS[block.shown_columns[0]].items())
    widths = dict(others[:2]) | dict.fromkeys(sources, _ANSWER_WIDTH) | dict(others[2:])
    letters = {name: get_column_letter(number) for number, name in enumerate(widths, 1)}
    for name, letter in letters.items():
        sheet.column_dimensions[letter].width = widths[name]
    last = _add_items(sheet, block, widths)
    for question in block.codebook:
        cells = "{0}2:{0}{1}".format(letters[question.name], last)
        _add_drop_down(sheet, cells, sources[question.name], _prompt(block.codebook, question))
    with exporting(path) as draft:
        save_workbook(workbook, draft)


def workbook_edition(path: Path) -> str | None:
    from openpyxl import load_workbook

    edition: str | None = load_workbook(path).properties.identifier
    return edition


def _choices(codebook: Codebook, question: Question) -> list[str]:
    named = [(each.key, question.short_name(each.label)) for each in question]
    named += [(codebook.flag_key, codebook.flag_name)] * (question is codebook.first)
    choices = [f"{key.upper()} {it}" if question.has_typable_keys else it for key, it in named]
    return choices + [NONE] * question.is_multiple


def _source(choices: list[str], hidden: list[str]) -> str:
    """The choices as a formula. Those that no formula can hold are added to the hidden sheet's."""
    formula = f'"{",".join(choices)}"'
    has_separator = any(mark in choice for choice in choices for mark in ',"')
    if not has_separator and len(formula) <= _LONGEST_FORMULA:
        return formula
    hidden += choices
    return f"{_CHOICES_SHEET}!$A${len(hidden) - len(choices) + 1}:$A${len(hidden)}"


def _add_drop_down(sheet: Any, cells: str, source: str, prompt: str) -> None:
    from openpyxl.worksheet.datavalidation import DataValidation

    sheet.data_validations.append(
        DataValidation(
            type="list",
            formula1=source,
            sqref=cells,
            allow_blank=True,
            showErrorMessage=False,  # so that a key, or several labels, can be typed
            showInputMessage=True,
            prompt=shortened(f"{prompt} The Guidelines sheet explains them.", _LONGEST_PROMPT),
        )
    )


def _add_items(sheet: Any, block: Block, widths: dict[str, int]) -> int:
    """Return the last row's number. A text too high for one row gets several, which are merged."""
    from openpyxl.worksheet.cell_range import CellRange, MultiCellRange

    sheet.freeze_panes = "A2"
    sheet.append([_cell(sheet, name, is_bold=True) for name in widths])
    last, merged = 1, []
    cell = cache(partial(_item_cell, sheet))  # a style is slow to set, and most cells are empty
    for item in block.items:
        shown = dict(zip(block.shown_columns, block.shown(item), strict=True))
        height = max(_height(text, widths[name]) for name, text in shown.items())
        rows = math.ceil(height / _HIGHEST_ROW)
        for number in range(rows):
            texts = {} if number else {"id": item.token, **shown}
            sheet.row_dimensions[last + 1 + number].height = math.ceil(height / rows)
            sheet.append([cell(it, texts.get(it, ""), item.language, rows) for it in widths])
        for column in range(1, len(widths) + 1) if rows > 1 else ():
            merged.append(CellRange(None, column, last + 1, column, last + rows))
        last += rows
    sheet.merged_cells = MultiCellRange(merged)
    return last


def _item_cell(sheet: Any, column: str, text: str, language: str, rows: int) -> Any:
    """The text and its answers share a tint, which sets them apart from the neighbours."""
    from openpyxl.styles import Alignment, Border, PatternFill, Side

    cell = _cell(sheet, text, is_faint=column in _FAINT)
    is_rtl = direction(text, language) == "rtl"
    cell.alignment = Alignment(
        "right" if is_rtl else None,
        "top" if rows > 1 else "center",
        wrap_text=True,
        readingOrder=2 * is_rtl,
    )
    cell.border = Border(bottom=Side("thin", color=LIGHT.line.removeprefix("#")))
    if column not in (*_FAINT, "note"):
        cell.fill = PatternFill("solid", fgColor=LIGHT.selection.removeprefix("#"))
    return cell


def _add_guidelines(sheet: Any, items_sheet: str, block: Block) -> None:
    codebook = block.codebook
    task = f"answer the questions about each {codebook.noun}"
    if codebook.is_only_labels:
        task = f"choose a label for each {codebook.noun} from the list"
        task += ", or type its key" * codebook.first.has_typable_keys
    how_to = (
        f"{block.title}. On the {items_sheet} sheet, {task}. Leave the id and the text as they "
        "are. Then save this file and send it back."
    )
    steps = [(how_to, True), *((line, False) for line in instructions(codebook))]
    sheet.column_dimensions["A"].width = _GUIDELINES_WIDTH
    sheet.sheet_view.showGridLines = False
    for number, (text, is_heading) in enumerate([*steps, *_paragraphs(guidelines(block))], 1):
        sheet.row_dimensions[number].height = min(_height(text, _GUIDELINES_WIDTH), _HIGHEST_ROW)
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
    if wide := {ord(it): 2 * it for it in set(text) if east_asian_width(it) in "WF"}:
        text = text.translate(wide)
    # `textwrap` would take most of the time that a workbook of whole articles needs.
    full_line = re.compile(rf"\S.{{,{width - 1}}}(?!\S)|\S{{{width}}}")
    lines = sum(len(full_line.findall(paragraph)) or 1 for paragraph in text.split("\n"))
    return lines * _LINE_HEIGHT + 8
