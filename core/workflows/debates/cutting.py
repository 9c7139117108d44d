"""One debate solved once, as a script asks for it, and its table of speakers."""

from collections.abc import Mapping
from dataclasses import dataclass

from core.records.debates import Side
from core.records.errors import Refusal
from core.records.progress import Progress, silent
from core.stance.whatif import edits
from core.stance.whatif.dials import Dial
from core.stance.whatif.margins import Margin, margins
from core.stance.whatif.outcome import Case, Outcome
from core.study import transcripts
from core.study.debates import load_answers
from core.study.file import Study
from core.study.scenarios import load_work
from core.workflows.debates.cautions import cautions
from core.workflows.debates.finding import find_debate, find_scenario, graph_of, meant


@dataclass(frozen=True)
class Solved:
    outcome: Outcome
    margins: Mapping[str, Margin]
    names: Mapping[str, str]
    notes: tuple[str, ...]


def cut_debate(
    study: Study,
    debate: str,
    scenario_name: str | None = None,
    dials: Mapping[Dial, float] = {},
    pins: Mapping[str, Side] = {},
    progress: Progress = silent,
) -> Solved:
    """Dials and pins go on top of the scenario, and are not stored. Corrections always apply."""
    debate = find_debate(study, debate)
    graph, work = graph_of(study, debate), load_work(study)
    saved = find_scenario(study, work, scenario_name)
    scenario = saved.part(debate, graph.model)
    for dial, value in dials.items():
        scenario = edits.with_kind(dial.turned(scenario, value), dial.kind, is_on=True)
    case = Case(graph, work.corrections_of(debate), load_answers(study, debate).votes)
    names = transcripts.names(study, debate)
    speakers = {speaker: names[speaker] for speaker in case.wiring.speakers}
    pinned: dict[str, Side] = {}
    for typed, side in pins.items():
        speaker = meant(typed, speakers, f"Debate {debate} has no classified speaker")
        if pinned.setdefault(speaker, side) is not side:
            raise Refusal(f"{names[speaker]} is pinned to both sides. Keep one of the pins.")
        scenario = edits.with_pin(scenario, speaker, side)

    outcome = Outcome(case, scenario)
    notes = tuple(caution.text for caution in cautions(saved, case))
    return Solved(outcome, margins(outcome.network, progress), names, notes)
