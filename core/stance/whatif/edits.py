"""The edits of scenarios and corrections. Each takes a frozen value and returns a changed copy."""

from dataclasses import replace
from itertools import count

from core.records.debates import Side
from core.records.errors import Refusal
from core.records.graph import DebateGraph, LinkKind, Scenario
from core.records.scenarios import (
    AS_TRAINED_NAME,
    Corrections,
    DebateWork,
    LinkKey,
    MentionKey,
    ReferenceCorrection,
    SavedScenario,
    changed,
)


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
