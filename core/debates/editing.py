"""Showing and correcting a debate's details, and the people who speak in it."""

import re
from collections.abc import Collection
from dataclasses import dataclass, fields, replace

from core.base.errors import Refusal
from core.base.progress import Progress, silent
from core.base.wording import listed, spelling
from core.debates.debate import DebateDetails, Division
from core.debates.names import Name
from core.debates.people import (
    Appearance,
    Identity,
    PeopleList,
    PersonCard,
    PersonEdit,
    RosterEntry,
    as_spelt,
    identify,
    with_namesakes_apart,
)
from core.debates.seats import BEFORE_A_SEAT, with_seat_mentions
from core.debates.store import debates, graphs, people
from core.study.file import Study
from core.tables.dates import can_be_read_two_ways, iso_date

_DETAILS = tuple(field.name for field in fields(DebateDetails))


@dataclass(frozen=True)
class DebateDescription:
    details: DebateDetails
    is_title_guessed: bool
    mover_name: str
    division: str
    """The name of the one that it is scored against, if any."""
    divisions: tuple[Division, ...]


def describe_debate(study: Study, debate: str) -> DebateDescription:
    debates.check_debate(study, debate)
    ground_truth = debates.load_ground_truth(study, debate)
    details = debates.load_details(study, debate)
    return DebateDescription(
        replace(details, mover_party=ground_truth.mover_party),
        debates.is_title_guessed(study, debate),
        graphs.speaker_names(study, debate).get(details.mover, details.mover),
        ground_truth.division,
        debates.load_divisions(study, debate),
    )


def edit_debate(study: Study, debate: str, details: DebateDetails) -> DebateDescription:
    """Store what differs from `describe_debate`. Later imports leave those details alone."""
    with study.transaction():
        shown = describe_debate(study, debate).details
        typed = {name: " ".join(getattr(details, name).split()) for name in _DETAILS}
        changes = {name: value for name, value in typed.items() if value != getattr(shown, name)}
        if changes.get("date"):
            changes["date"] = _typed_date(changes["date"])
        if changes.get("title") == "":
            raise Refusal("A debate needs a title.")
        _change(study, debate, changes)
        debates.mark_edited(study, debate, changes)
    return describe_debate(study, debate)


def choose_division(study: Study, debate: str, name: str) -> DebateDescription:
    """Score a debate against the division of this name or number. Later imports keep the choice."""
    with study.transaction():
        divisions = describe_debate(study, debate).divisions
        named = [it for it in divisions if spelling(it.name) == spelling(name)]
        found = named or [it for it in divisions if re.findall(r"\d+", it.name)[:1] == [name]]
        if len(found) != 1:
            known = listed((it.name for it in divisions), most=20) or "none"
            raise Refusal(f"Debate “{debate}” has no division called “{name}”. It has {known}.")
        score_against(study, debate, found[0])
        debates.mark_edited(study, debate, [debates.DIVISION])
    return describe_debate(study, debate)


def correct_debate(
    study: Study, debate: str, details: DebateDetails, division: str, is_title_right: bool = False
) -> None:
    """Save the details and the division in one transaction, and confirm the title if asked."""
    with study.transaction():
        if division != edit_debate(study, debate, details).division:
            choose_division(study, debate, division)
        if is_title_right:
            debates.confirm_title(study, debate)
            debates.mark_edited(study, debate, ["title"])


def score_against(study: Study, debate: str, division: Division) -> None:
    """Take a debate's votes from a division, with the motion that an aye supports and its mover."""
    debates.set_votes(study, debate, division.votes, division.name)
    if division.motion:
        changes = {"motion": division.motion, "mover": division.mover}
        _change(study, debate, changes, kept=debates.edited_columns(study, debate))


def import_details(study: Study, debate: str, given: DebateDetails) -> None:
    """Store the details that a file gives, except those that a person has edited."""
    changes = {name: value for name in _DETAILS if (value := getattr(given, name))}
    _change(study, debate, changes, kept=debates.edited_columns(study, debate))


def _change(study: Study, debate: str, changes: dict[str, str], kept: Collection[str] = ()) -> None:
    kept = {*kept, "mover_party"} if "mover" in kept else kept
    changes = {name: value for name, value in changes.items() if name not in kept}
    stored = debates.load_details(study, debate)
    if "mover" in changes:
        changes["mover"] = _speaker_meant(study, debate, changes["mover"])
        if stored.mover not in ("", changes["mover"]) and "mover_party" not in kept:
            changes.setdefault("mover_party", "")  # it was the other mover's
    if changes.get("mover_party"):
        parties = debates.parties_of_corpus(study, debate)
        changes["mover_party"] = as_spelt(changes["mover_party"], parties)
    debates.set_details(study, debate, replace(stored, **changes))
    if "title" in changes:
        debates.confirm_title(study, debate)


