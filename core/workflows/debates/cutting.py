"""One debate solved once, as a script asks for it, and its table of speakers."""

from collections.abc import Collection, Mapping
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
    names: Mapping[str, str]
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
    names = transcripts.names(study, debate)
    speakers = {speaker: names[speaker] for speaker in case.wiring.speakers}
    for typed, side in pins.items():
        speaker = _meant(typed, speakers, f"Debate {debate} has no classified speaker")
        scenario = edits.with_pin(scenario, speaker, side)

    outcome = Outcome(case, scenario)
    notes = tuple(caution.text for caution in cautions(saved, case))
    return Solved(outcome, margins(outcome.network), names, notes)


def _saved(study: Study, work: DebateWork, name: str | None) -> SavedScenario:
    if name is None or name.casefold() == AS_TRAINED_NAME.casefold():
        return SavedScenario()
    return work.scenarios[_meant(name, work.scenarios.keys(), f"{study.path} has no scenario")]


def _meant(typed: str, keys: Collection[str], lack: str) -> str:
    """The key that was typed, in any letter case and with or without leading zeros.

    If the keys map to names, a name will do too.
    """

    def plain(text: str) -> str:
        return " ".join(text.casefold().split()).lstrip("0")

    if typed in keys:
        return typed
    names = keys if isinstance(keys, Mapping) else {}
    alike = [key for key in keys if plain(typed) in (plain(key), plain(names.get(key, key)))]
    if len(alike) > 1:
        raise Refusal(f"“{typed}” could be any of {listed(alike)}. Give one of these.")
    if not alike:
        raise Refusal(f"{lack} “{typed}”. It has {listed(keys) or 'none'}.")
    return alike[0]
