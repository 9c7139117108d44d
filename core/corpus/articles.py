"""Articles from the rows of a table, and from text files."""

import hashlib
import unicodedata
from collections.abc import Iterator, Mapping
from itertools import chain, islice
from typing import TypeVar

from core.corpus.columns import TEXT, Column
from core.corpus.decoding import storable, text_lines
from core.corpus.files import Member
from core.corpus.reader import Found, Reader, check_document_size
from core.corpus.tables import Row, Table
from core.corpus.values import (
    SPLITS,
    TYPES,
    Vocabulary,
    can_be_read_two_ways,
    iso_date,
    order_shown_by,
)
from core.records.documents import Article
from core.records.imports import Doubt, ImportRemarks, ImportSettings, Omission

T = TypeVar("T")

_ROWS_AHEAD = 200
_CHARACTERS_AHEAD = 2_000_000

SPLIT = Column("split", ("partition",))
ARTICLE_COLUMNS = (
    Column("text", (*TEXT.aliases, "article")),
    Column("id", ("doc id", "document id", "article id", "docno", "key")),
    Column("title", ("headline", "heading")),
    Column("type", ("article type", "genre")),
    Column("source", ("outlet", "publication", "newspaper", "publisher")),
    Column("date", ("published", "publication date", "publish date", "pub date", "published at")),
    SPLIT,
)


def short_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def document_text(place: str, typed: str) -> str:
    """The same text whichever system saved it."""
    check_document_size(place, len(typed))
    return unicodedata.normalize("NFC", typed.replace("\r\n", "\n").replace("\r", "\n")).strip()


def _first_rows(rows: Iterator[Row]) -> Iterator[Row]:
    """Enough to tell the order of the dates, and few enough to hold in memory."""
    characters = 0
    for row in islice(rows, _ROWS_AHEAD):
        yield row
        characters += sum(map(len, row.cells.values()))
        if characters > _CHARACTERS_AHEAD:
            return


class ArticleRows:
    """A value that can't be read is kept among the other columns, as "type as given"."""

    def __init__(self, settings: ImportSettings, remarks: ImportRemarks) -> None:
        self._order = settings.dates
        self._vocabulary = Vocabulary(settings.values)
        self._remarks = remarks

    def read(self, table: Table) -> Iterator[Found]:
        rows = iter(table.rows)
        first_rows = list(_first_rows(rows))
        self._order = self._order or order_shown_by(row["date"] for row in first_rows)
        for row in chain(first_rows, rows):
            if row["text"]:
                yield Found(row.place, self._article(row))
            else:
                self._remarks.leave_out(row.place, Omission.NO_TEXT)

    def _article(self, row: Row) -> Article:
        text = document_text(row.place, row["text"])
        type = self._value(row["type"], TYPES, Doubt.TYPE)
        split = self._value(row["split"], SPLITS, Doubt.SPLIT)
        date = self._date(row["date"])
        read = {"type": type, "split": split, "date": date}
        unread = {f"{name} as given": row[name] for name in read if row[name] and not read[name]}
        return Article(
            key=row["id"] or f"article-{short_hash(text)}",
            text=text,
            title=row["title"],
            type=type,
            source=row["source"],
            date=date,
            split=split,
            extra=row.others | unread,
        )

    def _value(self, typed: str, words: Mapping[str, T | None], doubt: Doubt) -> T | None:
        word = self._vocabulary.word(typed, words)
        if word not in words:
            self._remarks.doubt(doubt, typed)
        return words.get(word)

    def _date(self, typed: str) -> str:
        if self._order is None and can_be_read_two_ways(typed):
            self._remarks.doubt(Doubt.DATE_ORDER, typed)
            return ""
        date = iso_date(typed, self._order)
        if typed and not date:
            self._remarks.doubt(Doubt.DATE, typed)
        return date


class TextFileReader(Reader):
    """A file is an article. If its folder is called `editorial` or the like, that is its type."""

    def accepts(self, member: Member) -> bool:
        return member.path.suffix.lower() in (".txt", ".text", ".md")

    def read(self, member: Member) -> Iterator[Found]:
        lines, size = [], 0
        for line in text_lines(member):
            check_document_size(member.name, size := size + len(line))
            lines.append(line)
        text = document_text(member.name, "".join(lines))
        if not text:
            self.remarks.leave_out(member.name, Omission.NO_TEXT)
            return
        type = TYPES.get(Vocabulary(self.settings.values).word(member.path.parent.name, TYPES))
        yield Found(member.name, Article(storable(member.path.stem), text, type=type))
