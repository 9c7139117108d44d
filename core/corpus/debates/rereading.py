"""A debate that is imported again, when its speakers or references were read otherwise before."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

from core.corpus.debates.officers import why_no_speaker
from core.records.debates import Debate, RecordedDebate

T = TypeVar("T")


def stored_speakers(given: Debate, stored: Debate) -> list[tuple[str, str]] | None:
    """Who makes each speech, as given and as stored. None if the speeches' texts differ.

    An earlier release took some officers and groups for speakers, so theirs may be missing.
    """
    pairs, waiting = [], list(reversed(given.speeches))
    for speech in stored.speeches:
        if waiting and waiting[-1].text == speech.text:
            pairs.append((waiting.pop().speaker, speech.speaker))
        elif not why_no_speaker(speech.speaker):
            return None
    return None if waiting else pairs


def as_stored(given: RecordedDebate, speakers: list[tuple[str, str]]) -> RecordedDebate:
    """The debate with its votes, parties, seats, ids and mover under the stored speakers' keys."""

    def rekeyed(values: Mapping[str, T]) -> dict[str, T]:
        """Of two people who are stored as one, only what holds for both is taken."""
        found: dict[str, set[T]] = {}
        for speaker, stored in speakers:
            if speaker in values:
                found.setdefault(stored, set()).add(values[speaker])
        return {stored: each.pop() for stored, each in found.items() if len(each) == 1}

    debate, answers = given.debate, given.answers
    mover = dict(speakers).get(debate.mover, debate.mover)
    return RecordedDebate(
        replace(debate, seats=rekeyed(debate.seats), ids=rekeyed(debate.ids), mover=mover),
        replace(answers, votes=rekeyed(answers.votes), parties=rekeyed(answers.parties)),
        tuple(replace(it, votes=rekeyed(it.votes)) for it in given.divisions),
    )
