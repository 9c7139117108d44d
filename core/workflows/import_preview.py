"""What importing a table would do, so that its columns and names can be corrected first."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from core.corpus.files import members
from core.corpus.reading import read_sources
from core.corpus.table_reader import COLUMNS, REQUIRED, corpus_table, is_table
from core.records.errors import Refusal
from core.records.imports import ImportRemarks, ImportSettings, TableKind
from core.records.progress import Progress, silent, tracked
from core.study.file import Study

SHOWN_ROWS = 30
SHOWN_CHARACTERS = 300
TRIED = 5_000
"""Articles or debates. The import itself reports on any beyond them."""


@dataclass(frozen=True)
class Preview:
    path: Path
    kind: TableKind
    header: tuple[str, ...]
    columns: Mapping[str, str | None]
    """Each of Aisle's columns for this kind of table, and the table's that fills it."""
    rows: list[list[str]]
    found: int
    remarks: ImportRemarks
    refusal: str

    @property
    def missing_columns(self) -> list[str]:
        return [name for name in REQUIRED[self.kind] if not self.columns[name]]


def preview_tables(
    study: Study, paths: Sequence[Path], *, progress: Progress = silent
) -> list[Preview]:
    """A preview of each path that is a table. The other formats leave nothing to choose."""
    return [
        preview_table(study, path, ImportSettings())
        for path in tracked(paths, "Looking at the files", progress)
        if path.is_file() and _starts_with_table(path)
    ]


def preview_table(_: Study, path: Path, settings: ImportSettings) -> Preview:
    with closing(members(path)) as files:
        kind, table = corpus_table(next(files), settings)
        rows = [
            [row.cells.get(name, "")[:SHOWN_CHARACTERS] for name in table.header]
            for row in islice(table.rows, SHOWN_ROWS)
        ]
    columns = {column.name: table.columns.get(column.name) for column in COLUMNS[kind]}
    remarks, found, refusal = ImportRemarks(), 0, ""
    try:
        found = sum(1 for _ in islice(read_sources({path: settings}, remarks), TRIED))
    except Refusal as error:
        refusal = str(error)
    return Preview(path, kind, table.header, columns, rows, found, remarks, refusal)


def _starts_with_table(path: Path) -> bool:
    with closing(members(path)) as files:
        first = next(files, None)
        return first is not None and is_table(first, {})
