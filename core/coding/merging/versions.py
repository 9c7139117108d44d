"""The versions in which an evaluator's answers come back, and which of them counts.

An answer replaces another only if it is known to follow it: a packet holds the earlier answer
among its changes, a tool timed both by one clock, or a sheet is merged later and is no less
complete. Anything else is a conflict, which the researcher settles.
"""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, StrEnum, auto
from functools import cached_property
from typing import NamedTuple

from core.coding.judgments import Answer, ItemAnswers

Slot = tuple[int, int]
"""What an answer is to: a sentence's id and a question's."""

KEEP_THE_STUDYS = -1
"""In place of a version's index: the researcher chose what the study had."""

_BLANK = Answer()


class Timing(StrEnum):
    """What a file says about when its answers were given."""

    NONE = "none"
    """A sheet."""
    SEQUENCE = "sequence"
    """A packet, which has every change in order. Its times only tell the changes apart."""
    CLOCK = "clock"
    """Another tool's export. Answers that began together were timed by the same clock."""


@dataclass(frozen=True, slots=True)
class TimedAnswer:
    """One change to an answer."""

    answer: Answer
    made_at: str


@dataclass(frozen=True)
class Version:
    """One evaluator's answers in one file."""

    evaluator_id: int
    source: str
    timing: Timing
    answers: Mapping[Slot, Answer]
    steps: Mapping[Slot, Sequence[TimedAnswer]] = field(default_factory=dict)
    """How each answer came about, ending with the answer itself. A sheet has none."""
    account: str = ""
    """What another tool calls the evaluator."""
    blanks: frozenset[Slot] = frozenset()
    """What a sheet asks, and has no answer to."""
    has_notes: bool = False
    """Whether the file has a place for notes, so that a missing one may have been deleted."""
    cells: Mapping[int, Mapping[str, str]] = field(default_factory=dict)
    """By sentence, what the file's other columns hold. They are stored, and never weighed."""

    @cached_property
    def digest(self) -> bytes:
        """A hash of what it says, the same for a sheet that was re-sorted or saved differently.

        It is looked up for every slot, so comparing the answers themselves would be slow.
        """
        content = sorted((slot, it.verdict, it.note) for slot, it in self.answers.items())
        return hashlib.sha256(repr(content).encode()).digest()


@dataclass(frozen=True)
class Work:
    """All that one merge brought from one evaluator, and what the researcher chose."""

    evaluator_id: int
    versions: Sequence[Version]
    choices: Mapping[Slot, int] = field(default_factory=dict)
    """For each slot, the index of the version that counts."""
    replaces: bool = False
    """Whether these versions count wherever they conflict with the study."""

    @cached_property
    def slots(self) -> list[Slot]:
        return list(dict.fromkeys(slot for version in self.versions for slot in version.answers))


class Effect(Enum):
    NEW = auto()
    CHANGED = auto()
    UNCHANGED = auto()
    OLDER = auto()
    """The study has met this answer before, or has been told to keep its own."""
    AFTER_FEEDBACK = auto()
    """The label was changed after feedback showed the agreed one. The earlier one counts."""
    TAKEN_BACK = auto()
    """The file is blank where it once had a label. The study keeps its label."""
    CONFLICT = auto()


class Decision(NamedTuple):
    slot: Slot
    effect: Effect
    versions: Sequence[int]
    """The index of the version that was weighed, or in a conflict those of the rivals."""
    held: Answer
    stored: Answer | None = None
    """The judgment to add, if any. A new note makes one even where the label is unchanged."""


