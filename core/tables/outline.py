"""The top of a table, which is shown while the whole of it is still being read."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Self

from core.base.errors import Refusal
from core.tables.columns import WantedColumns
from core.tables.decoding import encoding_of
from core.tables.input_files import ZIP_MAGIC, members
from core.tables.mapping import FileOptions
from core.tables.reading import TABLE_SUFFIXES, InputRow, read_table

SHOWN_ROWS = 30
SHOWN_CHARACTERS = 300


@dataclass(frozen=True)
class TableOutline:
    encoding: str = ""
    """The one that it is read in. A workbook or a Word file has none."""
    sheets: tuple[str, ...] = ()
    header: tuple[str, ...] = ()
    columns: Mapping[str, str] = field(default_factory=dict)
    """Our name to the header's."""
    rows: Sequence[Sequence[str]] = ()
    """The first ones, with long cells cut short."""
    name: str = ""

    def with_rows(self, header: tuple[str, ...], rows: Iterable[InputRow]) -> Self:
        cells: list[list[str]] = []
        with suppress(Refusal):  # the rows above a faulty one are still worth showing
            for row in islice(rows, SHOWN_ROWS):
                cells.append([row.cells.get(name, "")[:SHOWN_CHARACTERS] for name in header])
        return replace(self, header=header, rows=cells)


def table_outline(
    path: Path, wanted: WantedColumns, options: FileOptions, only_by_suffix: bool = False
) -> TableOutline:
    """The outline, as far as it can be read. Whoever reads the whole file reports what is wrong.

    Any text can be read as a table. With `only_by_suffix`, the file's name must say that it is one.
    """
    outline = TableOutline()
    with suppress(Refusal, StopIteration), closing(members(path, options)) as found:
        member = next(found)
        if not member.head.startswith(ZIP_MAGIC):
            outline = TableOutline(encoding_of(member) or "utf-8")
        if member.path.suffix.lower() in TABLE_SUFFIXES or not only_by_suffix:
            table = read_table(member, wanted)
            outline = replace(outline, name=table.name, sheets=table.sheets, columns=table.columns)
            outline = outline.with_rows(table.header, table.rows)
    return outline
