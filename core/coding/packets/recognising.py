"""Telling an evaluator's packet or sheet from any other file."""

from itertools import islice
from pathlib import Path

from core.base.errors import Refusal
from core.base.files import is_database, is_web_packet
from core.base.imports import on_first_use
from core.coding.judgments import is_token
from core.study.file import Study

with on_first_use():
    from core.coding.packets import web_page
    from core.coding.store import packet
    from core.tables import columns, reading


_LARGEST_SHEET_BYTES = 20_000_000


def is_packet(path: Path) -> bool:
    """Mail programs rename files, so the content decides, and the name only for a ruined one."""
    if Study.recognises(path):
        return False
    return packet.Packet.recognises(path) or (
        path.suffix == packet.PACKET_SUFFIX and not is_database(path)
    )


def is_evaluators_work(path: Path) -> bool:
    """A packet in any of its formats, which is to be merged and not imported."""
    return (
        is_packet(path)
        or is_web_packet(path)
        or web_page.is_only_a_page(path)
        or is_sheet_of_a_block(path)
    )


def is_sheet_of_a_block(path: Path) -> bool:
    """Whether a table is an evaluator's sheet, going by its opaque ids, which no export has."""
    if is_database(path) or not path.is_file() or path.stat().st_size > _LARGEST_SHEET_BYTES:
        return False
    try:
        with reading.open_table(path, [columns.InputColumn("id")]) as table:
            cells = [cell for row in islice(table.rows, 10) for cell in row.cells.values()]
    except Refusal:
        return False
    return any(map(is_token, cells))
