"""Articles from the rows of a table."""

import ast
import hashlib
import re
import unicodedata
import warnings
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import TypeVar

from core.base.wording import spelling
from core.corpus.documents import Article, ArticleType
from core.corpus.imports import Doubt, ImportRemarks, ImportSettings
from core.corpus.readers.contract import (
    SECTIONS,
    SPLITS,
    TYPES,
    DateColumn,
    Found,
    Vocabulary,
    check_document_size,
)
from core.tables.columns import TEXT, InputColumn
from core.tables.decoding import storable
from core.tables.input_files import Omission
from core.tables.json_files import json_value
from core.tables.reading import InputRow
from core.text.markup import NestedTooDeep, prose

T = TypeVar("T")

_CHARACTERS_AHEAD = 16_000_000

SPLIT = InputColumn("split", ("partition",))
ARTICLE_COLUMNS = (
    InputColumn("text", (*TEXT.aliases, "article", "body text", "article body", "selftext")),
    InputColumn("id", ("doc id", "document id", "article id", "docno", "key")),
    InputColumn("title", ("headline", "heading", "web title")),
    InputColumn("type", ("article type", "genre")),
    InputColumn("source", ("outlet", "publication", "newspaper", "publisher")),
    InputColumn(
        "date",
        (
            *("published", "publication date", "publish date", "pub date", "published at"),
            *("web publication date", "date published", "published date", "publication day"),
            *("created utc", "created at", "created", "creation date", "date created"),
            *("posted at", "date posted", "datetime", "timestamp", "datum", "fecha"),
        ),
    ),
    SPLIT,
)
_SECTION_COLUMNS = ("section", "sectionname", "sectionid")
_LIST_OF_STRINGS = re.compile(r"""\[\s*(['"]).*['"]\s*\]""", re.DOTALL)
_CUT_SHORT = re.compile(r"\[\+?\d+ chars\]$")
"""As NewsAPI and GNews end the opening that they give in place of an article."""


def short_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def plain_text(typed: str) -> str:
    """The text with uniform line ends and accents, whichever system saved it."""
    lines = typed.replace("\r\n", "\n").replace("\r", "\n") if "\r" in typed else typed
    return unicodedata.normalize("NFC", lines).strip()


def document_text(place: str, typed: str) -> str:
    """The prose in a cell or a file."""
    check_document_size(place, len(typed))
    plain = plain_text(typed)
    try:
        text = prose(_joined_list(plain))
    except NestedTooDeep as error:
        raise error.refusal(place) from error
    return plain if text == plain else plain_text(text)


def typed_if_shifted(typed: str, text: str) -> str:
    """The text as typed, or nothing if offsets into the stored text fit it too."""
    return "" if typed.startswith(text) and not typed[len(text) :].strip() else typed


def _joined_list(text: str) -> str:
    """The paragraphs of a list that pandas wrote into a CSV cell. Other text is unchanged."""
    if not _LIST_OF_STRINGS.fullmatch(text):
        return text
    try:
        with warnings.catch_warnings(action="ignore"):  # about backslashes
            return storable("\n\n".join(ast.literal_eval(text)))
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return text


@lru_cache(maxsize=1_000)
def _names_section(column: str) -> bool:
    return spelling(column) in _SECTION_COLUMNS


class ArticleRows:
    """Makes articles from rows.

    A value that can't be read is kept in an extra column, such as "type as given".
    """

    def __init__(self, settings: ImportSettings, remarks: ImportRemarks) -> None:
        self._dates = DateColumn(settings, remarks)
        self._vocabulary = Vocabulary(settings.values)
        self._remarks = remarks

    def read(self, rows: Iterable[InputRow]) -> Iterator[Found]:
        for row in self._once_dates_are_clear(rows):
            text = document_text(row.place, row["text"])
            if not text:
                self._remarks.leave_out(row.place, Omission.NO_TEXT)
            elif isinstance(json_value(text), dict | list):
                self._remarks.leave_out(row.place, Omission.JSON_AS_TEXT)
            else:
                yield Found(row.place, self._article(row, text))

    def _once_dates_are_clear(self, rows: Iterable[InputRow]) -> Iterator[InputRow]:
        """Hold rows back until one shows the order of the dates, or they take too much memory."""
        held, characters = [], 0
        for row in rows:
            self._dates.see(row.place, row["date"])
            held.append(row)
            if self._dates.is_waiting:
                characters += sum(map(len, row.cells.values())) + 100 * len(row.cells)
            if not self._dates.is_waiting or characters > _CHARACTERS_AHEAD:
                yield from held
                held = []
        yield from held

    def _article(self, row: InputRow, text: str) -> Article:
        typed, others = row.as_typed("text"), row.others
        type = self._value(row["type"], TYPES, Doubt.TYPE) or self._section_type(others)
        split = self._value(row["split"], SPLITS, Doubt.SPLIT)
        date = self._dates.read(row["date"])
        read = {"type": type, "split": split, "date": date}
        unread = {f"{name} as given": row[name] for name in read if row[name] and not read[name]}
        if _CUT_SHORT.search(text[-20:]):
            self._remarks.doubt(Doubt.CUT_SHORT, row["title"] or row.place)
        return Article(
            key=row["id"] or f"article-{short_hash(plain_text(typed))}",
            text=text,
            title=row["title"] and document_text(row.place, row["title"]),
            type=type,
            source=row["source"],
            date=date,
            split=split,
            extra=others | unread,
            typed=typed_if_shifted(typed, text),
        )

    def _section_type(self, others: Mapping[str, str]) -> ArticleType | None:
        """The type that the user has mapped the row's section to. A suggestion is only noted."""
        section = next((others[name] for name in others if _names_section(name)), "")
        if not section:
            return None
        is_mapped = self._vocabulary.is_mapped(section)
        self._remarks.note_section(section, None if is_mapped else SECTIONS.get(spelling(section)))
        return TYPES.get(self._vocabulary.word(section, TYPES)) if is_mapped else None

    def _value(self, typed: str, words: Mapping[str, T | None], doubt: Doubt) -> T | None:
        word = self._vocabulary.word(typed, words)
        if word not in words:
            self._remarks.doubt(doubt, typed)
        return words.get(word)
