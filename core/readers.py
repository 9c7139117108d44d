"""Telling which reader a file is for, and reading all that a user names."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from core.base.errors import Ambiguity, Reading, Refusal
from core.base.progress import Progress, silent
from core.base.wording import listed, spelling
from core.corpus.documents import Article, ArticleType, Split
from core.corpus.imports import NOTHING, Doubt, ImportRemarks, ImportSettings, TableKind
from core.corpus.readers.article_tables import ARTICLE_COLUMNS, ArticleRows
from core.corpus.readers.contract import SPLITS, TYPES, Found, Reader, Vocabulary
from core.corpus.readers.nexis import ClassicNexisReader
from core.corpus.readers.proquest import ProQuestReader
from core.corpus.readers.single_articles import (
    HtmlReader,
    TextFileReader,
    UnreadFormats,
    WordReader,
)
from core.corpus.readers.trec import TrecReader
from core.debates.debate import Side
from core.debates.readers.columns import (
    DEBATE_COLUMNS,
    DEBATE_REQUIRED,
    VOTES,
    debate_table_kind,
    filled,
    look_like_speeches,
    with_layout_settled,
)
from core.debates.readers.congressional_record import RecordReader
from core.debates.readers.convote import ConVoteReader
from core.debates.readers.debate_tables import (
    SpeechRows,
    holds_stances,
    read_details,
    read_labels,
    read_roster,
    read_votes,
)
from core.debates.readers.hansard import HansardReader
from core.debates.readers.parlamint import ParlaMintReader
from core.tables.columns import NO_COLUMN, TEXT, InputColumn, WantedColumns
from core.tables.dates import is_whole_date
from core.tables.decoding import guessed_encoding, head_text
from core.tables.grids import SEPARATORS
from core.tables.input_files import ZIP_MAGIC, Member, Omission, files_under, members
from core.tables.mapping import column_is
from core.tables.reading import TABLE_SUFFIXES, InputRow, InputTable, is_json, read_table
from core.tables.unread_formats import unread_format

COLUMNS = {TableKind.ARTICLES: ARTICLE_COLUMNS, **DEBATE_COLUMNS}
REQUIRED = {TableKind.ARTICLES: ("text",), **DEBATE_REQUIRED}

_ROWS_TO_JUDGE_BY = 50
_PAPERWORK = re.compile(r"(read.?me|licen[cs]e)(\..*)?|.*\.dtd", re.IGNORECASE)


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
        if lacks_text and kind is TableKind.DEBATES:
            top = list(islice(table.rows, _ROWS_TO_JUDGE_BY))
            if likely := [it for it in table.others if holds_stances(it, top)]:
                raise Ambiguity(
                    f"{table.name} has no column called text or stance. Does it hold your labels?",
                    (Reading(f"Labels in “{it}”", (column_is("stance", it),)) for it in likely),
                )
        table.require(*REQUIRED[kind])
        for name in WantedColumns(ALL_COLUMNS, self.settings.columns).absent(table.columns):
            self.remarks.doubt(Doubt.COLUMN, name)
        if "text" not in self.settings.columns and _is_headline(table.columns.get("text", "")):
            self.remarks.doubt(Doubt.HEADLINES, member.path.name)
        yield from self._contents(kind, replace(table, rows=self._checked(kind, table)), member)
        self.remarks.leave_out_parts(table.left_out)

    def _checked(self, kind: TableKind, table: InputTable) -> Iterator[InputRow]:
        """The rows, with an eye on the other columns that could be the text or the date."""
        chosen, taken = set(map(spelling, self.settings.columns)), table.columns.get("text", "text")
        rival = WantedColumns([TEXT], {}).find(table.others).get("text", "")
        has_rival = rival and "text" not in {*chosen, spelling(taken)}
        lacks_date = kind is TableKind.ARTICLES and "date" not in {*chosen, *table.columns}
        stance = WantedColumns(ALL_COLUMNS, self.settings.columns).find(table.header).get("stance")
        is_unvoted = kind is TableKind.DEBATES and "vote" not in table.columns
        may_be_labels = not self.settings.kind and (is_unvoted or kind is TableKind.VOTES)
        for number, row in enumerate(table.rows):
            if may_be_labels and stance and filled(row.others.get(stance, "")):
                raise _labels_or_not(table.name, stance, "speeches" if is_unvoted else "votes")
            if has_rival and row.others.get(rival, row["text"]) != row["text"]:
                raise Ambiguity(
                    f"{table.name} has “{taken}” and “{rival}”. Which of them is the text?",
                    (Reading(f"“{it}”", (("column", f"text={it}"),)) for it in (taken, rival)),
                )
            if lacks_date and not number:
                for name in (name for name, cell in row.others.items() if is_whole_date(cell)):
                    self.remarks.doubt(Doubt.OTHER_DATES, name)
            yield row

    def _contents(self, kind: TableKind, table: InputTable, member: Member) -> Iterator[Found]:
        match kind:
            case TableKind.DEBATES:
                corpus = self.settings.corpus or self.path.resolve().name.split(".")[0]
                return SpeechRows(corpus, self.settings, self.remarks).read(table)
            case TableKind.ROSTER:
                return read_roster(member.path.stem, table, self.settings, self.remarks)
            case TableKind.VOTES:
                return read_votes(table, self.settings, self.remarks)
            case TableKind.LABELS:
                return read_labels(table, self.settings, self.remarks)
            case TableKind.DETAILS:
                return read_details(table, self.settings, self.remarks)
            case TableKind.ARTICLES:
                found = WantedColumns(ALL_COLUMNS, self.settings.columns).find(table.header)
                if not self.settings.kind and look_like_speeches(found):
                    self.remarks.doubt(Doubt.SPEECHES, member.path.name)
                return ArticleRows(self.settings, self.remarks).read(table.rows)


def _labels_or_not(table: str, stance: str, rival: str) -> Ambiguity:
    readings = {
        "Your labels of speakers": column_is("stance", stance),
        f"{rival.title()}, without “{stance}”": column_is("stance", NO_COLUMN),
    }
    if rival == "speeches":
        readings[f"Speeches, with “{stance}” as the vote"] = column_is("vote", stance)
    return Ambiguity(
        f"{table} has the columns of {rival}, and also “{stance}”. What does it hold?",
        (Reading(words, (said,)) for words, said in readings.items()),
    )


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
    table = read_table(member, WantedColumns(ALL_COLUMNS, settings.columns, needs_text=True))
    kind = settings.kind or debate_table_kind(table.columns) or TableKind.ARTICLES
    is_stance_named = "stance" in settings.columns and "stance" in table.columns
    if is_stance_named and not settings.kind and kind in (TableKind.DEBATES, TableKind.VOTES):
        kind = TableKind.LABELS
    if kind in (TableKind.DEBATES, TableKind.DETAILS):
        table = with_layout_settled(table, settings.columns)
    ours = {column.name: column.name for column in COLUMNS[kind]}
    if kind is TableKind.ARTICLES and "text" not in {*table.columns, *settings.columns}:
        table, first_rows = table.with_top(_ROWS_TO_JUDGE_BY)
        if _are_headlines_alone(first_rows, table.columns.get("title", "")):
            ours["title"] = "text"
    return kind, table.with_columns(lambda its: {ours[it]: its[it] for it in its if it in ours})


def _is_headline(column: str) -> bool:
    return spelling(column) == "headline"


def _are_headlines_alone(rows: Sequence[InputRow], title: str) -> bool:
    """Whether the rows have headlines, and no longer prose under a name that Aisle doesn't know."""
    lengths: Counter[str] = Counter()
    for row in rows:
        prose = (it for it in row.others.items() if " " in it[1] or not it[1].isascii())
        lengths.update({name: len(cell) for name, cell in prose})
    headlines = sum(len(row["title"]) for row in rows)
    return _is_headline(title) and max(lengths.values(), default=0) < headlines


