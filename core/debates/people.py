"""People, who speak in many debates: their rosters, and which speakers are one person."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from core.base.wording import spelling
from core.debates.debate import Side
from core.debates.names import Name, SpeakerNames
from core.debates.seats import folded_words
from core.text.copies import first_linked

_ABBREVIATION = 4
_TELLING_ID = 5
"""A shorter id may be a row number, and a bare number of another scheme. Then names must agree."""


@dataclass(frozen=True, slots=True)
class RosterEntry:
    name: str
    seat: str = ""
    party: str = ""
    ids: tuple[str, ...] = ()
    """Each is bare, or starts with its scheme, as `govtrack:400314` does."""

    @property
    def is_of_last_term(self) -> bool:
        """Whether it is from Congress's roster, which has no dates and only the last party."""
        return {"govtrack", "bioguide"} <= {id.partition(":")[0] for id in self.ids}


@dataclass(frozen=True, slots=True)
class Roster:
    name: str
    entries: tuple[RosterEntry, ...]


@dataclass(frozen=True, slots=True)
class Appearance:
    """One speaker in one debate, as the corpus describes them."""

    corpus: str
    debate: str
    speaker: str
    name: str = ""
    seat: str = ""
    party: str = ""
    id: str = ""


@dataclass(frozen=True, slots=True)
class PersonEdit:
    """A correction to a speaker's details, which holds in every debate that they speak in.

    None leaves a detail as it was, and an empty one returns it to what was imported.
    """

    debate: str
    speaker: str
    name: str | None = None
    seat: str | None = None
    party: str | None = None


@dataclass(frozen=True, slots=True)
class Identity:
    """Who an appearance is, once the rosters and the edits are counted."""

    person: int
    """Equal for one person's appearances, and of no meaning otherwise."""
    name: str
    seat: str
    party: str
    is_last_party: bool = False
    """Whether only the party of their last term is known, which may not be that at the time."""


@dataclass(frozen=True, slots=True)
class SpokenIn:
    """A line on a person's card."""

    debate: str
    title: str
    """As shown, so a guess is marked."""
    date: str
    speaker: str
    speeches: int
    party: str
    vote: Side | None
    is_mover: bool


@dataclass(frozen=True, slots=True)
class PersonCard:
    name: str
    party: str
    seat: str
    """These three are as in the debate from which the card was opened."""
    ids: tuple[str, ...]
    debates: tuple[SpokenIn, ...]
    is_last_party: bool = False

    @property
    def party_caveat(self) -> str:
        """What to show after the party's name."""
        return " (in their last term)" if self.is_last_party else ""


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


Entries = Mapping[Appearance, list[RosterEntry]]
"""The entries that describe each appearance, the oldest first."""


def identify(
    appearances: Sequence[Appearance], rosters: Sequence[Roster], edits: Sequence[PersonEdit]
) -> dict[Appearance, Identity]:
    """Who each appearance is.

    A user's edit overrides everything else. Otherwise the name comes from a roster, and the party
    and seat come from the corpus if it has them.
    """
    corpora: defaultdict[str, list[Appearance]] = defaultdict(list)
    for appearance in appearances:
        corpora[appearance.corpus].append(appearance)
    entries: dict[Appearance, list[RosterEntry]] = {appearance: [] for appearance in appearances}
    for roster in rosters:
        people = PeopleList(roster.entries)
        for corpus in corpora.values():
            for appearance, position in _listed(corpus, people, len(roster.entries)).items():
                entries[appearance].append(roster.entries[position])

    persons = _persons(list(corpora.values()), entries)
    edited = _latest_edits(edits, persons)
    seats = {persons[it]: it.seat for it in appearances if it.seat}
    parties = {name: {it.party for it in corpus} - {""} for name, corpus in corpora.items()}
    identities = {}
    for it, person in persons.items():
        listed, edit = entries[it][::-1], edited.get(person, RosterEntry(""))
        own_party = edit.party or it.party
        with_party = next((entry for entry in listed if entry.party), RosterEntry(""))
        seat = _first(entry.seat for entry in listed) or seats.get(person, "")
        identities[it] = Identity(
            person,
            name=edit.name or _first(entry.name for entry in listed) or it.name or it.speaker,
            seat=edit.seat or it.seat or seat,
            party=as_spelt(own_party or with_party.party, parties[it.corpus]),
            is_last_party=not own_party and with_party.is_of_last_term,
        )
    return identities


