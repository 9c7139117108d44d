"""Telling when two spellings are one seat, and where a speech names a member by their seat."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from core.debates.debate import Mention
from core.text.tokens import tokenise

Seat = frozenset[str]
"""A seat's words in any order, so that "Wend, East" is "East Wend"."""

BEFORE_A_SEAT = " for "

_STATE_NAMES = (
    "al:alabama ak:alaska as:american_samoa az:arizona ar:arkansas ca:california co:colorado "
    "ct:connecticut de:delaware dc:district_columbia fl:florida ga:georgia gu:guam hi:hawaii "
    "id:idaho il:illinois in:indiana ia:iowa ks:kansas ky:kentucky la:louisiana me:maine "
    "md:maryland ma:massachusetts mi:michigan mn:minnesota ms:mississippi mo:missouri mt:montana "
    "ne:nebraska nv:nevada nh:new_hampshire nj:new_jersey nm:new_mexico ny:new_york "
    "nc:north_carolina nd:north_dakota mp:northern_mariana_islands oh:ohio ok:oklahoma or:oregon "
    "pa:pennsylvania pr:puerto_rico ri:rhode_island sc:south_carolina sd:south_dakota "
    "tn:tennessee tx:texas ut:utah vt:vermont vi:virgin_islands va:virginia wa:washington "
    "wv:west_virginia wi:wisconsin wy:wyoming "
)
_STATES = {state[:2]: state[3:].split("_") for state in _STATE_NAMES.split()}
_MEMBER_FOR = re.compile(
    r"\b(?<![Rr]anking )"
    r"(?:[Mm]ember|[Gg]entleman|[Ll]ady|[Dd]eputy|[Cc]ouncillor|[Ss]enator|MS?P|TD)"
    r" for (?:the )?"
)
_SEAT_WORD = re.compile(r"(,? |-|(?<=\bSt)\. |)(\w+(?:['’](?!s\b)\w+)?|&)")
_LONGEST_SEAT = 10
_NEARBY = 100
_NAME_FOLLOWS = re.compile(r" ?\([^()]{1,60}\)")

WORD = re.compile(r"\w[\w\u0300-\u036f]*(?:[-'’](?!s\b)\w[\w\u0300-\u036f]*)*")
BRACKETED = re.compile(r"[(\[]([^()\[\]]*)[)\]]")


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_JOINING = word_set("and of the on upon under in le y an")
_QUARTERS = word_set("north south east west central mid")


@lru_cache(maxsize=20_000)
def parse_seat(typed: str) -> Seat:
    words = folded_words(re.sub(r"[-&]", " ", typed))
    if words and words[0] in _STATES and all(word.isdigit() for word in words[1:]):
        words[:1] = _STATES[words[0]]
    return frozenset(words) - _JOINING


def is_state(seat: Seat) -> bool:
    return seat in map(frozenset, _STATES.values())


def can_be_same_seat(one: Seat, other: Seat) -> bool:
    """Whether two seats fit. A state fits its numbered districts, and an unknown seat fits any."""
    extra = one - other if other <= one else other - one if one <= other else None
    return not (one and other) or (extra is not None and all(map(str.isdigit, extra)))


def seats_named(text: str) -> Iterator[tuple[Seat, int, int]]:
    """Each reading of each "Member for Wend, East", with its place. The longest comes first."""
    for opening in _MEMBER_FOR.finditer(text):
        for end in _possible_ends(text, opening.end()):
            yield parse_seat(text[opening.end() : end]), opening.start(), end


def seat_before(text: str, start: int) -> str:
    """The seat, if the name at `start` is in brackets after one: "Member for Wend (Ms Quill)"."""
    before = text[max(start - _NEARBY, 0) : start]
    for opening in _MEMBER_FOR.finditer(before):
        if before.endswith(" (") and len(before) - 2 in _possible_ends(before, opening.end()):
            return before[opening.end() : -2]
    return ""


def _possible_ends(text: str, start: int) -> list[int]:
    """Where a seat's name may end, the longest first.

    It never ends before "East" or "and Nantwich", which would make it another seat.
    """
    words: list[re.Match[str]] = []
    while len(words) < _LONGEST_SEAT and (
        word := _SEAT_WORD.match(text, words[-1].end() if words else start)
    ):
        if not (_is_proper(word[2]) or (words and (word[2] in _JOINING or word[2] == "&"))):
            break
        words.append(word)

    def continues(place: int) -> bool:
        gap, word = words[place].groups()
        if gap == ", ":
            return folded(word) in _QUARTERS
        is_before_name = place + 1 < len(words) and _is_proper(words[place + 1][2])
        return _is_proper(word) or (is_before_name and word not in ("in", "on"))

    return [
        word.end()
        for place, word in reversed(list(enumerate(words)))
        if _is_proper(word[2]) and not (place + 1 < len(words) and continues(place + 1))
    ]


def _is_proper(word: str) -> bool:
    return word[0].isupper() and word != "I" and not word.startswith(("I'", "I’"))


def with_seat_mentions(
    text: str, speaker: str, stored: Sequence[Mention], seats: Mapping[str, str]
) -> list[Mention]:
    """A speech's mentions under these seats.

    Graphs and corrections point at mentions by position, so one that no longer holds is emptied.
    """
    by_name = [mention for mention in stored if not mention.is_by_seat]
    found = {it.start: it for it in _seat_mentions(text, speaker, by_name, seats)}
    kept = [
        found.pop(it.start, replace(it, speaker="", end=it.start)) if it.is_by_seat else it
        for it in stored
    ]
    return [*kept, *found.values()]


def _seat_mentions(
    text: str, speaker: str, by_name: Sequence[Mention], seats: Mapping[str, str]
) -> Iterator[Mention]:
    settled = set()
    for seat, start, end in seats_named(text):
        holders = [each for each, held in seats.items() if parse_seat(held) == seat]
        if not holders or start in settled:
            continue
        settled.add(start)
        name = _NAME_FOLLOWS.match(text, end)
        is_named = any(
            it.start < (name.end() if name else end) and start < it.end for it in by_name
        )
        if len(holders) == 1 and holders != [speaker] and not is_named:
            yield Mention(holders[0], start, end, len(tokenise(text[:end])), is_by_seat=True)


@lru_cache(maxsize=100_000)
def folded(word: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", word).casefold()))


def folded_words(text: str) -> list[str]:
    return [folded(word) for word in WORD.findall(text)]


def without_brackets(text: str) -> str:
    return BRACKETED.sub(" ", text)
