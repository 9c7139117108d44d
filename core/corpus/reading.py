"""Telling which reader a file is for, and reading all that a user names."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from core.corpus.debates.convote import ConVoteReader
from core.corpus.debates.hansard import HansardReader
from core.corpus.debates.parlamint import ParlaMintReader
from core.corpus.debates.record import RecordReader
from core.corpus.decoding import guessed_encoding
from core.corpus.files import Member, files_under, members
from core.corpus.news.nexis import ClassicNexisReader
from core.corpus.news.proquest import ProQuestReader
from core.corpus.news.single_files import TextFileReader, UnreadFormats
from core.corpus.news.web_pages import HtmlReader
from core.corpus.news.word_files import WordReader
from core.corpus.reader import Found, Reader
from core.corpus.table_reader import TableReader
from core.corpus.trec import TrecReader
from core.records.documents import Article
from core.records.errors import Refusal
from core.records.import_results import ImportRemarks, Omission
from core.records.imports import ImportSettings
from core.records.progress import Progress, silent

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

_PAPERWORK = re.compile(r"(read.?me|licen[cs]e)(\..*)?|.*\.dtd", re.IGNORECASE)


def read_sources(
    sources: Mapping[Path, ImportSettings], remarks: ImportRemarks, progress: Progress = silent
) -> Iterator[Found]:
    """Every article and debate, one at a time. A path that holds none is refused."""
    for path in sources:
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
                        "JSON) with a text column; text, Word and HTML files; downloads from "
                        "Nexis, Factiva and ProQuest; records of debates; ConVote and TREC.",
                        *remarks.lines(most=5),
                    ]
                )
            )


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
        remarks.leave_out(member.name, Omission.UNKNOWN_FORMAT)
        return
    if reader.detects_encoding and (guess := guessed_encoding(member)):
        remarks.encodings.append(guess)
    yield from reader.read(member)
