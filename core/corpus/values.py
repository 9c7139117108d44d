"""Types, splits, votes and dates as people spell them."""

import re
import warnings
from collections.abc import Iterable, Mapping
from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import TypeVar

from dateutil import parser

from core.records.debates import Side
from core.records.documents import ArticleType, Split
from core.records.errors import Refusal
from core.records.imports import NOTHING, DateOrder
from core.records.wording import listed, spelling

T = TypeVar("T")

BLANKS = ("", NOTHING, "na", "nan", "null", "unknown")


def _spellings(lists: Mapping[T, str]) -> dict[str, T | None]:
    spelled = {word: value for value, words in lists.items() for word in words.split()}
    return {**dict.fromkeys(BLANKS), **spelled}


TYPES = _spellings(
    {
        ArticleType.EDITORIAL: "editorial editorials",
        ArticleType.LETTER: "letter letters lettertotheeditor letterstotheeditor",
        ArticleType.NEWS: "news",
        ArticleType.BUSINESS: "business",
    }
)
SPLITS = _spellings(
    {
        Split.TRAIN: "train training",
        Split.DEVELOPMENT: "development dev val valid validation",
        Split.TEST: "test testing",
    }
)
VOTES = _spellings(
    {
        Side.SUPPORT: "support supports supported yes y yea aye for pro infavor infavour content "
        "true 1",
        Side.OPPOSE: "oppose opposes opposed no n nay noe against con notcontent false 0 -1",
        None: "abstain abstains abstained abstention absent present notvoting didnotvote novote "
        "nv excused paired",
    }
)

_NUMBER = re.compile(r"([-+]?\d+)([.,]0+)?")
_DAY_AND_MONTH = re.compile(r"(\d\d?) ?[-/.] ?(\d\d?) ?[-/.] ?\d\d")
_SPREADSHEET_DAY = re.compile(r"[1-5]\d{4}([.,]\d+)?")
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_UNIX_MILLISECONDS = re.compile(r"[3-9]\d{11}|1\d{12}")
"""As pandas saves dates in JSON, from 1980 on. Lower numbers may be `202006301200`."""
_YEAR = re.compile(r"\d{4}|\d\d?[-/. ]+\w+[-/., ]+\d\d")


class Vocabulary:
    """Aisle's words for values, and those that the user has mapped onto them."""

    def __init__(self, mapped: Mapping[str, str]) -> None:
        self._mapped = {_word(theirs): _word(ours) for theirs, ours in mapped.items()}
        for theirs, ours in mapped.items():
            if not any(_word(ours) in words for words in (TYPES, SPLITS, VOTES)):
                choices = listed([*ArticleType, *Side, *Split, NOTHING], most=20)
                raise Refusal(f"“{theirs}” can't be mapped to “{ours}”. The values are {choices}.")

    def word(self, typed: str, words: Mapping[str, object]) -> str:
        """What to look up in `words`. If it isn't there, the value is unknown."""
        word = _word(typed)
        return self._mapped[word] if self._mapped.get(word) in words else word


def _word(typed: str) -> str:
    number = _NUMBER.fullmatch(typed.replace("−", "-"))
    return number[1].removeprefix("+") if number else spelling(typed)


def can_be_read_two_ways(typed: str) -> bool:
    found = _DAY_AND_MONTH.match(typed)
    return found is not None and int(found[1]) != int(found[2]) and _are_months(*found.groups())


def order_shown_by(dates: Iterable[str]) -> DateOrder | None:
    """The order of dates such as `30/06/2020`, if there are any and they all agree."""
    numbers = [found.groups() for typed in dates if (found := _DAY_AND_MONTH.match(typed))]
    orders = {
        DateOrder.MONTH_FIRST if _are_months(first) else DateOrder.DAY_FIRST
        for first, second in numbers
        if _are_months(first) != _are_months(second)
    }
    return orders.pop() if len(orders) == 1 else None


def _are_months(*numbers: str) -> bool:
    return all(1 <= int(number) <= 12 for number in numbers)


@lru_cache(maxsize=20_000)
def iso_date(typed: str, order: DateOrder | None = None) -> str:
    """`2020-06-30`, or `2020-06` or `2020` if no more is given. Empty if it is no date."""
    if len(typed) > 60 or not _YEAR.search(typed):
        return ""
    if _SPREADSHEET_DAY.fullmatch(typed):
        return (_SPREADSHEET_EPOCH + timedelta(int(typed[:5]))).isoformat()
    if _UNIX_MILLISECONDS.fullmatch(typed):
        return (date(1970, 1, 1) + timedelta(milliseconds=int(typed))).isoformat()
    try:
        return date.fromisoformat(typed).isoformat()
    except ValueError:
        return _parsed_date(typed, order is DateOrder.DAY_FIRST and can_be_read_two_ways(typed))


def _parsed_date(typed: str, day_first: bool) -> str:
    try:
        with warnings.catch_warnings(action="ignore"):  # about time zones, which don't matter
            one, other = (
                parser.parse(typed, default=default, dayfirst=day_first, ignoretz=True).date()
                for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
            )
    except (ValueError, ArithmeticError):
        return ""
    # A part that follows the default was not in the text.
    if one.year != other.year or one.year < 1000:
        return ""
    return str(one)[: 4 if one.month != other.month else 7 if one.day != other.day else 10]
