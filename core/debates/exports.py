"""Speeches and speakers as tables, and debates' graphs as GraphML."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from core.base.errors import Refusal
from core.base.files import exporting
from core.debates.checking import checked_accuracies
from core.debates.debate import RecordedDebate, Side
from core.debates.finding import find_debate, find_model, find_scenario, no_predictions
from core.debates.graph import LinkKind
from core.debates.scoring import speaker_predictions
from core.debates.stance.examples import classified
from core.debates.store.debates import corpus_of_each, debate_keys, load_debate
from core.debates.store.graphs import borrowed, load_graph
from core.debates.store.labels import teaching_labels
from core.debates.store.scenarios import load_work
from core.debates.whatif.analysis import swapped_sides
from core.debates.whatif.outcome import DebateInputs, Outcome
from core.debates.whatif.scenarios import DebateWork
from core.study.file import Study

if TYPE_CHECKING:
    import networkx as nx

_COLUMNS = (
    *("id", "corpus", "debate", "speaker", "party", "vote"),
    *("predicted", "scenario", "validation", "model", "text"),
)
_SPEAKER_COLUMNS = (
    *("debate", "speaker", "name", "party", "predicted_party"),
    *("vote", "predicted", "rebel", "text_pull", "validated"),
)

_CUT_SHORT = " [… too long for a cell; a .csv export has the rest]"

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@dataclass(frozen=True)
class SolvedDebate:
    recorded: RecordedDebate
    outcome: Outcome
    swapped: Mapping[str, Side]
    """The sides after the user's swap, if there is one."""


def speech_rows(
    study: Study,
    scenario: str | None = None,
    longest_text: int | None = None,
    model: str | None = None,
) -> tuple[list[str], Iterator[list[object]]]:
    """The columns, and a row for each speech that the models classify."""
    model = find_model(study, model)
    swaps = swapped_sides(study, model)
    columns = [name for name in _COLUMNS if name != "scenario" or scenario is not None]
    columns += ["swapped"] * bool(swaps)
    columns += ["labelled"] * bool(teaching_labels(study))
    columns += ["learned_from"] * bool(borrowed(study, model))
    speeches = (
        speech | {"swapped": swaps.get(recorded.debate.key, {}).get(str(speech["speaker"]))}
        for recorded, outcome in _outcomes(study, debate_keys(study), scenario, model)
        for speech in _speeches(recorded, outcome, longest_text)
    )
    return columns, ([speech.get(name) for name in columns] for speech in speeches)


def speaker_rows(
    study: Study, scenario: str | None = None, model: str | None = None
) -> tuple[list[str], list[list[object]]]:
    """The columns, and a row for each classified speaker in each debate.

    The columns about swapping, borrowing and checking are there only if the study has done those.
    """
    model = find_model(study, model)
    speakers, more = speaker_predictions(study, model), dict[str, list[object]]()
    if swaps := swapped_sides(study, model):
        more["swapped"] = [swaps.get(it.debate, {}).get(it.speaker) for it in speakers]
    if scenario is not None:
        outcomes = _outcomes(study, debate_keys(study), scenario, model)
        sides = {recorded.debate.key: it.sides if it else {} for recorded, it in outcomes}
        more["scenario"] = [sides[it.debate].get(it.speaker) for it in speakers]
    more["labelled"] = [it.labelled and it.labelled.stance for it in speakers]
    if any(it.learned_from for it in speakers):
        more["learned_from"] = [it.learned_from for it in speakers]
    if any(it.labelled and it.labelled.is_held_out for it in speakers):
        more["held_out"] = [it.labelled and it.labelled.is_held_out for it in speakers]
    if checked := checked_accuracies(study, model):
        corpus = corpus_of_each(study)
        figures = {name: (it.hits.accuracy, *it.interval) for name, it in checked.items()}
        its = [figures.get(corpus[it.debate]) if it.is_predicted else None for it in speakers]
        for place, name in enumerate(["accuracy", "accuracy_low", "accuracy_high"]):
            more[name] = [each and each[place] for each in its]
    rows: list[list[object]] = [
        [
            *(it.debate, it.speaker, it.name, it.party, it.predicted_party),
            *(it.vote, it.predicted, it.is_rebel, it.text_pull, it.is_validated),
            *cells,
        ]
        for it, *cells in zip(speakers, *more.values(), strict=True)
    ]
    return [*_SPEAKER_COLUMNS, *more], rows


def solved_debates(
    study: Study, debate: str | None, scenario: str | None, model: str | None
) -> list[SolvedDebate]:
    """One debate under a scenario, or all that have been predicted."""
    keys = debate_keys(study) if debate is None else [find_debate(study, debate)]
    outcomes = _outcomes(study, keys, scenario, find_model(study, model))
    swaps = swapped_sides(study, find_model(study, model))
    solved = [SolvedDebate(it, cut, swaps.get(it.debate.key, {})) for it, cut in outcomes if cut]
    if not solved:
        raise no_predictions(study, None if debate is None else keys[0], model)
    return solved