READERS: tuple[type[Reader], ...] = (
    ConVoteReader,
    HansardReader,
    RecordReader,
    ParlaMintReader,
    TrecReader,
    UnreadFormats,
    WordReader,
    HtmlReader,
    ClassicNexisReader,
    ProQuestReader,
    TableReader,
    TextFileReader,
)
"""The first that accepts a file reads it."""


def read_sources(
    sources: Mapping[Path, ImportSettings], remarks: ImportRemarks, progress: Progress = silent
) -> Iterator[Found]:
    """Every article and debate, one at a time. A path that holds none is refused."""
    for path, settings in sources.items():
        _check_mapped(settings.values)
        files_under(path)  # a misspelt last path is refused before the first one's long read
    for path, settings in sources.items():
        is_empty = True
        for found in _read_path(path, settings, remarks, progress):
            is_empty = False
            yield _with_chosen_source(found, settings, remarks)
        if is_empty:
            raise Refusal(
                "\n".join(
                    [
                        f"{path} holds no articles or debates. Aisle reads tables (CSV, TSV, xlsx, "
                        "JSON, Stata, SPSS) with a text column; text, Word and HTML files; "
                        "downloads from Nexis, Factiva, Europresse and ProQuest; records of "
                        "debates; ConVote and TREC.",
                        *remarks.lines(most=5),
                    ]
                )
            )