class Known:
    """What a study knows of one evaluator's answers."""

    def __init__(self, versions: Iterable[Version] = ()) -> None:
        self.answers: dict[Slot, Answer] = {}
        self.final: Mapping[int, ItemAnswers] = {}
        """By sentence, the answers that they had given when their feedback showed it."""
        self._sheets: set[bytes] = set()
        self._steps: set[tuple[Slot, str, str]] = set()
        self._last_times: dict[tuple[Slot, str], str] = {}
        self._accounts: dict[Slot, str] = {}
        self._notes: set[tuple[Slot, str]] = set()
        for version in versions:
            self._meet(version)

    def hold(self, slot: Slot, answer: Answer, made_at: str) -> None:
        self.answers[slot] = answer
        self._steps.add((slot, made_at, answer.verdict))

    def _meet(self, version: Version) -> None:
        if version.timing is Timing.NONE:
            self._sheets.add(version.digest)
        if version.has_notes:
            self._notes.update((slot, it.note) for slot, it in version.answers.items() if it.note)
        if version.account:
            self._accounts |= dict.fromkeys(version.answers, version.account)
        for slot, steps in version.steps.items():
            self._steps.update((slot, step.made_at, step.answer.verdict) for step in steps)
            if version.timing is Timing.CLOCK:
                began = slot, steps[0].made_at
                self._last_times[began] = max(steps[-1].made_at, self._last_times.get(began, ""))

    def has_met(self, version: Version, slot: Slot) -> bool:
        """Whether it has met this very answer, or one that followed it."""
        if version.timing is Timing.NONE:
            return slot in self.answers and version.digest in self._sheets
        first, last = version.steps[slot][0], version.steps[slot][-1]
        return self._has(slot, last) or last.made_at < self._last_times.get(
            (slot, first.made_at), ""
        )

    def is_past(self, version: Version, slot: Slot) -> bool:
        """Whether it has met the label, although the answer may have gained a note since."""
        if self.has_met(version, slot):
            return True
        fork = self._fork(version, slot)
        return fork is not None and fork.verdict == version.answers[slot].verdict

    def is_followed_by(self, version: Version, slot: Slot) -> bool:
        if version.timing is Timing.NONE:  # but one account's labels don't correct another's
            is_theirs = version.account in ("", self._accounts.get(slot, version.account))
            return is_theirs and not self._may_be_ahead_of(version)
        if version.timing is Timing.CLOCK:
            return (slot, version.steps[slot][0].made_at) in self._last_times
        fork = self._fork(version, slot)
        return fork is not None and fork.verdict == self.answers[slot].verdict

    def is_final(self, slot: Slot) -> bool:
        """Whether feedback has left no choice of its answer. A question added since is open."""
        final = self.final.get(slot[0])
        return final is not None and all(each.id != slot[1] for each in final.unanswered)

    def admits(self, slot: Slot, answer: Answer) -> bool:
        return slot[0] not in self.final or self.final[slot[0]].admits(slot[1], answer)

    def is_note_deleted(self, version: Version, slot: Slot) -> bool:
        """Whether a version that it has not met lacks a note which an earlier one brought."""
        note = self.answers.get(slot, _BLANK).note
        if not note or version.answers[slot].note or self.has_met(version, slot):
            return False
        if version.timing is Timing.SEQUENCE:
            return any(step.answer.note == note for step in version.steps[slot])
        was_brought = version.has_notes and (slot, note) in self._notes
        return was_brought and self.is_followed_by(version, slot)

    def _may_be_ahead_of(self, sheet: Version) -> bool:
        """Whether it has all that a sheet answers and more, as it would if that is an old copy."""

        def has(slot: Slot) -> bool:
            return self.answers.get(slot, _BLANK).is_given

        given = (slot for slot, answer in sheet.answers.items() if answer.is_given)
        return any(map(has, sheet.blanks)) and all(map(has, given))

    def _fork(self, version: Version, slot: Slot) -> Answer | None:
        """The last of a packet's changes that it has met."""
        steps = version.steps[slot] if version.timing is Timing.SEQUENCE else ()
        return next((step.answer for step in reversed(steps) if self._has(slot, step)), None)

    def _has(self, slot: Slot, step: TimedAnswer) -> bool:
        return (slot, step.made_at, step.answer.verdict) in self._steps


def weigh(work: Work, known: Known) -> Iterator[Decision]:
    """Decide on each of `work.slots`, in their order."""
    versions = work.versions
    if len(versions) == 1:
        held, new, alone = known.answers, Effect.NEW, (0,)
        is_sheet = versions[0].timing is Timing.NONE
        return (
            Decision(slot, new, alone, _BLANK, given)  # nearly every row of a large table
            if is_sheet and given.label and slot not in held and slot[0] not in known.final
            else _against_study(work, alone, slot, known)
            for slot, given in versions[0].answers.items()
        )
    each_knows = [Known([version]) for version in versions]
    return (_among_versions(work, slot, known, each_knows) for slot in work.slots)


