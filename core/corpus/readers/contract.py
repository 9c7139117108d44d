"""What every reader of a corpus is given and gives back, and the values that it may meet."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import ClassVar, TypeVar

from core.base.errors import Ambiguity, Reading, Refusal
from core.base.wording import listed, spelling
from core.corpus.documents import ArticleType, Split
from core.corpus.imports import NOTHING, Doubt, ImportRemarks, ImportSettings
from core.tables import limits
from core.tables.dates import (
    DateOrder,
    can_be_read_two_ways,
    iso_date,
    may_start_with_year,
    order_shown_by,
)
from core.tables.input_files import Member

T = TypeVar("T")

BLANKS = ("", NOTHING, "na", "nan", "null", "unknown")

_NUMBER = re.compile(r"([-+]?\d+)([.,]0+)?")


@dataclass(frozen=True, slots=True)
class Found:
    place: str
    content: object
    """An `Article`, or from a reader of debates any `DebateContent`."""


@dataclass
class Reader(ABC):
    """Reads one format. A new one is made for each path that the user names."""

    path: Path
    settings: ImportSettings
    remarks: ImportRemarks

    detects_encoding: ClassVar[bool] = True
    """False for a format that fixes or declares its encoding."""

    @abstractmethod
    def accepts(self, member: Member) -> bool:
        """Whether this reader can read the file. It looks only at the name and the head."""

    @abstractmethod
    def read(self, member: Member) -> Iterator[Found]: ...

    def finish(self) -> Iterator[Found]:
        """Yield what could be put together only after the last file was read."""
        return iter(())


def check_document_size(place: str, characters: int) -> None:
    if characters > limits.DOCUMENT_CHARACTERS:
        raise Refusal(
            f"{place} holds a document of more than {limits.DOCUMENT_CHARACTERS:,} characters, "
            "which is the limit. Split it."
        )


def spelt_as(lists: Mapping[T, str]) -> dict[str, T | None]:
    spelled = {word: value for value, words in lists.items() for word in words.split()}
    return {**dict.fromkeys(BLANKS), **spelled}


TYPES = spelt_as(
    {
        ArticleType.EDITORIAL: "editorial editorials",
        ArticleType.LETTER: "letter letters lettertotheeditor letterstotheeditor",
        ArticleType.NEWS: "news",
        ArticleType.BUSINESS: "business",
    }
)
SPLITS = spelt_as(
    {
        Split.TRAIN: "train training",
        Split.DEVELOPMENT: "development dev val valid validation",
        Split.TEST: "test testing",
    }
)
SECTIONS = spelt_as(
    {
        ArticleType.EDITORIAL: "editorial editorials opinion opinions oped opeds comment comments "
        "commentary commentisfree leader leaders leadingarticle leadingarticles column columns "
        "columnists editorialdesk editorialpage editorialopinion meinung kommentar opinión opinie",
        ArticleType.LETTER: "letter letters lettertotheeditor letterstotheeditor leserbriefe",
        ArticleType.NEWS: "news homenews uknews usnews worldnews world national nation politics "
        "international foreign local metro nationaldesk foreigndesk metropolitandesk politik",
        ArticleType.BUSINESS: "business finance financial money markets economy wirtschaft "
        "businessfinancialdesk",
    }
)
"""The types that a newspaper's sections suggest. None is applied until the user agrees."""


class Vocabulary:
    """Aisle's words for values, and those that the user has mapped onto them."""

    def __init__(self, mapped: Mapping[str, str]) -> None:
        self._mapped = {_word(theirs): _word(ours) for theirs, ours in mapped.items()}

    def can_mean(self, typed: str, words: Mapping[str, object]) -> bool:
        """Whether a value has been mapped to one of these words."""
        return self._mapped.get(_word(typed)) in words

    def is_mapped(self, typed: str) -> bool:
        return _word(typed) in self._mapped

    def word(self, typed: str, words: Mapping[str, object]) -> str:
        """What to look up in `words`. If it isn't there, the value is unknown."""
        return self._mapped[_word(typed)] if self.can_mean(typed, words) else _word(typed)


class DateColumn:
    """A table's dates. One such as `01/02/2024` follows the user's order, or else the others'."""

    def __init__(self, settings: ImportSettings, remarks: ImportRemarks) -> None:
        self._chosen, self._remarks = settings.dates, remarks
        self._shown: dict[DateOrder, str] = {}
        """Each order that some date can only be in, with the first such date."""
        self._two_way = ""
        self._has_unread = False

    @property
    def is_waiting(self) -> bool:
        """Whether a date that it has seen can be read only once another shows the order."""
        return bool(self._two_way) and not self._shown

    def see(self, place: str, typed: str) -> None:
        """Look at a date before reading it, and ask if the dates don't settle on one order."""
        if self._chosen:
            return
        if order := order_shown_by(typed):
            self._shown.setdefault(order, typed)
        elif not self._two_way and can_be_read_two_ways(typed) and not may_start_with_year(typed):
            self._two_way = typed
        if self._two_way and len(self._shown) + self._has_unread > 1:
            self._remarks.doubt(Doubt.DATE_ORDER, self._two_way)
            others = listed(f"“{it}” is {order}" for order, it in self._shown.items())
            raise Ambiguity(
                f"{place}: “{self._two_way}” can be read two ways, and {others}. Which is meant?",
                (
                    Reading(f"It is {iso_date(self._two_way, it)}, {it}", (("dates", it),))
                    for it in DateOrder
                ),
            )

    def read(self, typed: str) -> str:
        """The ISO date, or nothing if it can't be read."""
        shown = None if may_start_with_year(typed) else next(iter(self._shown), None)
        order = self._chosen or shown
        if order is None and can_be_read_two_ways(typed):
            self._has_unread |= self.is_waiting
            self._remarks.doubt(Doubt.DATE_ORDER, typed)
            return ""
        date = iso_date(typed, order)
        if order and order_shown_by(typed) not in (None, order):
            self._remarks.doubt(Doubt.MIXED_DATES, typed)
        if typed and not date:
            self._remarks.doubt(Doubt.DATE, typed)
        return date


@lru_cache(maxsize=1_000)
def _word(typed: str) -> str:
    number = _NUMBER.fullmatch(typed.replace("−", "-"))
    return number[1].removeprefix("+") if number else spelling(typed)
