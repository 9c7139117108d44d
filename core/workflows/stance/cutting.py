"""One debate solved once, as a script asks for it, and its table of speakers."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from core.records.debates import Answers, Side
from core.records.errors import Refusal
from core.records.progress import Progress, silent
from core.stance.whatif import edits
from core.stance.whatif.margins import Margin, margins
from core.stance.whatif.outcome import DebateInputs, Outcome
from core.stance.whatif.parameters import Parameter
from core.study import transcripts
from core.study.debates import load_answers
from core.study.file import Study
from core.study.scenarios import load_work
from core.workflows.stance.cautions import cautions
from core.workflows.stance.finding import (
    find_debate,
    find_model,
    find_scenario,
    graph_of,
    key_typed,
)


@dataclass(frozen=True)
class Solved:
    outcome: Outcome
    names: Mapping[str, str]
    answers: Answers
    notes: tuple[str, ...]
    margins: Mapping[str, Margin] = field(default_factory=dict)
    """Only `cut_debate` fills in the margins, since they take many cuts."""


def cut_debate(
    study: Study,
    debate: str,
    scenario_name: str | None = None,
    parameters: Mapping[Parameter, float] = {},
    pins: Mapping[str, Side] = {},
    model: str | None = None,
    progress: Progress = silent,
) -> Solved:
    solved = solve_debate(study, debate, scenario_name, parameters, pins, model)
    return replace(solved, margins=margins(solved.outcome.network, progress))


def solve_debate(
    study: Study,
    debate: str,
    scenario_name: str | None = None,
    parameters: Mapping[Parameter, float] = {},
    pins: Mapping[str, Side] = {},
    model: str | None = None,
) -> Solved:
    """Solve a debate under its corrections, a scenario, and unstored parameters and pins."""
    debate = find_debate(study, debate)
    graph, work = graph_of(study, debate, find_model(study, model)), load_work(study)
    saved = find_scenario(study, work, scenario_name)
    scenario = saved.part(debate, graph.model)
    for parameter, value in parameters.items():
        scenario = edits.with_kind(parameter.turned(scenario, value), parameter.kind, is_on=True)
    answers = load_answers(study, debate)
    inputs = DebateInputs(graph, work.corrections_of(debate), answers.votes)
    names = transcripts.names(study, debate)
    speakers = {speaker: names[speaker] for speaker in inputs.builder.speakers}
    pinned: dict[str, Side] = {}
    for typed, side in pins.items():
        speaker = key_typed(typed, speakers, f"Debate {debate} has no classified speaker")
        if pinned.setdefault(speaker, side) is not side:
            raise Refusal(f"{names[speaker]} is pinned to both sides. Keep one of the pins.")
        scenario = edits.with_pin(scenario, speaker, side)

    outcome = Outcome(inputs, scenario)
    notes = tuple(caution.text for caution in cautions(saved, inputs))
    return Solved(outcome, names, answers, notes)