def _speaker_meant(study: Study, debate: str, typed: str) -> str:
    """The speaker of this name or id, or else the name as it was typed."""
    speakers = people.shown_appearances(study, debate)
    if not typed or any(typed == it.speaker for it in speakers):
        return typed
    found = PeopleList([RosterEntry(typed, ids=(typed,))]).match(speakers)
    return next(iter(found)) if len(found) == 1 else typed


def _typed_date(typed: str) -> str:
    if can_be_read_two_ways(typed) or not (date := iso_date(typed)):
        raise Refusal(f"“{typed}” is not a clear date. Write it as 2005-07-20 or 20 July 2005.")
    return date


def find_person(study: Study, typed: str) -> tuple[str, str]:
    """The latest debate of the one person whom a name or an id fits, and their key in it."""
    identities = with_namesakes_apart(_identities(study))
    exact = [
        each
        for each, identity in identities.items()
        if spelling(typed) in map(spelling, [each.speaker, each.id, identity.name])
    ]
    name = Name.parse(typed)
    found = exact or [each for each, it in identities.items() if name.fits(Name.parse(it.name))]
    latest = {identities[each].person: each for each in found}
    if not latest or not spelling(typed):
        raise Refusal(f"{study.path} has no speaker called “{typed}”.")
    if len(latest) > 1:
        names = listed(identities[each].name for each in latest.values())
        raise Refusal(f"“{typed}” could be any of {names}. Give a fuller name, or an id.")
    [appearance] = latest.values()
    return appearance.debate, appearance.speaker


def person_card(study: Study, debate: str, speaker: str) -> PersonCard:
    identities = _identities(study)
    shown = _identity_of(identities, debate, speaker)
    theirs = [each for each, identity in identities.items() if identity.person == shown.person]
    return people.load_card(study, theirs, shown)


def edit_person(study: Study, edit: PersonEdit, *, progress: Progress = silent) -> PersonCard:
    """Change a person's name, seat or party in all their debates. Later imports leave it so."""
    with study.transaction():
        card = person_card(study, edit.debate, edit.speaker)
        typed = (edit.name, card.name), (edit.seat, card.seat), (edit.party, card.party)
        changes = [_changed(new, old) for new, old in typed]
        if any(change is not None for change in changes):
            people.add_person_edit(study, PersonEdit(edit.debate, edit.speaker, *changes))
            refresh_people(study)
    return person_card(study, edit.debate, edit.speaker)


def refresh_people(study: Study) -> dict[Appearance, Identity]:
    """Derive each speaker's name, party and seat, and the mentions by seat, from what is stored.

    Call it after any change to the speakers, the rosters or the edits.
    """
    identities = with_namesakes_apart(_identities(study))
    people.set_identities(study, identities)
    for debate in debates.debate_keys(study):
        _link_seats(study, debate)
    return identities


def _changed(new: str | None, old: str) -> str | None:
    tidy = None if new is None else " ".join(new.split())
    return None if tidy == old else tidy


def _identities(study: Study) -> dict[Appearance, Identity]:
    appearances = people.own_appearances(study)
    return identify(appearances, people.load_rosters(study), people.person_edits(study))


def _identity_of(identities: dict[Appearance, Identity], debate: str, speaker: str) -> Identity:
    for appearance, identity in identities.items():
        if (appearance.debate, appearance.speaker) == (debate, speaker):
            return identity
    raise Refusal(f"There is no speaker called “{speaker}” in a debate called “{debate}”.")


def _link_seats(study: Study, debate: str) -> None:
    seats = {it.speaker: it.seat for it in people.shown_appearances(study, debate) if it.seat}
    stored = debates.load_mentions(study, debate)
    if not seats and not any(it.is_by_seat for mentions in stored.values() for it in mentions):
        return
    for document_id, speaker, text in people.speeches_with(study, debate, BEFORE_A_SEAT):
        before = stored.get(document_id, ())
        if (after := with_seat_mentions(text, speaker, before, seats)) != list(before):
            people.set_mentions(study, document_id, after)
