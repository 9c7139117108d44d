"""Telling which speakers of different debates are one person, and what to call them."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace

from core.corpus.debates.matching import PeopleList, is_same_party, name_of
from core.corpus.debates.names import SpeakerNames
from core.records.people import Appearance, Identity, PersonEdit, Roster, RosterEntry
from core.records.wording import spelling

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
    import networkx as nx

    graph: nx.Graph[Hashable] = nx.Graph()
    for corpus in corpora:
        written = {repr(name): name for name in map(name_of, corpus)}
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
            graph.add_node(it)
            graph.add_edges_from((it, mark) for mark in marks)
    return {
        node: person
        for person, nodes in enumerate(nx.connected_components(graph))
        for node in nodes
        if isinstance(node, Appearance)
    }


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
