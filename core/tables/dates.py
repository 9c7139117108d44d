"""Dates as people and programs write them. No part of a date is ever guessed."""

import re
import warnings
from datetime import date, datetime, timedelta
from enum import StrEnum
from functools import cache, lru_cache

from dateutil import parser

LONGEST = 80
MONTH_LANGUAGES = ("en", "de", "de_AT", "fr", "es", "it", "nl", "pt", "sv", "da", "nb", "pl", "ru")

# Not part of a time, of an ISO date or of a longer number.
_NUMERIC = re.compile(
    r"(?<![\d:])(?<!\d[-/.])(\d\d?)(?: ?([-/.]) ?| )(\d\d?)(?: ?\2 ?| )(\d{4}|\d\d)(?![\d:])"
)
_DAY_MONTH_YEAR = re.compile(
    r"(?<![\d:])(?P<day>\d\d?)(?:\.|er|º|st|nd|rd|th)?[ -]*(?:de |of )?(?P<month>[^\W\d]{3,})\.?,?"
    r"[ -]*(?:de )?(?P<year>\d{4}|\d\d)(?![\d:])"
)
_MONTH_DAY_YEAR = re.compile(
    r"(?P<month>[^\W\d]{3,})\.?[ -](?P<day>\d\d?)(?:st|nd|rd|th)?(?:,? |-)"
    r"(?P<year>\d{4}|\d\d)(?![\d:])"
)
_EAST_ASIAN = re.compile(r"(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일]")
_SPREADSHEET_DAY = re.compile(r"[1-5]\d{4}([.,]\d+)?")
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_UNIX_TIME = re.compile(r"([3-9]\d{8}|1[0-8]\d{8})(\d{3}|\.\d+)?")
"""Seconds or milliseconds, from 1980 to 2030. Other numbers may be `202006301200`."""
_COMPACT = re.compile(r"\d{4}|\d{8}|\d{12}|\d{14}")

_remembered = lru_cache(maxsize=20_000)  # a table repeats its dates


class DateOrder(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"


@_remembered
def can_be_read_two_ways(typed: str) -> bool:
    found = _NUMERIC.search(typed)
    if found is None:
        return False
    return len({_numeric(found, order) for order in DateOrder} - {""}) > 1 or _may_be_iso(found)


@_remembered
def may_start_with_year(typed: str) -> bool:
    """Whether a date such as `24-02-01` may start with its year."""
    found = _NUMERIC.search(typed)
    return found is not None and _may_be_iso(found)


@_remembered
def order_shown_by(typed: str) -> DateOrder | None:
    """The order of a date such as `30/06/2020`, which fits only one."""
    found = _NUMERIC.search(typed[:LONGEST])
    possible = [it for it in DateOrder if _numeric(found, it)] if found else []
    return possible[0] if len(possible) == 1 and not may_start_with_year(typed) else None


@_remembered
def iso_date(typed: str, order: DateOrder | None = None) -> str:
    """`2020-06-30`, or `2020-06` or `2020` if no more is given. Empty if it is no date."""
    if len(typed) > LONGEST:
        return ""
    if _SPREADSHEET_DAY.fullmatch(typed):
        return (_SPREADSHEET_EPOCH + timedelta(int(typed[:5]))).isoformat()
    if found := _UNIX_TIME.fullmatch(typed):
        return (date(1970, 1, 1) + timedelta(seconds=int(found[1]))).isoformat()
    if typed.isdigit() and not _COMPACT.fullmatch(typed):
        return ""
    try:
        return datetime.fromisoformat(typed).date().isoformat()
    except ValueError:
        return _written(typed, order)


def is_whole_date(typed: str) -> bool:
    """Whether it is written as a day, unlike a number or a headline that has a date in it."""
    is_written = len(re.findall(r"\w+", typed[:LONGEST])) >= 3 and len(typed.split()) <= 6
    return is_written and "//" not in typed and iso_date(typed, DateOrder.DAY_FIRST).count("-") == 2


def worded_date(typed: str) -> str:
    """A whole date whose month is a word, in any of several languages."""
    if found := _EAST_ASIAN.search(typed[:LONGEST]):
        return _date(found[1], int(found[2]), int(found[3]))
    for pattern in (_DAY_MONTH_YEAR, _MONTH_DAY_YEAR):
        found = pattern.search(typed[:LONGEST])
        if found and (month := _months().get(found["month"].casefold())):
            return _date(found["year"], month, int(found["day"]))
    return ""


def _written(typed: str, order: DateOrder | None) -> str:
    if found := _NUMERIC.search(typed):
        if can_be_read_two_ways(typed):
            return _numeric(found, order) if order else ""
        return max(_numeric(found, order) for order in DateOrder)
    has_year = re.search(r"\d{4}", typed)
    return (_parsed(typed) if has_year else "") or worded_date(typed)


def _numeric(found: re.Match[str], order: DateOrder) -> str:
    first, second = int(found[1]), int(found[3])
    month, day = (second, first) if order is DateOrder.DAY_FIRST else (first, second)
    return _date(found[4], month, day)


def _may_be_iso(found: re.Match[str]) -> bool:
    is_short = found[2] == "-" and len(found[0]) == len("24-02-01") and len(found[4]) == 2
    return is_short and bool(_date(found[1], int(found[3]), int(found[4])))


def _date(typed_year: str, month: int, day: int) -> str:
    """The ISO date, or "" if there is no such day. A two-digit year is taken as a past one."""
    year = int(typed_year)
    if len(typed_year) == 2:
        year += 2000 if 2000 + year <= date.today().year + 1 else 1900
    try:
        return date(year, month, day).isoformat() if year >= 1000 else ""
    except ValueError:
        return ""


def _parsed(typed: str) -> str:
    try:
        with warnings.catch_warnings(action="ignore"):  # about time zones, which don't matter
            one, other = (
                parser.parse(typed, default=default, ignoretz=True).date()
                for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
            )
    except (ValueError, ArithmeticError):
        return ""
    # A part that follows the default, or a year that is not spelled out, was not in the text.
    if one.year != other.year or str(one.year) not in typed or one.year < 1000:
        return ""
    return str(one)[: 4 if one.month != other.month else 7 if one.day != other.day else 10]


@cache
def _months() -> dict[str, int]:
    from babel.dates import get_month_names

    return {
        name.casefold().rstrip("."): number
        for language in reversed(MONTH_LANGUAGES)
        for names in (
            get_month_names("wide", locale=language),
            get_month_names("abbreviated", locale=language),
        )
        for number, name in names.items()
    }