def _among_versions(work: Work, slot: Slot, known: Known, each_knows: Sequence[Known]) -> Decision:
    versions = work.versions
    present = [index for index, version in enumerate(versions) if slot in version.answers]

    def is_behind(one: int, other: int) -> bool:
        def is_past(index: int, to: int) -> bool:
            return each_knows[to].is_past(versions[index], slot)

        return is_past(one, other) and not is_past(other, one)

    rivals = [one for one in present if not any(is_behind(one, o) for o in present)] or present
    rivals = [index for index in rivals if versions[index].answers[slot].is_given] or rivals
    fresh = [index for index in rivals if not known.has_met(versions[index], slot)]
    if not work.replaces and fresh:
        # A sheet that was merged before may still be the better one: the other may be its draft.
        rivals = [i for i in rivals if i in fresh or versions[i].timing is Timing.NONE]

    held = known.answers.get(slot, _BLANK)
    verdicts = [versions[index].answers[slot].verdict for index in rivals]
    if known.is_final(slot):
        blind = [i for i in present if known.admits(slot, versions[i].answers[slot])]
        decision = _against_study(work, [(blind or rivals)[-1]], slot, known)
    elif len(set(verdicts)) == 1:
        decision = _against_study(work, [(fresh or rivals)[-1]], slot, known)
    elif not fresh and not work.replaces and held.verdict in verdicts:
        decision = _against_study(work, [rivals[verdicts.index(held.verdict)]], slot, known)
    elif (choice := work.choices.get(slot)) is None:
        return Decision(slot, Effect.CONFLICT, rivals, held)
    else:
        decision = _against_study(work, [rivals[0] if choice < 0 else choice], slot, known)

    answer = decision.stored or held
    for index in sorted(set(present) - set(decision.versions)):
        other = versions[index].answers[slot]
        if (index in rivals or not other.is_given) and not known.has_met(versions[index], slot):
            answer = _with_note(answer, other.note)
    return decision._replace(stored=None if answer == held else answer)


def _against_study(work: Work, alone: Sequence[int], slot: Slot, known: Known) -> Decision:
    """`alone` holds the index of the one version that is left."""
    version = work.versions[alone[0]]
    given, held = version.answers[slot], known.answers.get(slot, _BLANK)
    effect = _effect(work, alone[0], slot, known)
    is_news = effect is not Effect.CONFLICT and not known.has_met(version, slot)
    is_same = held.is_given and given.verdict == held.verdict
    kept = replace(held, note="") if is_news and known.is_note_deleted(version, slot) else held
    if effect in (Effect.NEW, Effect.CHANGED) or (
        is_same and is_news and known.is_followed_by(version, slot)
    ):
        seconds = held.seconds if given.seconds is None else given.seconds
        answer = Answer(given.label, given.is_flagged, given.note or kept.note, seconds)
    else:
        answer = _with_note(kept, given.note) if is_news else held
    return Decision(slot, effect, alone, held, None if answer == held else answer)


def _effect(work: Work, index: int, slot: Slot, known: Known) -> Effect:
    version, choice = work.versions[index], work.choices.get(slot)
    given, held = version.answers[slot], known.answers.get(slot, _BLANK)
    counts = Effect.CHANGED if held.is_given else Effect.NEW
    if given.verdict == held.verdict:
        return Effect.UNCHANGED
    if not given.is_given:
        was_given = any(step.answer.is_given for step in version.steps.get(slot, ()))
        return Effect.TAKEN_BACK if was_given else Effect.UNCHANGED
    if not known.admits(slot, given):
        return Effect.OLDER if known.is_past(version, slot) else Effect.AFTER_FEEDBACK
    if known.is_final(slot) or choice == index or (work.replaces and choice is None):
        return counts
    if known.is_past(version, slot):
        return Effect.OLDER
    if not held.is_given:
        return counts
    if choice == KEEP_THE_STUDYS:
        return Effect.OLDER
    return counts if known.is_followed_by(version, slot) else Effect.CONFLICT


def _with_note(answer: Answer, note: str) -> Answer:
    """Notes from different copies are all kept."""
    if note in answer.note:
        return answer
    return replace(answer, note=note if answer.note in note else f"{answer.note} {note}")
