"""A debate's title, date, motion, mover and division, as imported or as a person corrects them."""

import re
from collections.abc import Collection
from dataclasses import dataclass, fields, replace

from core.corpus.dates import can_be_read_two_ways, iso_date
from core.corpus.debates.matching import PeopleList
from core.corpus.debates.people import as_spelt
from core.records.debates import DebateDetails, Division
from core.records.errors import Refusal
from core.records.people import RosterEntry
from core.records.wording import listed, spelling
from core.study import debate_updates, debates, people, transcripts
from core.study.file import Study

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
    answers = debates.load_answers(study, debate)
    details = debate_updates.load_details(study, debate)
    return DebateDescription(
        replace(details, mover_party=answers.mover_party),
        debate_updates.is_title_guessed(study, debate),
        transcripts.names(study, debate).get(details.mover, details.mover),
        answers.division,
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
        debate_updates.mark_edited(study, debate, changes)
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
        debate_updates.mark_edited(study, debate, [debate_updates.DIVISION])
    return describe_debate(study, debate)


def correct_debate(
    study: Study, debate: str, details: DebateDetails, division: str, is_title_right: bool = False
) -> None:
    """Save the details and the division in one transaction, and confirm the title if asked."""
    with study.transaction():
        if division != edit_debate(study, debate, details).division:
            choose_division(study, debate, division)
        if is_title_right:
            debate_updates.confirm_title(study, debate)
            debate_updates.mark_edited(study, debate, ["title"])


def score_against(study: Study, debate: str, division: Division) -> None:
    """Take a debate's votes from a division, with the motion that an aye supports and its mover."""
    debate_updates.set_votes(study, debate, division.votes, division.name)
    if division.motion:
        changes = {"motion": division.motion, "mover": division.mover}
        _change(study, debate, changes, kept=debate_updates.edited_columns(study, debate))


def import_details(study: Study, debate: str, given: DebateDetails) -> None:
    """Store the details that a file gives, except those that a person has edited."""
    changes = {name: value for name in _DETAILS if (value := getattr(given, name))}
    _change(study, debate, changes, kept=debate_updates.edited_columns(study, debate))


def _change(study: Study, debate: str, changes: dict[str, str], kept: Collection[str] = ()) -> None:
    kept = {*kept, "mover_party"} if "mover" in kept else kept
    changes = {name: value for name, value in changes.items() if name not in kept}
    stored = debate_updates.load_details(study, debate)
    if "mover" in changes:
        changes["mover"] = _speaker_meant(study, debate, changes["mover"])
        if stored.mover not in ("", changes["mover"]) and "mover_party" not in kept:
            changes.setdefault("mover_party", "")  # it was the other mover's
    if changes.get("mover_party"):
        parties = debate_updates.parties_of_corpus(study, debate)
        changes["mover_party"] = as_spelt(changes["mover_party"], parties)
    debate_updates.set_details(study, debate, replace(stored, **changes))
    if "title" in changes:
        debate_updates.confirm_title(study, debate)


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
