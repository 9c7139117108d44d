"""Finding models, debates, speeches and scenarios from what a user typed or chose."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace

from core.base.errors import Refusal
from core.base.imports import on_first_use
from core.base.wording import listed
from core.corpus.store.slices import matching_speeches
from core.debates.debate import ListedDebate, Side
from core.debates.graph import DebateGraph
from core.debates.names import Name
from core.debates.stance.registry import STANCE_MODELS, model_title
from core.debates.store import graphs
from core.debates.store.debates import load_ground_truth
from core.debates.store.graphs import load_graph
from core.debates.store.labels import teaching_labels
from core.debates.whatif.scenarios import AS_TRAINED_NAME, DebateWork, SavedScenario
from core.models.runs import Run, Task
from core.models.store.runs import current_run, current_runs
from core.study.file import Study

with on_first_use():
    from core.debates.whatif import outcome


@dataclass(frozen=True)
class DebateMatches:
    speeches: Mapping[int, str]
    """The debate of each matching speech, by its document id."""
    speakers: Mapping[str, list[str]]
    """The speakers whom the search names, by debate."""


def stance_runs(study: Study) -> list[Run]:
    """The current run of each stance model, the oldest first."""
    return current_runs(study, Task.STANCE)


def listed_debates(study: Study, model: str | None = None) -> list[ListedDebate]:
    entries = {it.key: it for it in graphs.listed_debates(study, model)}
    for key, sides in scored_where_labelled(study, model).items():
        votes = load_ground_truth(study, key).votes
        wrong = sum(side is not votes[who] for who, side in sides.items())
        entries[key] = replace(entries[key], scored=len(sides), wrong=wrong)
    return list(entries.values())


def scored_where_labelled(study: Study, model: str | None) -> dict[str, dict[str, Side]]:
    """The sides to score in place of the stored ones, in debates with both votes and labels."""
    return {
        debate: outcome.scored_sides(graph, votes)
        for debate in teaching_labels(study)
        if (votes := load_ground_truth(study, debate).votes)
        and (graph := load_graph(study, debate, model, for_reading=False))
    }


def find_model(study: Study, typed: str | None) -> str | None:
    """The name of a stance model that has run. None stands for the main one."""
    if typed is None:
        return None
    if run := current_run(study, Task.STANCE, typed):
        return run.model.name
    if (name := typed.casefold()) in STANCE_MODELS:
        raise Refusal(
            f"{study.path} has no predictions by {model_title(name)}.",
            hint=f"Run `aisle predict --stance-model {name}` first.",
        )
    names = listed(run.model.name for run in stance_runs(study)) or "none"
    raise Refusal(f"{study.path} has no stance model “{typed}”. It has {names}.")


def graph_of(study: Study, debate: str, model: str | None = None) -> DebateGraph:
    graph = load_graph(study, debate, model)
    if graph is None:
        raise no_predictions(study, debate, model)
    return graph


def no_predictions(study: Study, debate: str | None, model: str | None = None) -> Refusal:
    """The refusal for a debate, or a study, without predictions. It says what would help."""
    run = current_run(study, Task.STANCE, model)
    if run and run.model.is_imported:
        return Refusal(f"No score in “{run.model.name}” is for a speaker in debate “{debate}”.")
    lacking = "any debate" if debate is None else f"debate “{debate}”"
    return Refusal(
        f"{study.path} has no predictions for {lacking}. Run the models.",
        hint="`aisle predict` does that.",
    )


def debate_of_speech(study: Study, document_id: int) -> str | None:
    return graphs.debates_of(study, [document_id]).get(document_id)


def find_speeches(study: Study, typed: str) -> dict[int, str]:
    """The speeches that match, by document id, each with its debate."""
    return graphs.debates_of(study, sorted(matching_speeches(study, typed)))


def search_debates(study: Study, typed: str) -> DebateMatches:
    """The speeches that match, and the speakers whose id or name was typed."""
    wanted = Name.parse(typed.strip('"“” '))
    speakers = {
        debate: named
        for debate, names in graphs.classified_speakers(study).items()
        if (named := [it for it in names if it == typed or wanted.fits(Name.parse(names[it]))])
    }
    return DebateMatches(find_speeches(study, typed), speakers)


def find_debate(study: Study, typed: str) -> str:
    """The debate with this id, or else the only one with this title."""
    entries = graphs.listed_debates(study)
    alike = Spellings([it.key for it in entries]).matching(typed) or titled(entries, typed)
    if len(alike) > 1:
        raise Refusal(f"“{typed}” could be any of {listed(alike)}. Give one of these.")
    if not alike:
        names = listed(it.name for it in entries) or "none"
        raise Refusal(f"{study.path} has no debate “{typed}”. It has {names}.")
    return alike[0]


def titled(entries: Iterable[ListedDebate], typed: str) -> list[str]:
    """The debates with this title, alone or after the id as Review shows it."""
    wanted = _plain(typed)
    return [it.key for it in entries if it.title and wanted in map(_plain, (it.title, it.name))]


def find_scenario(study: Study, work: DebateWork, name: str | None) -> SavedScenario:
    if name is None or name.casefold() == AS_TRAINED_NAME.casefold():
        return SavedScenario()
    return work.scenarios[key_typed(name, work.scenarios.keys(), f"{study.path} has no scenario")]


class Spellings:
    """Keys as they may be typed: in any letter case, and with or without leading zeros.

    If the keys map to names, a name will do too.
    """

    def __init__(self, keys: Collection[str]) -> None:
        self._keys = keys
        self._alike: dict[str, list[str]] = {}
        names = keys if isinstance(keys, Mapping) else {}
        for key in keys:
            for spelling in {_plain(key), _plain(names.get(key, key))}:
                self._alike.setdefault(spelling, []).append(key)

    def matching(self, typed: str) -> list[str]:
        return [typed] if typed in self._keys else self._alike.get(_plain(typed), [])


def _plain(text: str) -> str:
    return " ".join(text.casefold().split()).lstrip("0")


def key_typed(typed: str, keys: Collection[str], lack: str) -> str:
    """The one key that was typed, in any of its `Spellings`."""
    alike = Spellings(keys).matching(typed)
    if len(alike) > 1:
        raise Refusal(f"“{typed}” could be any of {listed(alike)}. Give one of these.")
    if not alike:
        raise Refusal(f"{lack} “{typed}”. It has {listed(keys) or 'none'}.")
    return alike[0]
