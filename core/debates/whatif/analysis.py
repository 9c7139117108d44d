"""Margins, curves and layouts, which are slow, so the window asks for them in the background."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from core.debates.debate import Side
from core.debates.finding import graph_of
from core.debates.graph import Scenario
from core.debates.store.debates import load_ground_truth
from core.debates.store.graphs import load_graph
from core.debates.store.scenarios import load_work
from core.debates.whatif.curves import Curve, curve, summed
from core.debates.whatif.editor import ScenarioEditor, in_view
from core.debates.whatif.margins import Margin, margins
from core.debates.whatif.outcome import DebateInputs, Outcome, Tally
from core.debates.whatif.parameters import Parameter
from core.debates.whatif.scenarios import Corrections
from core.study.file import Study

MOST_SPEAKERS_FOR_CURVES = 500
"""A larger debate gets no curves. Their time grows with the cube of the number of speakers."""

SPEAKERS_AT_A_TIME = 150  # a fraction of a second, so that a newer question never waits long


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

    @property
    def acting(self) -> set[Parameter]:
        """The parameters that can change somebody's side, or all if there are no curves to tell."""
        return {it for it, its in self.curves.items() if len(its.starts) > 1 or not its.out_of}


def outcome_of(study: Study, request: AnalysisRequest) -> Outcome:
    graph = graph_of(study, request.debate, request.model)
    votes = load_ground_truth(study, request.debate).votes
    return Outcome(DebateInputs(graph, request.corrections, votes), request.scenario)


def swapped_sides(study: Study, model: str | None) -> dict[str, Mapping[str, Side]]:
    """Each speaker's side after the swap, in the debates that are swapped under this model."""
    swaps = {
        key: Corrections(swapped=it.swapped) for key, it in load_work(study).corrections.items()
    }
    graphs = (load_graph(study, debate, model) for debate in swaps if swaps[debate])
    every = (DebateInputs(graph, swaps[graph.debate], {}) for graph in graphs if graph)
    return {
        it.graph.debate: {who: side for who, side in it.unedited.items() if who not in it.undecided}
        for it in every
        if it.is_swapped
    }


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
    kept = [(inputs.builder, outcome.scenario, inputs.unedited)]
    goals = outcome.scored_under if inputs.has_votes else kept
    credit = outcome.pinned_credit.values()
    pinned = Curve((0.0,), (sum(credit),), len(credit))
    curves = {
        it: summed([pinned, *(curve(builder, under, it, goal) for builder, under, goal in goals)])
        for it in Parameter
    }
    return DebateAnalysis(outcome.tally, curves)


class CorpusAnalysis:
    """The analyses of one run's debates. An edit outdates only the debates that it affects."""

    def __init__(self, editor: ScenarioEditor) -> None:
        self._editor = editor
        self._answered: dict[str, tuple[AnalysisRequest, DebateAnalysis]] = {}

    @property
    def summed_debates(self) -> set[str]:
        """Those behind the overall accuracy and curves: all with votes, or else all."""
        asked = {request.debate for request in self._requests()}
        return asked & {it.key for it in self._editor.debates if it.scored} or asked

    def next_requests(self) -> list[AnalysisRequest]:
        """The next batch to analyse, if any is left. The debate on view comes first, and alone."""
        sizes = {entry.key: entry.speakers for entry in self._editor.debates}
        batch: list[AnalysisRequest] = []
        for request in self._requests():
            if self._analysis(request) is None:
                batch.append(request)
                is_full = sum(sizes[each.debate] for each in batch) >= SPEAKERS_AT_A_TIME
                if is_full or request.debate == self._editor.debate:
                    break
        return batch

    def record(
        self, requests: Sequence[AnalysisRequest], analyses: Sequence[DebateAnalysis]
    ) -> None:
        for request, found in zip(requests, analyses, strict=True):
            self._answered[request.debate] = request, found

    def here(self) -> DebateAnalysis | None:
        return self._analysis(AnalysisRequest.behind(self._editor.outcome))

    def everywhere(self) -> DebateAnalysis | None:
        found = [self._analysis(request) for request in self._requests()]
        return overall([each for each in found if each]) if all(found) else None

    def _analysis(self, request: AnalysisRequest) -> DebateAnalysis | None:
        asked, analyses = self._answered.get(request.debate, (None, None))
        return analyses if asked == request else None

    def _requests(self) -> list[AnalysisRequest]:
        """A request for each debate in view of this corpus, since corpora are scored apart."""
        editor, on_view = self._editor, self._editor.outcome
        model, corpus = editor.model, editor.entry.corpus
        scenario = editor.work.scenario.with_part(editor.debate, model, on_view.scenario)
        others = [
            AnalysisRequest(
                it.key, scenario.part(it.key, model), editor.work.corrections_of(it.key), model
            )
            for it in in_view(editor.debates, editor.opened)
            if it.corpus == corpus and it.key != editor.debate
        ]
        return [AnalysisRequest.behind(on_view), *others]