def _check_mapped(values: Mapping[str, str]) -> None:
    for theirs, ours in values.items():
        if not Vocabulary({theirs: ours}).can_mean(theirs, TYPES | SPLITS | VOTES):
            choices = listed([*ArticleType, *Side, *Split, NOTHING], most=20)
            raise Refusal(f"“{theirs}” can't be mapped to “{ours}”. The values are {choices}.")


def _with_chosen_source(found: Found, settings: ImportSettings, remarks: ImportRemarks) -> Found:
    article = found.content
    if not isinstance(article, Article) or not article.source:
        return found
    remarks.sources[article.source] += 1
    if (source := settings.source(article.source)) == article.source:
        return found
    return replace(found, content=replace(article, source=source))


def reader_for(member: Member, path: Path, settings: ImportSettings) -> Reader | None:
    readers = (reader(path, settings, ImportRemarks()) for reader in READERS)
    return next((reader for reader in readers if reader.accepts(member)), None)


def _read_path(
    path: Path, settings: ImportSettings, remarks: ImportRemarks, progress: Progress
) -> Iterator[Found]:
    readers = [reader(path, settings, remarks) for reader in READERS]
    stage = f"Reading {path.name}"
    sizes = {file: file.stat().st_size for file in files_under(path)}
    done, total = 0, sum(sizes.values())
    for file, size in sizes.items():
        for member in members(file, settings.file):
            progress(stage, (done + member.meter.position) // 1024, total // 1024)
            for found in _read_member(member, readers, remarks):
                progress(stage, (done + member.meter.position) // 1024, total // 1024)
                yield found
        done += size
    for reader in readers:
        for found in reader.finish():
            progress(f"Storing {path.name}", 0, 0)
            yield found


def _read_member(member: Member, readers: list[Reader], remarks: ImportRemarks) -> Iterator[Found]:
    if _PAPERWORK.fullmatch(member.path.name):
        return
    reader = next((reader for reader in readers if reader.accepts(member)), None)
    if reader is None:
        known = unread_format(member.path, member.head)
        remarks.leave_out(f"{member.name} {known}".strip(), Omission.UNKNOWN_FORMAT)
        return
    if reader.detects_encoding and (guess := guessed_encoding(member)):
        remarks.encodings.append(guess)
    yield from reader.read(member)
