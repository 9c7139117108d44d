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

from core.coding.judgments import Answer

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
    answers: Mapping[int, Answer]
    """By sentence."""
    steps: Mapping[int, Sequence[TimedAnswer]] = field(default_factory=dict)
    """How each answer came about, ending with the answer itself. A sheet has none."""
    account: str = ""
    """What another tool calls the evaluator."""
    blanks: frozenset[int] = frozenset()
    """The sentences that a sheet lists without an answer."""

    @cached_property
    def digest(self) -> bytes:
        """A hash of what it says, the same for a sheet that was re-sorted or saved differently.

        It is looked up for every sentence, so comparing the answers themselves would be slow.
        """
        content = sorted((id, it.verdict, it.note) for id, it in self.answers.items())
        return hashlib.sha256(repr(content).encode()).digest()


@dataclass(frozen=True)
class Work:
    """All that one merge brought from one evaluator, and what the researcher chose."""

    evaluator_id: int
    versions: Sequence[Version]
    choices: Mapping[int, int] = field(default_factory=dict)
    """By sentence, the index of the version that counts."""
    replaces: bool = False
    """Whether these versions count wherever they conflict with the study."""

    @cached_property
    def sentences(self) -> list[int]:
        return list(dict.fromkeys(id for version in self.versions for id in version.answers))


class Effect(Enum):
    NEW = auto()
    CHANGED = auto()
    UNCHANGED = auto()
    OLDER = auto()
    """The study has met this answer before, or has been told to keep its own."""
    AFTER_FEEDBACK = auto()
    """The label was changed after feedback showed the agreed one. The study keeps its own."""
    TAKEN_BACK = auto()
    """The file is blank where it once had a label. The study keeps its label."""
    CONFLICT = auto()


class Decision(NamedTuple):
    sentence_id: int
    effect: Effect
    versions: Sequence[int]
    """The index of the version that was weighed, or in a conflict those of the rivals."""
    held: Answer
    stored: Answer | None = None
    """The judgment to add, if any. A new note makes one even where the label is unchanged."""


class Known:
    """What a study knows of one evaluator's answers."""

    def __init__(self, versions: Iterable[Version] = ()) -> None:
        self.answers: dict[int, Answer] = {}
        self.final: set[int] = set()
        """The sentences whose agreed label their feedback has shown."""
        self._sheets: set[bytes] = set()
        self._steps: set[tuple[int, str, str]] = set()
        self._last_times: dict[tuple[int, str], str] = {}
        self._accounts: dict[int, str] = {}
        for version in versions:
            self._meet(version)

    def hold(self, sentence_id: int, answer: Answer, made_at: str) -> None:
        self.answers[sentence_id] = answer
        self._steps.add((sentence_id, made_at, answer.verdict))

    def _meet(self, version: Version) -> None:
        if version.timing is Timing.NONE:
            self._sheets.add(version.digest)
        if version.account:
            self._accounts |= dict.fromkeys(version.answers, version.account)
        for id, steps in version.steps.items():
            self._steps.update((id, step.made_at, step.answer.verdict) for step in steps)
            if version.timing is Timing.CLOCK:
                began = id, steps[0].made_at
                self._last_times[began] = max(steps[-1].made_at, self._last_times.get(began, ""))

    def has_met(self, version: Version, id: int) -> bool:
        """Whether it has met this very answer, or one that followed it."""
        if version.timing is Timing.NONE:
            return id in self.answers and version.digest in self._sheets
        first, last = version.steps[id][0], version.steps[id][-1]
        return self._has(id, last) or last.made_at < self._last_times.get((id, first.made_at), "")

    def is_past(self, version: Version, id: int) -> bool:
        """Whether it has met the label, although the answer may have gained a note since."""
        if self.has_met(version, id):
            return True
        fork = self._fork(version, id)
        return fork is not None and fork.verdict == version.answers[id].verdict

    def is_followed_by(self, version: Version, id: int) -> bool:
        if version.timing is Timing.NONE:  # but one account's labels don't correct another's
            is_theirs = version.account in ("", self._accounts.get(id, version.account))
            return is_theirs and not self._may_be_ahead_of(version)
        if version.timing is Timing.CLOCK:
            return (id, version.steps[id][0].made_at) in self._last_times
        fork = self._fork(version, id)
        return fork is not None and fork.verdict == self.answers[id].verdict

    def _may_be_ahead_of(self, sheet: Version) -> bool:
        """Whether it has all that a sheet answers and more, as it would if that is an old copy."""

        def has(id: int) -> bool:
            return self.answers.get(id, _BLANK).is_given

        given = (id for id, answer in sheet.answers.items() if answer.is_given)
        return any(map(has, sheet.blanks)) and all(map(has, given))

    def _fork(self, version: Version, id: int) -> Answer | None:
        """The last of a packet's changes that it has met."""
        steps = version.steps[id] if version.timing is Timing.SEQUENCE else ()
        return next((step.answer for step in reversed(steps) if self._has(id, step)), None)

    def _has(self, id: int, step: TimedAnswer) -> bool:
        return (id, step.made_at, step.answer.verdict) in self._steps


