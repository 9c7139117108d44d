"""A user's own table, which holds debates if it has their columns and articles if not."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from core.corpus.articles import ARTICLE_COLUMNS, ArticleRows
from core.corpus.columns import TEXT, Column, Wanted
from core.corpus.debate_rows import DEBATE_COLUMNS, DebateRows
from core.corpus.files import ZIP_MAGIC, Member
from core.corpus.grids import SEPARATORS
from core.corpus.reader import Found, Reader
from core.corpus.tables import TABLE_SUFFIXES, Table, is_json, read_table
from core.records.imports import Doubt, ImportSettings, Omission, TableKind
from core.records.wording import spelling

COLUMNS = {TableKind.ARTICLES: ARTICLE_COLUMNS, TableKind.DEBATES: DEBATE_COLUMNS}
REQUIRED = {TableKind.ARTICLES: ("text",), TableKind.DEBATES: ("text", "debate", "speaker")}


def _merged(columns: Iterable[Column]) -> list[Column]:
    aliases: defaultdict[str, tuple[str, ...]] = defaultdict(tuple)
    for column in columns:
        aliases[column.name] += column.aliases
    return [Column(name, others) for name, others in aliases.items()]


ALL_COLUMNS = _merged([*ARTICLE_COLUMNS, *DEBATE_COLUMNS])


class TableReader(Reader):
    def accepts(self, member: Member) -> bool:
        return is_table(member, self.settings.columns)

    def read(self, member: Member) -> Iterator[Found]:
        kind, table = corpus_table(member, self.settings)
        if "text" not in table.columns and member.name != str(self.path):
            self.remarks.leave_out(member.name, Omission.NO_TEXT_COLUMN)
            return
        table.require(*REQUIRED[kind])
        for name in Wanted(ALL_COLUMNS, self.settings.columns).absent(table.columns):
            self.remarks.doubt(Doubt.COLUMN, name)
        if rival := _other_text_column(table, self.settings.columns):
            self.remarks.doubt(Doubt.TEXT, rival)
        if kind is TableKind.DEBATES:
            corpus = self.settings.corpus or self.path.resolve().name.split(".")[0]
            yield from DebateRows(corpus, self.settings, self.remarks).read(table)
        else:
            yield from ArticleRows(self.settings, self.remarks).read(table)


def is_table(member: Member, chosen: Mapping[str, str]) -> bool:
    if member.path.suffix.lower() in TABLE_SUFFIXES or is_json(member):
        return True
    if member.head.startswith(ZIP_MAGIC):
        return b"xl/" in member.head
    # Spreadsheets save tables as .txt too. A header's names are ASCII, even in UTF-16.
    top = member.head[:4_000].replace(b"\0", b"").decode("ascii", errors="ignore")
    wanted = Wanted(ALL_COLUMNS, chosen)
    rows = (re.split(f"[{SEPARATORS}]", line) for line in top.splitlines()[:6])
    return any("text" in found and len(found) > 1 for found in map(wanted.find, rows))


def corpus_table(member: Member, settings: ImportSettings) -> tuple[TableKind, Table]:
    """The table with only the columns of its own kind, so that an article's `party` is kept."""
    table = read_table(member, Wanted(ALL_COLUMNS, settings.columns))
    kind = settings.kind or _kind(table)
    ours = {column.name for column in COLUMNS[kind]}

    def narrowed(columns: Mapping[str, str]) -> dict[str, str]:
        return {name: theirs for name, theirs in columns.items() if name in ours}

    rows = (replace(row, columns=narrowed(row.columns)) for row in table.rows)
    return kind, replace(table, columns=narrowed(table.columns), rows=rows)


def _other_text_column(table: Table, chosen: Mapping[str, str]) -> str | None:
    """Where the text was guessed to be `body`, say, and there is a `content` too."""
    if "text" in map(spelling, [*chosen, table.columns["text"]]):
        return None
    return Wanted([TEXT], {}).find(table.others).get("text")


def _kind(table: Table) -> TableKind:
    """One sign is not enough: articles may have a `name` or a `bill`."""
    signs = {"debate", "speaker", "vote"} & table.columns.keys()
    return TableKind.DEBATES if len(signs) > 1 else TableKind.ARTICLES