def with_namesakes_apart(identities: Mapping[Appearance, Identity]) -> dict[Appearance, Identity]:
    """The identities, with the seat added to any name that two people share."""
    bearers = defaultdict(set)
    for identity in identities.values():
        bearers[identity.name].add(identity.person)
    return {
        appearance: replace(it, name=f"{it.name} ({it.seat})")
        if it.seat and len(bearers[it.name]) > 1 and it.seat not in it.name
        else it
        for appearance, it in identities.items()
    }


def as_spelt(party: str, parties: set[str]) -> str:
    """A party as a corpus spells it, so that a roster's "Republican" is ConVote's "R"."""
    if not party or party in parties:
        return party
    equal = [known for known in parties if spelling(known) == spelling(party)]
    alike = equal or [known for known in parties if is_same_party(known, party)]
    return alike[0] if len(alike) == 1 else party


def _first(values: Iterator[str]) -> str:
    return next(filter(None, values), "")


def _listed(corpus: Sequence[Appearance], people: PeopleList, size: int) -> dict[Appearance, int]:
    """The position in a roster of each speaker whom it lists.

    Names count only if most of them fit, since another chamber's roster will hold some namesakes.
    """
    debates = defaultdict(list)
    for appearance in corpus:
        debates[appearance.debate].append(appearance)
    found = {
        speaker: positions[-1]
        for speakers in debates.values()
        for matched in [people.match(speakers)]
        for speaker in speakers
        if (positions := matched.get(speaker.speaker))
    }
    if 2 * len(set(found.values())) >= min(size, len({it.speaker for it in corpus})):
        return found
    return {it: position for it, position in found.items() if people.with_id(it)}


def _persons(corpora: Sequence[Sequence[Appearance]], entries: Entries) -> dict[Appearance, int]:
    """A number for each person. Appearances that share an id, entry or name get the same."""
    appearances = [it for corpus in corpora for it in corpus]
    places = {it: place for place, it in enumerate(appearances)}
    first_with: dict[Hashable, int] = {}
    links: list[tuple[int, int]] = []
    for corpus in corpora:
        written = {repr(name): name for name in dict.fromkeys(map(name_of, corpus))}
        names = SpeakerNames(written)
        for it in corpus:
            marks: list[Hashable] = [*entries[it]]
            if it.id:
                marks.append(it.id if ":" in it.id else (it.id, name_of(it).surname))
            fullest = names.speaker_of[repr(name_of(it))]
            if not marks and fullest not in names.unclear:
                name = written[fullest]
                # A surname says little outside its own corpus and party.
                setting = () if name.given else (it.corpus, it.party, name.gender)
                marks.append((name.surname, name.given, name.generation, name.seat, setting))
            links += [(places[it], first_with.setdefault(mark, places[it])) for mark in marks]
    return dict(zip(appearances, first_linked(len(appearances), links), strict=True))


def _latest_edits(
    edits: Sequence[PersonEdit], persons: Mapping[Appearance, int]
) -> dict[int, RosterEntry]:
    by_key = {(it.debate, it.speaker): person for it, person in persons.items()}
    latest: dict[int, RosterEntry] = {}
    for edit in edits:
        person = by_key[edit.debate, edit.speaker]
        before = latest.get(person, RosterEntry(""))
        latest[person] = RosterEntry(
            before.name if edit.name is None else edit.name,
            before.seat if edit.seat is None else edit.seat,
            before.party if edit.party is None else edit.party,
        )
    return latest
