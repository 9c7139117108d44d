"""Speakers' names: which spellings are one speaker, and where a speech names another."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from core.debates.seats import (
    BRACKETED,
    WORD,
    Seat,
    can_be_same_seat,
    folded,
    folded_words,
    is_state,
    parse_seat,
    seat_before,
    without_brackets,
    word_set,
)

GENDERS = dict.fromkeys(["mr", "mister", "sir", "lord"], "m") | dict.fromkeys(
    ["ms", "mrs", "miss", "madam", "madame", "dame", "lady", "baroness"], "f"
)
TITLES = GENDERS.keys() | word_set(
    "mx dr doctor prof professor rev hon honourable honorable rt rh sen senator rep representative "
    "congressman congresswoman councillor councilor cllr councilman councilwoman councilmember "
    "alderman mayor deputy delegate minister secretary chairman chairwoman commissioner member "
    "governor judge colleague friend"
)
_GENERATIONS = word_set("jr sr ii iii")
ENDINGS = _GENERATIONS | word_set("mp mep msp td qc kc phd")
_OFFICE_AND_HOLDER = re.compile(r"The [^()]+ \(([^()]+ [^()]+)\)")
_PEERAGES = word_set("lord lady baroness")
_PARTICLES = word_set("da das de del della den der di dos du la le ten ter van von")

Words = Sequence[re.Match[str]]

_EVERYDAY_WORDS = word_set(
    "april august bill black blue brown case church close cross day field good gray green grey "
    "hall hill hope house law little long love march mark may north park power price read rich "
    "short small south still strong wall west white will young"
)
_OPENERS = word_set(
    "After And As Because Before But Even For If Like Now Only Since So That Then Though To Today "
    "Unlike What When Where While With Yesterday Yet"
)
_LONGEST_NAME = 5
_NEARBY = 80
_CONSTITUENT_BEFORE = re.compile(r"\bconstituents?( of mine)?,? (such as |like |called )?$", re.I)
_CONSTITUENT_AFTER = re.compile(r",? ((in|from) my constituency|(a|my) constituent)\b", re.I)
_STATE_BEFORE = re.compile(r"\bfrom ([\w ]+) \($")
_SEAT_AFTER = re.compile(r" (?:of |\()((?:\w+ ){0,3}\w+)")


@dataclass(frozen=True, slots=True)
class Name:
    surname: str
    given: tuple[str, ...] = ()
    gender: str = ""
    seat: Seat = frozenset()
    """What tells "Mr. Smith of Texas" or "Smith (TX)" from another Smith."""
    generation: str = ""
    is_peer: bool = False
    id: str = ""

    @classmethod
    @lru_cache(maxsize=20_000)
    def parse(cls, typed: str, seat: str = "", id: str = "") -> "Name":
        """Split a written name into its parts. The `seat` argument overrides one in the name."""
        if holder := _OFFICE_AND_HOLDER.fullmatch(typed):
            typed = holder[1]
        plain, *seats = re.split(r" of ", without_brackets(typed), flags=re.IGNORECASE)
        seat = seat or " ".join(seats or BRACKETED.findall(typed)[:1])
        parts = [part for part in map(folded_words, plain.split(",")) if set(part) - ENDINGS]
        generation = next((word for word in folded_words(plain) if word in _GENERATIONS), "")
        words = [word for part in reversed(parts) for word in part if word not in ENDINGS]
        *before, surname = words or folded_words(plain) or [typed]
        given = tuple(word for word in before if word not in TITLES and word != "the")
        gender = next((GENDERS[word] for word in before if word in GENDERS), "")
        is_peer = not given and not _PEERAGES.isdisjoint(before)
        return cls(surname, given, gender, parse_seat(seat), generation, is_peer, id)

    def fits(self, other: "Name") -> bool:
        """Whether nothing in the two tells them apart."""
        details = [
            (self.gender, other.gender),
            (self.generation, other.generation),
            (self.id, other.id),
        ]
        # "Lord Thorne" is not Una Thorne, though he may be written "Thorne".
        commoner = other if self.is_peer else self
        is_other_rank = self.is_peer != other.is_peer and bool(commoner.given or commoner.gender)
        return (
            self.surname == other.surname
            and not is_other_rank
            and can_be_same_seat(self.seat, other.seat)
            and all(mine == theirs for mine, theirs in details if mine and theirs)
            and all(map(_is_same_given_name, self.forenames, other.forenames))
        )

    @property
    def forenames(self) -> list[str]:
        """The given names, without particles such as the "de la" of "Ana de la Cruz"."""
        return [word for word in self.given if word not in _PARTICLES]

    @property
    def detail(self) -> tuple[bool, int, bool]:
        is_marked = bool(self.seat or self.generation or self.id)
        return is_marked, len("".join(self.given)), bool(self.gender)


def _is_same_given_name(one: str, other: str) -> bool:
    return one == other or (min(len(one), len(other)) == 1 and one[0] == other[0])


class SpeakerNames:
    """A set of speakers, each called by the fullest spelling of their name."""

    def __init__(self, spellings: Mapping[str, Name]) -> None:
        self._by_surname: defaultdict[str, dict[str, list[Name]]] = defaultdict(dict)
        self.speaker_of: dict[str, str] = {}
        self.unclear: list[str] = []
        """Spellings that fit several speakers, and so became speakers of their own."""
        for typed in sorted(spellings, key=lambda typed: spellings[typed].detail, reverse=True):
            name = spellings[typed]
            fitting = self.fitting(name)
            self.speaker_of[typed] = fitting[0] if len(fitting) == 1 else typed
            self.unclear += [typed] * (len(fitting) > 1)
            self._by_surname[name.surname].setdefault(self.speaker_of[typed], []).append(name)

    def called(self, surname: str) -> Mapping[str, list[Name]]:
        """The speakers of this surname, each with the ways in which their name is written."""
        return self._by_surname.get(surname, {})

    def fitting(self, name: Name) -> list[str]:
        namesakes = self.called(name.surname)
        exact = [speaker for speaker, names in namesakes.items() if name in names]
        return exact or [s for s, names in namesakes.items() if all(map(name.fits, names))]


@dataclass(frozen=True, slots=True)
class NameInText:
    speakers: list[str]
    """All whom it fits."""
    start: int
    end: int


def names_in(text: str, speakers: SpeakerNames) -> Iterator[NameInText]:
    words = list(WORD.finditer(text))
    constituents = set()
    for place, word in enumerate(words):
        surname = folded(word[0])
        if not speakers.called(surname) or surname.isdigit():
            continue
        first = _start_of_name(text, words, place, speakers)
        if _name_goes_on(text, words, place) or (
            first == place and not _is_bare_surname(text, words, place)
        ):
            continue
        start, end = words[first].start(), word.end()
        if _is_constituent(text, start, end):
            constituents.add(text[start:end])
        if text[start:end] not in constituents and (fitting := _named(text, start, end, speakers)):
            yield NameInText(fitting, start, end)


def _start_of_name(text: str, words: Words, place: int, speakers: SpeakerNames) -> int:
    """The index of a name's first word, going back over initials, given names and titles."""
    namesakes = speakers.called(folded(words[place][0])).values()
    given = {word for names in namesakes for name in names for word in name.given}
    # "my friend green" may be a colour, but in text without capitals a title is all there is.
    titles = GENDERS if words[place][0].islower() else TITLES
    first = place
    while first and place - first < _LONGEST_NAME and _are_adjacent(text, words, first - 1):
        before = words[first - 1]
        is_title = folded(before[0]) in titles
        is_initial = len(before[0]) == 1 and before[0].isupper() and text[before.end()] == "."
        follows_title = first > 1 and folded(words[first - 2][0]) in TITLES
        is_given = folded(before[0]) in given or (follows_title and before[0].istitle())
        if not (is_title or is_initial or is_given):
            break
        first -= 1
        if is_title:
            break
    return first


