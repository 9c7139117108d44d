"""Telling which spellings of a name are one speaker, and where a speech names another."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

_GENDERS = dict.fromkeys(["mr", "mister", "sir", "lord"], "m") | dict.fromkeys(
    ["ms", "mrs", "miss", "madam", "madame", "dame", "lady", "baroness"], "f"
)


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_TITLES = _GENDERS.keys() | _set(
    "mx dr doctor prof professor rev hon honourable honorable rt sen senator rep representative "
    "congressman congresswoman councillor councilor cllr councilman councilwoman councilmember "
    "alderman mayor deputy delegate minister secretary chairman chairwoman commissioner member "
    "governor judge colleague friend"
)
_ENDINGS = _set("mp mep msp td qc kc phd")
_GENERATIONS = _set("jr sr ii iii")
_PARTICLES = _set("da das de del della den der di dos du la le ten ter van von")
_EVERYDAY_WORDS = _set(
    "april august bill black blue brown case church close cross day field good gray green grey "
    "hall hill hope house law little long love march mark may north park power price read rich "
    "short small south still strong wall west white will young"
)
_OPENERS = _set(
    "After And As Because Before But Even For If Like Now Only Since So That Then Though To Today "
    "Unlike What When Where While With Yesterday Yet"
)

_CHAIR = re.compile(
    r"((the|mr|madame?|acting|deputy|vice) )*"
    r"(speaker|chair(man|woman|person)?|president|presiding officer|clerk|moderator)"
    r"( pro tem(pore)?)?"
)
_WORD = re.compile(r"\w[\w\u0300-\u036f]*(?:[-'’](?!s\b)\w[\w\u0300-\u036f]*)*")
_BRACKETED = re.compile(r"[(\[]([^()\[\]]*)[)\]]")


@lru_cache(maxsize=100_000)
def _folded(word: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", word).casefold()))


def _words(text: str) -> list[str]:
    return [_folded(word) for word in _WORD.findall(text)]


def is_chair(typed: str) -> bool:
    return _CHAIR.fullmatch(" ".join(_words(_BRACKETED.sub(" ", typed)))) is not None


@dataclass(frozen=True, slots=True)
class Name:
    surname: str
    given: tuple[str, ...] = ()
    gender: str = ""
    seat: str = ""
    """What tells "Mr. Smith of Texas", "Smith (TX)" or "Smith Jr." from another Smith."""

    @classmethod
    def parse(cls, typed: str) -> "Name":
        plain, *seats = re.split(r" of ", _BRACKETED.sub(" ", typed), flags=re.IGNORECASE)
        seat = " ".join(_words(" ".join(seats or _BRACKETED.findall(typed))))
        words = [word for part in reversed(plain.split(",")) for word in _words(part)]
        gender = next((_GENDERS[word] for word in words[:-1] if word in _GENDERS), "")
        seat = seat or next((word for word in words if word in _GENERATIONS), "")
        words = [word for word in words if word not in _ENDINGS | _GENERATIONS] or words or [typed]
        given = (word for word in words[:-1] if word not in _TITLES and word != "the")
        return cls(words[-1], tuple(given), gender, seat)

    def fits(self, other: "Name") -> bool:
        """Whether nothing in the two tells them apart."""
        details = [(self.gender, other.gender), (self.seat, other.seat)]
        return (
            self.surname == other.surname
            and all(mine == theirs for mine, theirs in details if mine and theirs)
            and all(map(_is_same_given_name, self.forenames, other.forenames))
        )

    @property
    def forenames(self) -> list[str]:
        """Without the "de la" of "Ana de la Cruz", which is said when the given name is not."""
        return [word for word in self.given if word not in _PARTICLES]

    @property
    def detail(self) -> tuple[bool, int, bool]:
        return bool(self.seat), len("".join(self.given)), bool(self.gender)


def _is_same_given_name(one: str, other: str) -> bool:
    return one == other or (min(len(one), len(other)) == 1 and one[0] == other[0])


@dataclass(frozen=True, slots=True)
class NameInText:
    speakers: list[str]
    """All whom it fits."""
    start: int
    end: int


class Roster:
    """One debate's speakers, each called by the fullest spelling of their name."""

    def __init__(self, spellings: Iterable[str]) -> None:
        self._by_surname: defaultdict[str, dict[str, list[Name]]] = defaultdict(dict)
        self.speaker_of: dict[str, str] = {}
        self.unclear: list[str] = []
        """Spellings that fit several speakers, and so became speakers of their own."""
        names = {typed: Name.parse(typed) for typed in spellings}
        for typed in sorted(names, key=lambda typed: names[typed].detail, reverse=True):
            name, namesakes = names[typed], self._by_surname[names[typed].surname]
            fitting = self.fitting(name)
            self.speaker_of[typed] = fitting[0] if len(fitting) == 1 else typed
            self.unclear += [typed] * (len(fitting) > 1)
            namesakes.setdefault(self.speaker_of[typed], []).append(name)

    def fitting(self, name: Name) -> list[str]:
        namesakes = self._by_surname.get(name.surname, {})
        exact = [speaker for speaker, names in namesakes.items() if name in names]
        return exact or [s for s, names in namesakes.items() if all(map(name.fits, names))]

    def names_in(self, text: str) -> Iterator[NameInText]:
        words = list(_WORD.finditer(text))
        for place, word in enumerate(words):
            surname = _folded(word[0])
            if surname in self._by_surname and not surname.isdigit():
                first = self._start_of_name(text, words, place)
                if first < place or _is_bare_surname(text, words, place):
                    start = words[first].start()
                    if speakers := self._named(text, start, word.end()):
                        yield NameInText(speakers, start, word.end())

    def _start_of_name(self, text: str, words: Sequence[re.Match[str]], place: int) -> int:
        """Go back over given names and titles."""
        namesakes = self._by_surname[_folded(words[place][0])].values()
        given = {word for names in namesakes for name in names for word in name.given}
        # "my friend green" may be a colour, but in text without capitals a title is all there is.
        is_lower_case = words[place][0].islower()
        first = place
        while first and place - first < 4 and _are_adjacent(text, words[first - 1], words[first]):
            before = words[first - 1][0]
            word = _folded(before)
            is_title = word in (_GENDERS if is_lower_case else _TITLES)
            follows_title = first > 1 and _folded(words[first - 2][0]) in _TITLES
            if not (is_title or word in given or (follows_title and before.istitle())):
                break
            first -= 1
            if is_title:
                break
        return first

    def _named(self, text: str, start: int, end: int) -> list[str]:
        fitting = self.fitting(Name.parse(text[start:end]))
        after = " ".join(_words(text[end : end + 60])).removeprefix("of ")
        seated = [s for s in fitting if (seat := Name.parse(s).seat) and after.startswith(seat)]
        return seated or fitting


def _are_adjacent(text: str, one: re.Match[str], other: re.Match[str]) -> bool:
    gap = text[one.end() : other.start()].strip()
    is_abbreviation = len(one[0]) == 1 or (len(one[0]) <= 4 and _folded(one[0]) in _TITLES)
    return gap == "" or (gap == "." and is_abbreviation)


def _is_bare_surname(text: str, words: Sequence[re.Match[str]], place: int) -> bool:
    """Not "smith", "in May", "Adam Smith" or "the Smith Act"."""
    word = words[place]
    if len(word[0]) < 2 or not word[0][0].isupper() or _folded(word[0]) in _EVERYDAY_WORDS:
        return False

    def joins(one: int, other: int, neighbour: int) -> bool:
        is_inside = one >= 0 and other < len(words)
        return (
            is_inside
            and words[neighbour][0].istitle()
            and words[neighbour][0] != "I"
            and _are_adjacent(text, words[one], words[other])
        )

    follows_name = joins(place - 1, place, place - 1) and words[place - 1][0] not in _OPENERS
    return not follows_name and not joins(place, place + 1, place + 1)
