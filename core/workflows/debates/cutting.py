"""One debate solved once, as a script asks for it, and its table of speakers."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from core.records.debates import Side
from core.records.errors import Refusal
from core.records.scenarios import AS_TRAINED_NAME, DebateWork, SavedScenario
from core.records.wording import listed
from core.stance.whatif import edits
from core.stance.whatif.dials import Dial
from core.stance.whatif.margins import Margin, margins
from core.stance.whatif.outcome import Case, Outcome
from core.study import transcripts
from core.study.debates import debate_keys
from core.study.file import Study
from core.study.scenarios import load_work
from core.workflows.debates.cautions import cautions
from core.workflows.debates.finding import graph_of


@dataclass(frozen=True)
class Solved:
    outcome: Outcome
    margins: Mapping[str, Margin]
    notes: tuple[str, ...]


def cut_debate(
    study: Study,
    debate: str,
    scenario_name: str | None = None,
    dials: Mapping[Dial, float] = {},
    pins: Mapping[str, Side] = {},
) -> Solved:
    """Dials and pins go on top of the scenario, and are not stored. Corrections always apply."""
    debate = _meant(debate, debate_keys(study), f"{study.path} has no debate")
    graph, work = graph_of(study, debate), load_work(study)
    saved = _saved(study, work, scenario_name)
    scenario = saved.part(debate, graph.model)
    for dial, value in dials.items():
        scenario = edits.with_kind(dial.turned(scenario, value), dial.kind, is_on=True)
    case = Case(graph, work.corrections_of(debate), transcripts.answers(study, debate).votes)
    for typed, side in pins.items():
        speaker = _meant(typed, case.wiring.speakers, f"Debate {debate} has no classified speaker")
        scenario = edits.with_pin(scenario, speaker, side)

    outcome = Outcome(case, scenario)
    notes = tuple(caution.text for caution in cautions(saved, case))
    return Solved(outcome, margins(outcome.network), notes)


def _saved(study: Study, work: DebateWork, name: str | None) -> SavedScenario:
    if name is None or name.casefold() == AS_TRAINED_NAME.casefold():
        return SavedScenario()
    return work.scenarios[_meant(name, work.scenarios, f"{study.path} has no scenario")]


def _meant(typed: str, names: Iterable[str], lack: str) -> str:
    """The name that was typed, in any letter case and with or without leading zeros."""

    def plain(name: str) -> str:
        return " ".join(name.casefold().split()).lstrip("0")

    names = list(names)
    alike = [typed] if typed in names else [name for name in names if plain(name) == plain(typed)]
    if len(alike) != 1:
        choices = f"Choose from {listed(alike or names)}." if names else "It has none at all."
        raise Refusal(f"{lack} “{typed}”. {choices}")
    return alike[0]
