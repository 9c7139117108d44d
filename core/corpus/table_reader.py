"""A user's own table. Its columns tell whether it is about debates, or holds articles."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from core.corpus.articles import ARTICLE_COLUMNS, ArticleRows
from core.corpus.columns import TEXT, InputColumn, WantedColumns
from core.corpus.debates.columns import (
    DEBATE_COLUMNS,
    DEBATE_REQUIRED,
    debate_table_kind,
    look_like_speeches,
    with_layout_settled,
)
from core.corpus.debates.side_tables import read_details, read_roster, read_votes
from core.corpus.debates.speech_rows import SpeechRows
from core.corpus.decoding import head_text
from core.corpus.files import ZIP_MAGIC, Member
from core.corpus.grids import SEPARATORS
from core.corpus.input_tables import TABLE_SUFFIXES, InputTable, is_json, read_table
from core.corpus.reader import Found, Reader
from core.records.import_results import Doubt, Omission
from core.records.imports import ImportSettings, TableKind
from core.records.wording import spelling

COLUMNS = {TableKind.ARTICLES: ARTICLE_COLUMNS, **DEBATE_COLUMNS}
REQUIRED = {TableKind.ARTICLES: ("text",), **DEBATE_REQUIRED}


def _merged(columns: Iterable[InputColumn]) -> list[InputColumn]:
    aliases: defaultdict[str, tuple[str, ...]] = defaultdict(tuple)
    for column in columns:
        aliases[column.name] += column.aliases
    return [InputColumn(name, others) for name, others in aliases.items()]


ALL_COLUMNS = _merged(column for columns in COLUMNS.values() for column in columns)


class TableReader(Reader):
    def accepts(self, member: Member) -> bool:
        return is_table(member, self.settings.columns)

    def read(self, member: Member) -> Iterator[Found]:
        kind, table = corpus_table(member, self.settings)
        lacks_text = "text" in REQUIRED[kind] and "text" not in table.columns
        if lacks_text and member.name != str(self.path):
            self.remarks.leave_out(member.name, Omission.NO_TEXT_COLUMN)
            return
        table.require(*REQUIRED[kind])
        for name in WantedColumns(ALL_COLUMNS, self.settings.columns).absent(table.columns):
            self.remarks.doubt(Doubt.COLUMN, name)
        if rival := _other_text_column(table, self.settings.columns):
            self.remarks.doubt(Doubt.TEXT, rival)
        yield from self._contents(kind, table, member)
        table.report_to(self.remarks)

    def _contents(self, kind: TableKind, table: InputTable, member: Member) -> Iterator[Found]:
        match kind:
            case TableKind.DEBATES:
                corpus = self.settings.corpus or self.path.resolve().name.split(".")[0]
                return SpeechRows(corpus, self.settings, self.remarks).read(table)
            case TableKind.ROSTER:
                return read_roster(member.path.stem, table, self.settings, self.remarks)
            case TableKind.VOTES:
                return read_votes(table, self.settings, self.remarks)
            case TableKind.DETAILS:
                return read_details(table, self.settings, self.remarks)
            case TableKind.ARTICLES:
                found = WantedColumns(ALL_COLUMNS, self.settings.columns).find(table.header)
                if not self.settings.kind and look_like_speeches(found):
                    self.remarks.doubt(Doubt.SPEECHES, member.path.name)
                return ArticleRows(self.settings, self.remarks).read(table.rows)


def is_table(member: Member, chosen: Mapping[str, str]) -> bool:
    if member.path.suffix.lower() in TABLE_SUFFIXES or is_json(member):
        return True
    if member.head.startswith(ZIP_MAGIC):
        return b"xl/" in member.head
    top = head_text(member, 4_000)  # spreadsheets save tables as .txt too
    wanted = WantedColumns(ALL_COLUMNS, chosen)
    rows = (re.split(f"[{SEPARATORS}]", line) for line in top.splitlines()[:6])
    return any("text" in found and len(found) > 1 for found in map(wanted.find, rows))


def corpus_table(member: Member, settings: ImportSettings) -> tuple[TableKind, InputTable]:
    """The table with only the columns of its own kind, so that an article's `party` is kept."""
    table = read_table(member, WantedColumns(ALL_COLUMNS, settings.columns, is_nested=True))
    kind = settings.kind or debate_table_kind(table.columns) or TableKind.ARTICLES
    if kind in (TableKind.DEBATES, TableKind.DETAILS):
        table = with_layout_settled(table, settings.columns)
    ours = {column.name for column in COLUMNS[kind]}

    def narrowed(columns: Mapping[str, str]) -> dict[str, str]:
        return {name: theirs for name, theirs in columns.items() if name in ours}

    rows = (replace(row, columns=narrowed(row.columns)) for row in table.rows)
    return kind, replace(table, columns=narrowed(table.columns), rows=rows)


def _other_text_column(table: InputTable, chosen: Mapping[str, str]) -> str | None:
    """Another column that could be the text, such as `content` where `body` was guessed."""
    if "text" in map(spelling, [*chosen, table.columns.get("text", "text")]):
        return None
    return WantedColumns([TEXT], {}).find(table.others).get("text")
