"""What each of a scenario's edits does, and how the whole differs from another scenario."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from core.records.scenarios import DebateWork, SavedScenario
from core.stance.whatif.departures import Departure, departures, without
from core.stance.whatif.outcome import DebateInputs, Outcome
from core.stance.whatif.tally import Tally, tally
from core.study import transcripts
from core.study.debates import load_answers
from core.study.file import Study
from core.workflows.stance.finding import find_scenario, graph_of


@dataclass(frozen=True)
class ScenarioDifference:
    """One scenario against another. A speaker who is pinned in either is not counted."""

    tally: Tally
    """The counts, in which "as trained" means the other scenario."""
    changed_sides: Mapping[str, Sequence[str]]
    """The speakers, by debate."""


@dataclass(frozen=True)
class ScenarioEffects:
    edits: Mapping[Departure, ScenarioDifference]
    """For each edit, how the scenario differs from itself without that edit."""
    whole: ScenarioDifference
    names: Mapping[str, Mapping[str, str]]
    """By debate and speaker."""


def scenario_effects(
    study: Study, work: DebateWork, model: str, other: str | None = None
) -> ScenarioEffects:
    """The current scenario's effects in all debates, against `other` or the trained model."""
    scenario, rival = work.scenario, find_scenario(study, work, other)
    debates = [it.key for it in transcripts.listed_debates(study, model) if it.speakers]
    solved: dict[str, Outcome] = {}

    def outcome(debate: str) -> Outcome:
        if debate not in solved:
            graph, votes = graph_of(study, debate, model), load_answers(study, debate).votes
            inputs = DebateInputs(graph, work.corrections_of(debate), votes)
            solved[debate] = Outcome(inputs, scenario.part(debate, model))
        return solved[debate]

    def against(before: SavedScenario) -> ScenarioDifference:
        total, changed = Tally(), {}
        for debate in debates:
            if (part := before.part(debate, model)) == scenario.part(debate, model):
                continue
            now = outcome(debate)
            then, pins = Outcome(now.inputs, part).labels, {*part.pins, *now.scenario.pins}
            total += tally(now.labels, then, now.inputs.votes, pins)
            if who := [it for it in then if then[it] is not now.labels[it] and it not in pins]:
                changed[debate] = who
        return ScenarioDifference(total, changed)

    edits = {it: against(without(scenario, model, it)) for it in departures(scenario, model)}
    whole = against(rival)
    named = {*solved, *(it.debate for it in edits if it.debate)}
    return ScenarioEffects(edits, whole, {it: transcripts.names(study, it) for it in named})
