"""Telling an evaluator's sheet from any other table."""

from itertools import islice
from pathlib import Path

from core.corpus.columns import InputColumn
from core.corpus.input_tables import open_table
from core.records.answers import is_token
from core.records.errors import Refusal
from core.system.files import is_database

_LARGEST_SHEET_BYTES = 20_000_000


def is_sheet_of_a_block(path: Path) -> bool:
    """Whether a table is an evaluator's sheet, going by its opaque ids, which no export has."""
    if is_database(path) or not path.is_file() or path.stat().st_size > _LARGEST_SHEET_BYTES:
        return False
    try:
        with open_table(path, [InputColumn("id")]) as table:
            cells = [cell for row in islice(table.rows, 10) for cell in row.cells.values()]
    except Refusal:
        return False
    return any(map(is_token, cells))
