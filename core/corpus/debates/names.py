"""Telling which spellings of a name are one speaker."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from core.corpus.debates.seats import Seat, can_be_same_seat, parse_seat
from core.corpus.debates.words import BRACKETED, folded_words, without_brackets, word_set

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
