"""`aisle cut` on a debate of 1,500 speakers with party links, against one solve of it."""

import numpy as np

from benchmarks.harness import Measure, scratch, seconds
from core.debates.debate import Debate, GroundTruth, RecordedDebate, Speech
from core.debates.graph import DebateGraph, LinkKind, Reference, SpeakerNode, Strengths
from core.debates.stance.cut import cut_graph, solve
from core.debates.stance.network import NetworkBuilder
from core.debates.store.debates import add_debate
from core.debates.store.graphs import add_graph
from core.debates.whatif.cutting import cut_debate
from core.models.runs import Model, Task
from core.models.store.runs import new_runs
from core.studies import create_study
from core.study.file import Study

SPEAKERS = 1500
DEBATES = {"whose parties disagree": 0.6, "whose parties are undecided": 0.0}
"""How far each party's text leans to its side. An undecided party is easily tipped as a bloc."""


def run() -> list[Measure]:
    graphs = [_graph(key, lean) for key, lean in DEBATES.items()]
    with create_study(scratch() / "margins.aisle") as study:
        with new_runs(study) as runs:
            run_id = runs.start(Model(Task.STANCE, "tuned"), {})
            for graph in graphs:
                add_debate(study, _recorded(graph))
                add_graph(study, run_id, graph, cut_graph(graph).labels)
        return [_measure(study, graph) for graph in graphs]


def _measure(study: Study, graph: DebateGraph) -> Measure:
    network = NetworkBuilder(graph).network()
    one = seconds(lambda: solve(network), repeats=3)
    whole = seconds(lambda: cut_debate(study, graph.debate))
    return Measure(
        f"cut with every margin, {SPEAKERS:,} speakers {graph.debate}",
        f"{whole:.1f} s; one solve {one:.2f} s; {whole / one:.0f} times as long",
        "at most 100 times as long",
        whole <= 100 * one,
    )


def _graph(key: str, lean: float) -> DebateGraph:
    dice = np.random.default_rng(0)
    nodes = []
    for place in range(SPEAKERS):
        party, sign = (("Red", 1), ("Blue", -1))[place % 2]
        pull, weight = dice.normal(sign * lean), dice.uniform(0.1, 1) / SPEAKERS**0.5
        nodes.append(SpeakerNode(str(place), 1, max(pull, 0), max(-pull, 0), party, weight))
    references = tuple(
        Reference(f"{key} {source}", 0, str(source), str(dice.integers(SPEAKERS)), score, score)
        for source, score in enumerate(dice.uniform(0, 3, SPEAKERS).tolist())
    )
    strengths = Strengths({LinkKind.REFERENCE: 0.2, LinkKind.PARTY: 4.0})
    return DebateGraph(key, "tuned", tuple(nodes), references, (), 1.5, strengths)


def _recorded(graph: DebateGraph) -> RecordedDebate:
    speeches = tuple(
        Speech(f"{graph.debate} {node.speaker}", node.speaker, "Aye.", ()) for node in graph.nodes
    )
    return RecordedDebate(Debate(graph.debate, "made up", speeches), GroundTruth({}, {}))