def weigh(work: Work, known: Known) -> Iterator[Decision]:
    """Decide on each of `work.sentences`, in their order."""
    versions = work.versions
    if len(versions) == 1:
        return (_against_study(work, (0,), id, known) for id in work.sentences)
    each_knows = [Known([version]) for version in versions]
    return (_among_versions(work, id, known, each_knows) for id in work.sentences)


def _among_versions(work: Work, id: int, known: Known, each_knows: Sequence[Known]) -> Decision:
    versions = work.versions
    present = [index for index, version in enumerate(versions) if id in version.answers]

    def is_behind(one: int, other: int) -> bool:
        def is_past(index: int, to: int) -> bool:
            return each_knows[to].is_past(versions[index], id)

        return is_past(one, other) and not is_past(other, one)

    rivals = [one for one in present if not any(is_behind(one, o) for o in present)] or present
    rivals = [index for index in rivals if versions[index].answers[id].is_given] or rivals
    fresh = [index for index in rivals if not known.has_met(versions[index], id)]
    if not work.replaces and fresh:
        # A sheet that was merged before may still be the better one: the other may be its draft.
        rivals = [i for i in rivals if i in fresh or versions[i].timing is Timing.NONE]

    held = known.answers.get(id, _BLANK)
    verdicts = [versions[index].answers[id].verdict for index in rivals]
    if len(set(verdicts)) == 1:
        decision = _against_study(work, [(fresh or rivals)[-1]], id, known)
    elif not fresh and not work.replaces and held.verdict in verdicts:
        decision = _against_study(work, [rivals[verdicts.index(held.verdict)]], id, known)
    elif (choice := work.choices.get(id)) is None:
        return Decision(id, Effect.CONFLICT, rivals, held)
    else:
        decision = _against_study(work, [rivals[0] if choice < 0 else choice], id, known)

    answer = decision.stored or held
    for index in sorted(set(present) - set(decision.versions)):
        other = versions[index].answers[id]
        if (index in rivals or not other.is_given) and not known.has_met(versions[index], id):
            answer = _with_note(answer, other.note)
    return decision._replace(stored=None if answer == held else answer)


def _against_study(work: Work, alone: Sequence[int], id: int, known: Known) -> Decision:
    """`alone` holds the index of the one version that is left."""
    version = work.versions[alone[0]]
    given, held = version.answers[id], known.answers.get(id, _BLANK)
    if held is _BLANK and version.timing is Timing.NONE and given.is_given:
        return Decision(id, Effect.NEW, alone, held, given)  # nearly every row of a large table

    effect = _effect(work, alone[0], id, known)
    is_news = effect is not Effect.CONFLICT and not known.has_met(version, id)
    is_same = held.is_given and given.verdict == held.verdict
    if effect in (Effect.NEW, Effect.CHANGED) or (
        is_same and is_news and known.is_followed_by(version, id)
    ):
        seconds = held.seconds if given.seconds is None else given.seconds
        answer = Answer(given.label, given.is_flagged, given.note or held.note, seconds)
    else:
        answer = _with_note(held, given.note) if is_news else held
    return Decision(id, effect, alone, held, None if answer == held else answer)


def _effect(work: Work, index: int, id: int, known: Known) -> Effect:
    version, choice = work.versions[index], work.choices.get(id)
    given, held = version.answers[id], known.answers.get(id, _BLANK)
    counts = Effect.CHANGED if held.is_given else Effect.NEW
    if given.verdict == held.verdict:
        return Effect.UNCHANGED
    if not given.is_given:
        was_given = any(step.answer.is_given for step in version.steps.get(id, ()))
        return Effect.TAKEN_BACK if was_given else Effect.UNCHANGED
    if held.is_given and id in known.final:
        return Effect.OLDER if known.is_past(version, id) else Effect.AFTER_FEEDBACK
    if choice == index or (work.replaces and choice is None):
        return counts
    if known.is_past(version, id):
        return Effect.OLDER
    if not held.is_given:
        return counts
    if choice == KEEP_THE_STUDYS:
        return Effect.OLDER
    return counts if known.is_followed_by(version, id) else Effect.CONFLICT


def _with_note(answer: Answer, note: str) -> Answer:
    """Notes from different copies are all kept."""
    if note in answer.note:
        return answer
    return replace(answer, note=note if answer.note in note else f"{answer.note} {note}")