def _named(text: str, start: int, end: int, speakers: SpeakerNames) -> list[str]:
    """The speakers whom a name fits. A seat beside the name narrows them down."""
    name = Name.parse(text[start:end])
    seats = {
        speaker: next((it.seat for it in speakers.called(name.surname)[speaker] if it.seat), None)
        for speaker in speakers.fitting(name)
    }
    before = text[max(start - _NEARBY, 0) : start]
    origin, following = _STATE_BEFORE.search(before), _SEAT_AFTER.match(text, end)
    words = following[1].split() if following else []
    after = [parse_seat(" ".join(words[:length])) for length in range(len(words), 0, -1)]
    said = [
        *filter(None, [parse_seat(seat_before(text, start))]),
        *filter(is_state, [parse_seat(origin[1])] if origin else []),
        *(seat for seat in after if seat in seats.values() or is_state(seat)),
    ]
    if not said:
        return list(seats)
    held = [speaker for speaker, seat in seats.items() if seat and can_be_same_seat(seat, said[0])]
    return held or [speaker for speaker, seat in seats.items() if not seat]


def _are_adjacent(text: str, words: Words, place: int) -> bool:
    """Whether a name could run on from this word to the next."""
    word = words[place][0]
    gap = text[words[place].end() : words[place + 1].start()].strip()
    is_abbreviation = len(word) == 1 or (len(word) <= 4 and folded(word) in TITLES)
    return gap == "" or (gap == "." and is_abbreviation)


def _is_capitalised(word: str) -> bool:
    return word[0].isupper() and not word.isupper() and not word.startswith(("I'", "I’"))


def _name_goes_on(text: str, words: Words, place: int) -> bool:
    """Whether the word is only part of a name, as in "Sir Edgar Mallory" or "the Smith Act"."""
    if place + 1 == len(words):
        return False
    following = words[place + 1]
    is_on_same_line = text[words[place].end() : following.start()] == " "
    return is_on_same_line and _is_capitalised(following[0]) and folded(following[0]) not in ENDINGS


def _is_bare_surname(text: str, words: Words, place: int) -> bool:
    """Whether the word is a surname on its own, unlike "smith", "in May" or "Adam Smith"."""
    word = words[place][0]
    if len(word) < 2 or not word[0].isupper() or folded(word) in _EVERYDAY_WORDS:
        return False
    if not place or not _are_adjacent(text, words, place - 1):
        return True
    return not _is_capitalised(words[place - 1][0]) or words[place - 1][0] in _OPENERS


def _is_constituent(text: str, start: int, end: int) -> bool:
    before = text[max(start - _NEARBY, 0) : start]
    return bool(_CONSTITUENT_BEFORE.search(before) or _CONSTITUENT_AFTER.match(text, end))
