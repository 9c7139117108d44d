"""The people who speak in a study's debates: their cards, and corrections to them."""

from core.corpus.debates.names import Name
from core.corpus.debates.people import identify, with_namesakes_apart
from core.corpus.debates.seats import BEFORE_A_SEAT, with_seat_mentions
from core.records.errors import Refusal
from core.records.people import Appearance, Identity, PersonCard, PersonEdit
from core.records.progress import Progress, silent
from core.records.wording import listed, spelling
from core.study import debates, people
from core.study.file import Study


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
