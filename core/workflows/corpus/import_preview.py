"""What importing a file would do, so that the choices about it can be corrected first."""

from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from core.corpus.articles import document_text
from core.corpus.columns import JOIN
from core.corpus.decoding import encoding_of
from core.corpus.files import ZIP_MAGIC, files_under, members
from core.corpus.input_tables import InputRow, InputTable
from core.corpus.news.fields import NewsReader
from core.corpus.news.single_files import TextFileReader
from core.corpus.reading import read_sources, reader_for
from core.corpus.table_reader import COLUMNS, REQUIRED, TableReader, corpus_table
from core.records.debates import RecordedDebate
from core.records.documents import Article
from core.records.errors import Refusal
from core.records.import_results import ImportRemarks
from core.records.imports import ImportSettings, TableKind
from core.records.progress import Progress, silent, tracked
from core.study.columns import article_sources
from core.study.documents import last_sentence_id
from core.study.file import Study
from core.workflows.corpus.importing import refuse_own_sentences

SHOWN_ROWS = 30
SHOWN_CHARACTERS = 300
TRIED = 5_000
"""Articles or debates. The import itself reports on any beyond them."""
_ARTICLE_HEADER = ("text", "title", "source", "date", "type", "section", "byline")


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
    encoding: str = ""
    """The one that it is read in. A workbook or a Word file has none."""
    sheets: tuple[str, ...] = ()
    settings: ImportSettings = field(default_factory=ImportSettings)
    known_sources: frozenset[str] = frozenset()
    """Those of the study and of all the files, any of which a source can be renamed to."""

    @property
    def is_table(self) -> bool:
        return bool(self.columns)

    def parts(self, column: str) -> list[str]:
        """The table's columns that make up one which may be joined from several."""
        return [column] if column in self.header else column.split(JOIN)

    @property
    def missing_columns(self) -> list[str]:
        return [name for name in REQUIRED[self.kind] if self.is_table and not self.columns[name]]


def preview_files(
    study: Study, paths: Sequence[Path], *, progress: Progress = silent
) -> list[Preview]:
    """A preview of each path that leaves something to choose, with the types that it suggests."""
    previews = []
    for path in filter(_has_choices, tracked(paths, "Looking at the files", progress)):
        preview = preview_file(study, path, ImportSettings())
        if suggested := preview.remarks.suggested_types:
            preview = preview_file(study, path, ImportSettings(values=suggested))
        previews.append(preview)
    known = {name for preview in previews for name in preview.remarks.sources}
    known.update(article_sources(study))
    return [replace(preview, known_sources=frozenset(known)) for preview in previews]


def preview_file(study: Study, path: Path, settings: ImportSettings) -> Preview:
    remarks, articles, found, refusal = ImportRemarks(), [], 0, ""
    kind, last_sentence = TableKind.ARTICLES, last_sentence_id(study)
    try:
        for found, each in enumerate(islice(read_sources({path: settings}, remarks), TRIED), 1):
            refuse_own_sentences(study, each, last_sentence)
            if found <= SHOWN_ROWS and isinstance(each.content, Article):
                articles.append(_article_cells(each.content))
            elif isinstance(each.content, RecordedDebate) and not articles:
                kind = TableKind.DEBATES
    except Refusal as error:
        refusal = error.message
    header = _ARTICLE_HEADER if kind is TableKind.ARTICLES else ()
    preview = Preview(path, kind, header, {}, articles, found, remarks, refusal)
    with closing(members(files_under(path)[0], settings.file)) as files:
        first = next(files)
        encoding = "" if first.head.startswith(ZIP_MAGIC) else encoding_of(first)
        preview = replace(preview, encoding=encoding or "", settings=settings)
        if path.is_file() and isinstance(reader_for(first, path, settings), TableReader):
            with suppress(Refusal):  # the preview has it already
                return _with_table(preview, *corpus_table(first, settings))
    return preview


def _article_cells(article: Article) -> list[str]:
    described = article.title, article.source, article.date, article.type or ""
    others = (article.extra.get(name, "") for name in ("section", "byline"))
    return [article.text[:SHOWN_CHARACTERS], *described, *others]


def _with_table(preview: Preview, kind: TableKind, table: InputTable) -> Preview:
    columns = {column.name: table.columns.get(column.name) for column in COLUMNS[kind]}
    texts = (columns.get("text") or "").split(JOIN)

    def shown(row: InputRow, name: str) -> str:
        cell = row.cells.get(name, "")
        return (document_text(row.place, cell) if name in texts else cell)[:SHOWN_CHARACTERS]

    rows = [[shown(row, name) for name in table.header] for row in islice(table.rows, SHOWN_ROWS)]
    return replace(
        preview, kind=kind, header=table.header, columns=columns, rows=rows, sheets=table.sheets
    )


def _has_choices(path: Path) -> bool:
    """Whether importing a path leaves anything for the user to choose."""
    for file in files_under(path)[:1]:
        with closing(members(file)) as files:
            first = next(files, None)
            reader = first and reader_for(first, path, ImportSettings())
        in_file = path.is_file() and isinstance(reader, TableReader | TextFileReader)
        return in_file or isinstance(reader, NewsReader)
    return False
