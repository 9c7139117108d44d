"""Escaping text for a spreadsheet's cells, and reading it back."""

import re

MISSING_MARKS = frozenset(["NA", "NaN", "nan", "<NA>", "NaT", "NULL", "#N/A", "\\N"])
"""What R, pandas, Excel and databases write in an empty cell. Case counts, since Nan is a name."""

# Text that already starts with guards gets one more, so that no two texts are written alike.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")

# What XML can't hold or would change, and the start of any text that looks like its escape.
_UNSTORABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


def guarded(text: str) -> str:
    """A CSV cell that no spreadsheet takes for a formula: `=1+1` becomes `'=1+1`."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def workbook_escaped(text: str) -> str:
    """Control characters as a workbook stores them: a form feed becomes `_x000C_`."""
    return _UNSTORABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