def _outcomes(
    study: Study, debates: Iterable[str], scenario: str | None, model: str | None
) -> Iterator[tuple[RecordedDebate, Outcome | None]]:
    """Solve each debate. Corrections apply only if a scenario is named."""
    work = DebateWork() if scenario is None else load_work(study)
    saved = find_scenario(study, work, scenario)
    for debate in debates:
        recorded, graph = load_debate(study, debate), load_graph(study, debate, model)
        if graph is None:
            yield recorded, None
        else:
            inputs = DebateInputs(graph, work.corrections_of(debate), recorded.ground_truth.votes)
            yield recorded, Outcome(inputs, saved.part(debate, graph.model))


def _speeches(
    recorded: RecordedDebate, outcome: Outcome | None, longest_text: int | None
) -> Iterator[dict[str, object]]:
    for speech in classified(recorded.debate):
        text = speech.text
        if longest_text is not None and len(text) > longest_text:
            text = text[: longest_text - len(_CUT_SHORT)] + _CUT_SHORT
        yield {
            "id": speech.key,
            "corpus": recorded.debate.corpus,
            "debate": recorded.debate.key,
            "speaker": speech.speaker,
            "party": recorded.ground_truth.parties.get(speech.speaker),
            "vote": recorded.ground_truth.votes.get(speech.speaker),
            **_labels(outcome, speech.speaker),
            "text": text,
        }


def _labels(outcome: Outcome | None, speaker: str) -> dict[str, object]:
    if outcome is None or speaker not in outcome.sides:
        return {"validation": "not predicted"}
    return {
        "predicted": outcome.results[speaker].predicted,
        "labelled": outcome.inputs.trained.labels.get(speaker),
        "scenario": outcome.labels[speaker],
        "validation": outcome.inputs.trained.validation,
        "model": outcome.inputs.trained.model,
        "learned_from": outcome.inputs.trained.learned_from or None,
    }


def write_graphml(
    path: Path, debates: Sequence[SolvedDebate], scenario: str | None, notice: str | None
) -> None:
    """One edge joins two speakers: `weight` is its whole strength, which is given by kind too."""
    import networkx as nx  # slow to import

    if path.suffix.lower() != ".graphml":
        raise Refusal(f"A graph is written as GraphML. End {path} with .graphml.")
    about = {"model": debates[0].outcome.inputs.graph.model, "scenario": scenario, "notice": notice}
    output = nx.Graph(**_attributes(about))
    if len(debates) == 1:
        output.graph.update(_attributes(_settings(debates[0])))
    for debate in debates:
        _add(output, debate, has_scenario=scenario is not None)
    written = BytesIO()  # lxml would pass over a full disk in silence
    nx.write_graphml_lxml(output, written)  # the other writer takes several times the memory
    with exporting(path) as draft:
        draft.write_bytes(written.getbuffer())


def _settings(debate: SolvedDebate) -> dict[str, object]:
    builder, scenario = debate.outcome.inputs.builder, debate.outcome.scenario
    return {
        "title": debate.recorded.debate.shown_title,
        "cost": debate.outcome.cut.cost,
        "theta": builder.theta(scenario),
        **{f"alpha_{kind}": builder.alpha(kind, scenario) for kind in LinkKind},
    }


def _add(output: "nx.Graph", solved: SolvedDebate, has_scenario: bool) -> None:
    debate, outcome = solved.recorded.debate, solved.outcome
    ids = [_text(f"{debate.key}/{speaker}") for speaker in outcome.network.speakers]
    mover_pulls = outcome.inputs.builder.pulls(LinkKind.MOVER, outcome.scenario).tolist()
    for id, result, mover_pull in zip(ids, outcome.results.values(), mover_pulls, strict=True):
        node = result.node
        speaker = {
            "label": debate.names.get(node.speaker, node.speaker),
            "debate": debate.key,
            "speaker": node.speaker,
            "speeches": node.speeches,
            "for_support": node.for_support,
            "for_opposition": node.for_opposition,
            "mover_pull": mover_pull if outcome.inputs.graph.mover else None,
            "predicted": result.predicted,
            "labelled": outcome.inputs.trained.labels.get(node.speaker),
            "learned_from": outcome.inputs.trained.learned_from or None,
            "swapped": solved.swapped.get(node.speaker),
            "validation": outcome.inputs.trained.validation,
            "scenario": result.side if has_scenario else None,
            "pinned": result.is_pinned if has_scenario else None,
            "vote": solved.recorded.ground_truth.votes.get(node.speaker),
            "party": solved.recorded.ground_truth.parties.get(node.speaker),
            "predicted_party": outcome.inputs.predicted_parties.get(node.speaker),
            "linked_party": node.party,
        }
        output.add_node(id, **_attributes(speaker))

    strengths = {kind.value: links for kind, links in outcome.strengths.items()}
    strengths["weight"] = outcome.network.links
    for one, other in np.argwhere(np.triu(outcome.network.links)):
        parts = {name: float(links[one, other]) for name, links in strengths.items()}
        output.add_edge(ids[one], ids[other], **parts)


def _attributes(values: Mapping[str, object]) -> dict[str, object]:
    """GraphML has no way to say "missing" but to leave the attribute out."""
    given = {name: value for name, value in values.items() if value is not None}
    return {name: _text(it) if isinstance(it, str) else it for name, it in given.items()}


def _text(text: str) -> str:
    return _NOT_XML.sub("\ufffd", str(text))
