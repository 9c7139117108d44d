"""Finding a speaker in a list of people, such as a roster or a division, by id or by name."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from core.corpus.debates.names import Name
from core.corpus.debates.words import folded_words
from core.records.people import Appearance, RosterEntry
from core.records.wording import spelling

_ABBREVIATION = 4
_TELLING_ID = 5
"""A shorter id may be a row number, and a bare number of another scheme. Then names must agree."""


def name_of(speaker: Appearance) -> Name:
    return Name.parse(speaker.name or speaker.speaker, speaker.seat)


def is_same_party(one: str, other: str) -> bool:
    """Whether they are equal, or one abbreviates the other as "Lab" and "LD" do."""
    short, long = sorted([one, other], key=len)
    words = folded_words(long)
    is_in_full = not long.isupper() or len(long) > _ABBREVIATION  # "S" and "SD" are two parties
    is_start = spelling(long).startswith(spelling(short))
    is_shortened = is_start and (len(short) <= _ABBREVIATION or len(words) == 1)
    is_initials = spelling(short) == "".join(word[:1] for word in words)
    return spelling(short) == spelling(long) or (is_in_full and (is_shortened or is_initials))


class PeopleList:
    """A list of people to search. Searches return the positions of the entries that fit."""

    def __init__(self, entries: Sequence[RosterEntry]) -> None:
        self._entries = entries
        self._by_id: defaultdict[str, list[tuple[str, int]]] = defaultdict(list)
        for position, entry in enumerate(entries):
            for id in entry.ids:
                scheme, value = _split(id)
                self._by_id[value].append((scheme, position))

    def with_id(self, speaker: Appearance) -> list[int]:
        """The entries with the speaker's id, which may be all that a corpus knows of them."""
        scheme, value = _split(speaker.id or speaker.speaker)
        known = self._by_id.get(value, [])
        same = [position for theirs, position in known if theirs == scheme]
        found = same or [position for theirs, position in known if not (theirs and scheme)]
        is_named = speaker.id and _split(speaker.speaker)[1] != value
        is_long = len(value) >= _TELLING_ID
        is_sure = (scheme or is_long) if same else (is_long and not value.isdigit())
        if is_named and not is_sure:
            surname = name_of(speaker).surname
            found = [at for at in found if self._surname(at) in (surname, value, "")]
        return list(dict.fromkeys(found))

    def with_name(self, speaker: Appearance) -> list[int]:
        """The entries that fit the speaker's name. The same spelling is preferred, then party."""
        name = name_of(speaker)
        namesakes = self._by_surname.get(name.surname, {})
        scheme = _split(speaker.id)[0]
        found = [
            position
            for position, theirs in namesakes.items()
            if name.fits(theirs) and not (scheme and self._has_scheme(position, scheme))
        ]
        if name.given or name.seat:
            plain = replace(name, gender="")
            found = [at for at in found if replace(namesakes[at], gender="") == plain] or found
        parties = {at: self._entries[at].party for at in found}
        of_party = [at for at in found if parties[at] and is_same_party(parties[at], speaker.party)]
        return of_party if speaker.party and of_party else found

    def are_one_person(self, positions: Sequence[int]) -> bool:
        """Whether these entries describe one person, as rows for several terms do."""
        entries = [self._entries[position] for position in positions]
        return len({entry.ids or (entry.name, entry.seat) for entry in entries}) == 1

    def match(self, speakers: Sequence[Appearance]) -> dict[str, list[int]]:
        """The entries of each speaker of a debate. One that fits two speakers goes to neither."""
        by_id = {it.speaker: found for it in speakers if (found := self.with_id(it))}
        by_name = {it.speaker: self.with_name(it) for it in speakers if it.speaker not in by_id}
        claims = defaultdict(list)
        for speaker, found in (by_id | by_name).items():
            if self.are_one_person(found):
                claims[found[0]].append((speaker, found))
        return {
            speaker: found
            for rivals in claims.values()
            for speaker, found in rivals
            if speaker in by_id or len(rivals) == 1
        }

    @cached_property
    def _by_surname(self) -> dict[str, dict[int, Name]]:
        names: defaultdict[str, dict[int, Name]] = defaultdict(dict)
        for position, entry in enumerate(self._entries):
            name = Name.parse(entry.name, entry.seat)
            names[name.surname][position] = name
        return names

    def _surname(self, position: int) -> str:
        return Name.parse(self._entries[position].name).surname

    def _has_scheme(self, position: int, scheme: str) -> bool:
        """Whether the entry has an id of this scheme."""
        return any(_split(id)[0] == scheme for id in self._entries[position].ids)


def _split(id: str) -> tuple[str, str]:
    scheme, _, value = id.casefold().rpartition(":")
    return scheme, value
