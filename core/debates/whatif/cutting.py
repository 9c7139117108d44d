"""One debate solved once, as a script asks for it, and its table of speakers."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from core.base.errors import Refusal
from core.base.progress import Progress, silent
from core.base.wording import SAMPLE_NOTICE, counted
from core.debates.checking import about_sides
from core.debates.debate import GroundTruth, Side, rebellion
from core.debates.debate_table import debate_summary
from core.debates.finding import (
    find_debate,
    find_model,
    find_scenario,
    graph_of,
    key_typed,
    listed_debates,
)
from core.debates.picture.figure import DebatePicture
from core.debates.picture.layout import DrawnSpeakers
from core.debates.stance.registry import model_title
from core.debates.store import graphs
from core.debates.store.debates import debate_keys, load_ground_truth
from core.debates.store.scenarios import add_opened, load_work, store_work
from core.debates.whatif import scenarios
from core.debates.whatif.analysis import AnalysisRequest, outcome_of
from core.debates.whatif.margins import Margin, margins
from core.debates.whatif.outcome import DebateInputs, Outcome, cautions
from core.debates.whatif.parameters import Parameter
from core.debates.whatif.scenarios import AS_TRAINED_NAME
from core.models.listing import about_staleness
from core.models.runs import Task
from core.study.file import Study


@dataclass(frozen=True)
class Solved:
    outcome: Outcome
    names: Mapping[str, str]
    ground_truth: GroundTruth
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
        scenario = scenarios.with_kind(
            parameter.turned(scenario, value), parameter.kind, is_on=True
        )
    ground_truth = load_ground_truth(study, debate)
    inputs = DebateInputs(graph, work.corrections_of(debate), ground_truth.votes)
    names = graphs.speaker_names(study, debate)
    speakers = {speaker: names[speaker] for speaker in inputs.builder.speakers}
    pinned: dict[str, Side] = {}
    for typed, side in pins.items():
        speaker = key_typed(typed, speakers, f"Debate {debate} has no classified speaker")
        if pinned.setdefault(speaker, side) is not side:
            raise Refusal(f"{names[speaker]} is pinned to both sides. Keep one of the pins.")
        scenario = scenarios.with_pin(scenario, speaker, side)

    with suppress(Refusal):  # a study that can't be written can still be read, but not checked
        add_opened(study, [debate])
    outcome = Outcome(inputs, scenario)
    notes = [caution.text for caution in cautions(saved, outcome)]
    notes.append(about_sides(study, graph))
    notes.append(about_staleness(study, Task.STANCE, graph.model))
    return Solved(outcome, names, ground_truth, tuple(filter(None, notes)))


def swap_sides(study: Study, debate: str, is_swapped: bool, model: str | None = None) -> str:
    """Swap a debate's sides under one model, or swap them back, and say so."""
    graph = graph_of(study, find_debate(study, debate), find_model(study, model))
    with study.transaction():
        work = load_work(study)
        corrections = scenarios.with_swap(
            work.corrections_of(graph.debate), graph.model, is_swapped
        )
        store_work(study, work, scenarios.with_corrections(work, graph.debate, corrections))
    state = "swapped" if is_swapped else "as predicted"
    return f"The sides of debate “{graph.debate}” are {state}, under {model_title(graph.model)}."


def speaker_records(
    outcome: Outcome,
    found: Mapping[str, Margin],
    names: Mapping[str, str],
    ground_truth: GroundTruth,
) -> list[dict[str, object]]:
    """A record for each speaker. `predicted` is the trained label, and `label` the edited one."""
    graph, is_rebel = outcome.inputs.graph, rebellion(ground_truth)
    is_swapped = outcome.inputs.is_swapped
    return [
        {
            "id": speaker,
            "name": names[speaker],
            "debate": graph.debate,
            "label": result.side and result.side.value,
            "margin": found[speaker].cost if speaker in found and result.side else None,
            "would_flip_too": list(found[speaker].followers)
            if speaker in found and result.side
            else [],
            "pinned": result.is_pinned,
            "predicted": result.predicted and result.predicted.value,
            "vote": (vote := ground_truth.votes.get(speaker)) and vote.value,
            "text_pull": result.node.pull,
            "party": ground_truth.parties.get(speaker),
            "predicted_party": outcome.inputs.predicted_parties.get(speaker),
            "model_party": result.node.party,
            "rebel": is_rebel.get(speaker),
            "speeches": result.node.speeches,
            "validated": graph.validated,
            "labelled": graph.labels.get(speaker),
            "learned_from": graph.learned_from or None,
            **(
                {"swapped": result.predicted and outcome.inputs.unedited[speaker].value}
                if is_swapped
                else {}
            ),
        }
        for speaker, result in outcome.results.items()
    ]


@dataclass(frozen=True)
class FigureRequest:
    debate: str | None = None
    """The debate may be left out if the study has only one."""
    scenario: str | None = None
    model: str | None = None
    by_true_party: bool = False


def debate_picture(study: Study, request: FigureRequest) -> DebatePicture:
    """Solve a debate for drawing. As in `aisle cut`, corrections always apply."""
    keys = debate_keys(study) if request.debate is None else [request.debate]
    if len(keys) != 1:
        raise Refusal("A figure shows one debate.", hint="Name it with --debate.")
    solved = solve_debate(study, keys[0], request.scenario, model=request.model)
    outcome, graph = solved.outcome, solved.outcome.inputs.graph
    if request.by_true_party and not solved.ground_truth.parties:
        raise Refusal(f"The true parties in debate “{graph.debate}” are not known.")
    entry = next(it for it in listed_debates(study) if it.key == graph.debate)
    scenario = load_work(study).named(request.scenario or "")
    setting = f"scenario “{scenario}”" if scenario else AS_TRAINED_NAME.lower()
    truth = solved.ground_truth
    drawn = DrawnSpeakers.of(
        outcome.inputs, solved.names, truth, entry.corpus, request.by_true_party
    )
    summary = debate_summary(outcome, truth, drawn.rebels)
    caption = f"{entry.name}. By {model_title(graph.model)}, {setting}: {summary}."
    if links := outcome.scenario.links:
        off = sum(not strength for strength in links.values())
        caption += f" The scenario sets {counted(len(links), 'link')} by hand"
        caption += f", and switches {off:,} of them off." if off else "."
    notes = *solved.notes, *[SAMPLE_NOTICE] * study.is_sample
    return DebatePicture(outcome, drawn, " ".join([caption, *notes]), study.is_sample)


def chosen_speaker_rows(
    study: Study, request: AnalysisRequest, speakers: Collection[str], scenario: str
) -> tuple[list[str], list[list[object]]]:
    """The columns of `speaker_records`, and a row for each of these speakers in this order."""
    outcome = outcome_of(study, request)
    found, names = margins(outcome.network), graphs.speaker_names(study, request.debate)
    ground_truth = load_ground_truth(study, request.debate)
    records = {each["id"]: each for each in speaker_records(outcome, found, names, ground_truth)}
    columns = [*next(iter(records.values())), "scenario"]
    return columns, [[*records[each].values(), scenario] for each in speakers]
