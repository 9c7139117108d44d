"""Margins, curves and layouts, which are slow, so the window asks for them in the background."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from core.records.graph import Scenario
from core.records.scenarios import Corrections
from core.stance.whatif.curves import Curve, curve, summed
from core.stance.whatif.margins import Margin, margins
from core.stance.whatif.outcome import DebateInputs, Outcome
from core.stance.whatif.parameters import Parameter
from core.stance.whatif.tally import Tally
from core.study.debates import load_answers
from core.study.file import Study
from core.workflows.stance.finding import graph_of

MOST_SPEAKERS_FOR_CURVES = 500
"""A larger debate gets no curves. Their time grows with the cube of the number of speakers."""


@dataclass(frozen=True, slots=True)
class AnalysisRequest:
    debate: str
    scenario: Scenario
    corrections: Corrections
    model: str | None = None
    """By default, the main one."""

    @classmethod
    def behind(cls, outcome: Outcome) -> "AnalysisRequest":
        inputs = outcome.inputs
        return cls(inputs.graph.debate, outcome.scenario, inputs.corrections, inputs.graph.model)


@dataclass(frozen=True, slots=True)
class DebateAnalysis:
    tally: Tally
    curves: Mapping[Parameter, Curve]
    """Without votes, they count the speakers who keep the trained model's label."""


def outcome_of(study: Study, request: AnalysisRequest) -> Outcome:
    graph = graph_of(study, request.debate, request.model)
    votes = load_answers(study, request.debate).votes
    return Outcome(DebateInputs(graph, request.corrections, votes), request.scenario)


def find_margins(study: Study, request: AnalysisRequest) -> dict[str, Margin]:
    return margins(outcome_of(study, request).network)


def examine(study: Study, requests: Collection[AnalysisRequest]) -> list[DebateAnalysis]:
    return [_analysis(outcome_of(study, request)) for request in requests]


def overall(analyses: Collection[DebateAnalysis]) -> DebateAnalysis:
    """The sum of several debates' analyses. Those without votes count only if none has any."""
    scored = [each for each in analyses if each.tally.scored] or analyses
    return DebateAnalysis(
        sum((each.tally for each in analyses), Tally()),
        {parameter: summed([each.curves[parameter] for each in scored]) for parameter in Parameter},
    )


def spring_layout(study: Study, request: AnalysisRequest) -> dict[str, tuple[float, float]]:
    """Places from -1 to 1, with speakers who refer to each other drawn together."""
    import networkx  # slow to import, and wanted by few

    graph = outcome_of(study, request).inputs.graph
    web = networkx.Graph()
    web.add_nodes_from(node.speaker for node in graph.nodes)
    web.add_edges_from((it.source, it.target) for it in graph.references if it.weight > 0)
    # Without a common centre to hold them, speakers with no links would fly off to the rim.
    web.add_edges_from([(0, speaker) for speaker in web], weight=0.25)
    places = networkx.spring_layout(web, seed=0, iterations=120)
    return {node.speaker: tuple(places[node.speaker].tolist()) for node in graph.nodes}


def _analysis(outcome: Outcome) -> DebateAnalysis:
    inputs = outcome.inputs
    if len(outcome.labels) > MOST_SPEAKERS_FOR_CURVES:
        return DebateAnalysis(outcome.tally, dict.fromkeys(Parameter, summed([])))
    goal = inputs.votes if inputs.has_votes else inputs.as_trained
    curves = {
        parameter: curve(inputs.builder, outcome.scenario, parameter, goal)
        for parameter in Parameter
    }
    return DebateAnalysis(outcome.tally, curves)
