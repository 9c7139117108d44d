"""The top of a table of judgments, which can be shown even if its rows are refused."""

from collections.abc import Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from core.corpus.columns import WantedColumns
from core.corpus.decoding import encoding_of
from core.corpus.files import ZIP_MAGIC, members
from core.corpus.input_tables import read_table
from core.exchange.judgment_rows import COLUMNS, ReadingOptions
from core.records.errors import Refusal


@dataclass(frozen=True)
class TableOutline:
    encoding: str = ""
    """Empty for a workbook."""
    sheets: tuple[str, ...] = ()
    header: tuple[str, ...] = ()
    columns: Mapping[str, str] = field(default_factory=dict)
    """Our name to the header's."""


def table_outline(path: Path, options: ReadingOptions) -> TableOutline:
    """The outline, as far as it can be read. `read_judgments` reports what is wrong."""
    outline = TableOutline()
    with suppress(Refusal, StopIteration), closing(members(path, options.file)) as found:
        member = next(found)
        if not member.head.startswith(ZIP_MAGIC):
            outline = TableOutline(encoding_of(member) or "utf-8")
        table = read_table(member, WantedColumns(COLUMNS, options.columns))
        outline = replace(outline, sheets=table.sheets, header=table.header, columns=table.columns)
    return outline
