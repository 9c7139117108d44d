"""Named scenarios and corrections, their edits, and undo. Each edit returns a changed copy."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import count
from typing import TypeVar

from core.base.errors import Refusal
from core.base.undo_stack import UndoStack
from core.debates.debate import RecordedDebate, Side
from core.debates.graph import DebateGraph, LinkKind, Pair, Scenario

K = TypeVar("K")
V = TypeVar("V")

AS_TRAINED_NAME = "As trained"
"""The name shown when no scenario is in use. No scenario may take it."""

LinkKey = tuple[LinkKind, Pair]

MentionKey = tuple[str, int]
"""A speech's key, and an index among its mentions."""


@dataclass(frozen=True, slots=True)
class Tuning:
    """A scenario's strengths under one model. They mean nothing in another model's units."""

    alphas: Mapping[LinkKind, float] = field(default_factory=dict)
    theta: float | None = None
    off: frozenset[LinkKind] = frozenset()
    links: Mapping[str, Mapping[LinkKey, float]] = field(default_factory=dict)
    """By debate."""
    saw_votes: bool = False
    """Whether any was chosen with the votes in view. If so, its accuracy must not be reported."""


@dataclass(frozen=True, slots=True)
class PastCheck:
    """A check of strengths on unopened debates, as the study remembers it."""

    model: str
    strengths: Mapping[str, float]
    """By parameter."""
    debates: tuple[str, ...]
    difference: float = field(compare=False)
    """In accuracy, from the trained strengths."""


@dataclass(frozen=True, slots=True)
class SavedScenario:
    """One scenario for the whole study: α and θ hold in every debate, links and pins in theirs."""

    tunings: Mapping[str, Tuning] = field(default_factory=dict)
    pins: Mapping[str, Mapping[str, Side]] = field(default_factory=dict)
    """By debate, then speaker."""

    def tuning(self, model: str) -> Tuning:
        return self.tunings.get(model, Tuning())

    def part(self, debate: str, model: str) -> Scenario:
        """What bears on one debate's graph."""
        tuning = self.tuning(model)
        links, pins = tuning.links.get(debate, {}), self.pins.get(debate, {})
        return Scenario(tuning.alphas, tuning.theta, tuning.off, links, pins)

    def with_part(
        self, debate: str, model: str, part: Scenario, sees_votes: bool = False
    ) -> "SavedScenario":
        before = self.tuning(model)
        links = changed(before.links, debate, part.links or None)
        tuning = Tuning(part.alphas, part.theta, part.off, links)
        is_changed = tuning != replace(before, saw_votes=False)
        marked = replace(tuning, saw_votes=before.saw_votes or (is_changed and sees_votes))
        return SavedScenario(
            changed(self.tunings, model, None if tuning == Tuning() else marked),
            changed(self.pins, debate, part.pins or None),
        )


class Reading(StrEnum):
    """What a reviewer makes of a reference."""

    AGREES = "agrees"
    DISAGREES = "disagrees"
    NO_REFERENCE = "no reference"


@dataclass(frozen=True, slots=True)
class ReferenceCorrection:
    source: str
    target: str
    """Who is really meant."""
    reading: Reading | None = None
    """None leaves the classifier's score as it is."""

    def agrees(self, votes: Mapping[str, Side]) -> bool | None:
        """What it teaches. Without a reading, that is whether the two voted alike, if both did."""
        if self.reading:
            return self.reading is Reading.AGREES
        ends = [votes.get(self.source), votes.get(self.target)]
        return ends[0] is ends[1] if all(ends) else None


@dataclass(frozen=True, slots=True)
class Corrections:
    """Facts about one debate. They hold under every scenario."""

    references: Mapping[MentionKey, ReferenceCorrection] = field(default_factory=dict)
    parties: Mapping[str, str] = field(default_factory=dict)
    swapped: frozenset[str] = frozenset()
    """The models that have its sides the wrong way round. Another may read the motion rightly."""

    def __len__(self) -> int:
        return len(self.references) + len(self.parties) + len(self.swapped)


@dataclass(frozen=True, slots=True)
class DebateWork:
    """Everything that can be edited, as one value, so that undo is going back to an older one."""

    scenarios: Mapping[str, SavedScenario] = field(default_factory=dict)
    current: str | None = None
    """The scenario in use, if any."""
    corrections: Mapping[str, Corrections] = field(default_factory=dict)
    """By debate."""

    @property
    def scenario(self) -> SavedScenario:
        return SavedScenario() if self.current is None else self.scenarios[self.current]

    def corrections_of(self, debate: str) -> Corrections:
        return self.corrections.get(debate, Corrections())

    def named(self, typed: str) -> str | None:
        """The scenario that is meant by a name, whatever its case and spacing."""
        wanted = typed.casefold().split()
        return next((name for name in self.scenarios if name.casefold().split() == wanted), None)


def changed(entries: Mapping[K, V], key: K, value: V | None) -> dict[K, V]:
    """A copy with one entry set. None removes the entry, so that equal work compares equal."""
    others = {each: entries[each] for each in entries if each != key}
    return others if value is None else {**others, key: value}


def with_pin(scenario: Scenario, speaker: str, side: Side | None) -> Scenario:
    return replace(scenario, pins=changed(scenario.pins, speaker, side))


def with_link(scenario: Scenario, link: LinkKey, strength: float | None) -> Scenario:
    """Set a link's strength. None restores the model's, which removes a link that was added."""
    return replace(scenario, links=changed(scenario.links, link, strength))


def with_kind(scenario: Scenario, kind: LinkKind, is_on: bool) -> Scenario:
    return replace(scenario, off=scenario.off - {kind} if is_on else scenario.off | {kind})


def with_party(corrections: Corrections, speaker: str, party: str | None) -> Corrections:
    return replace(corrections, parties=changed(corrections.parties, speaker, party))


def with_reference(
    corrections: Corrections, mention: MentionKey, correction: ReferenceCorrection | None
) -> Corrections:
    return replace(corrections, references=changed(corrections.references, mention, correction))


def with_swap(corrections: Corrections, model: str, is_swapped: bool) -> Corrections:
    others = corrections.swapped - {model}
    return replace(corrections, swapped=others | {model} if is_swapped else others)


def with_agreements(recorded: Iterable[RecordedDebate], work: DebateWork) -> list[RecordedDebate]:
    """The debates with their corrected references among their answers.

    Like votes, these can then teach only the models of other debates.
    """
    taught = []
    for each in recorded:
        truth, fixes = each.ground_truth, work.corrections_of(each.debate.key).references
        agreements = {mention: fix.agrees(truth.votes) for mention, fix in fixes.items()}
        taught.append(replace(each, ground_truth=replace(truth, agreements=agreements)))
    return taught


def with_corrections(work: DebateWork, debate: str, corrections: Corrections) -> DebateWork:
    return replace(work, corrections=changed(work.corrections, debate, corrections or None))


def with_part(work: DebateWork, graph: DebateGraph, part: Scenario, sees_votes: bool) -> DebateWork:
    return with_scenario(work, work.scenario.with_part(graph.debate, graph.model, part, sees_votes))


def with_scenario(work: DebateWork, scenario: SavedScenario) -> DebateWork:
    """Replace the current scenario. The first edit of the trained model starts a new one."""
    if scenario == work.scenario:
        return work
    return _current(work, work.current or free_name(work), scenario)


def with_copy(work: DebateWork, name: str) -> DebateWork:
    """A new scenario, which starts from the current one."""
    return _current(work, _checked(name, work), work.scenario)


def renamed(work: DebateWork, name: str) -> DebateWork:
    others = without_current(work)
    return _current(others, _checked(name, others), work.scenario)


def without_current(work: DebateWork) -> DebateWork:
    others = {name: each for name, each in work.scenarios.items() if name != work.current}
    return replace(work, scenarios=others, current=None)


def free_name(work: DebateWork) -> str:
    names = (f"Scenario {number}" for number in count(1))
    return next(name for name in names if work.named(name) is None)


def _current(work: DebateWork, name: str, scenario: SavedScenario) -> DebateWork:
    return replace(work, scenarios={**work.scenarios, name: scenario}, current=name)


def _checked(name: str, work: DebateWork) -> str:
    name = " ".join(name.split())
    if not name:
        raise Refusal("A scenario needs a name.")
    if work.named(name) or name.casefold() == AS_TRAINED_NAME.casefold():
        raise Refusal(f"The name “{name}” is taken. Choose another for this scenario.")
    return name


Store = Callable[[DebateWork, DebateWork], None]
"""A function that stores the work, given it before and after. If it raises, nothing changes."""


@dataclass(frozen=True, slots=True)
class ScenarioEdit:
    description: str
    debate: str
    model: str
    """The debate and the model that were on view, to which an undo returns."""
    before: DebateWork
    after: DebateWork


class ScenarioHistory(UndoStack[ScenarioEdit]):
    def __init__(self, work: DebateWork, store: Store) -> None:
        super().__init__(
            lambda edit: self._become(edit.after), lambda edit: self._become(edit.before)
        )
        self.work = work
        self._store = store

    def do(self, description: str, debate: str, model: str, after: DebateWork) -> None:
        if after != self.work:
            self.push(ScenarioEdit(description, debate, model, self.work, after))

    def use(self, scenario: str | None) -> None:
        """Make another scenario the current one. This is stored, but is not an edit to undo."""
        self._become(replace(self.work, current=scenario))

    def _become(self, work: DebateWork) -> None:
        self._store(self.work, work)
        self.work = work
