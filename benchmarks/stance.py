"""The cut against NetworkX, and the time that training and scoring stance take on ConVote."""

import math

import networkx as nx
import numpy as np

from benchmarks.harness import CONVOTE, Measure, scratch, seconds
from core.debates.graph import DebateGraph, LinkKind, Scenario
from core.debates.predicting import evaluate_stance, predict_stance
from core.debates.stance.cut import solve
from core.debates.stance.network import Network, NetworkBuilder
from core.debates.stance.registry import STANCE_MODELS
from core.importing import import_files
from core.studies import create_study
from tests.stored import all_graphs

ALL_LINKS = {
    "tuned": {LinkKind.REFERENCE: 0.2, LinkKind.PARTY: 4.0, LinkKind.SIMILARITY: 0.3},
    "paper": {LinkKind.REFERENCE: 1.0, LinkKind.PARTY: 0.003, LinkKind.SIMILARITY: 0.3},
}
SCALE = 10**9


def run() -> list[Measure]:
    measures = []
    with create_study(scratch() / "convote.aisle") as study:
        import_files(study, [CONVOTE])
        for model in STANCE_MODELS:
            taken = seconds(lambda model=model: predict_stance(study, model))
            measures.append(Measure(f"predict ConVote, {model} model", f"{taken:.0f} s"))
            measures.append(_cut(max(all_graphs(study), key=lambda graph: len(graph.nodes))))
        taken = seconds(lambda: evaluate_stance(study))
    job = "ten-fold stance evaluation with tuning"
    return [*measures, Measure(job, f"{taken:.0f} s", "about a minute (75 s)", taken <= 75)]


def _cut(graph: DebateGraph) -> Measure:
    network = NetworkBuilder(graph).network(Scenario(ALL_LINKS[graph.model]))
    rival = _for_networkx(network)
    assert math.isclose(
        nx.minimum_cut(rival, "s", "t")[0] / SCALE, solve(network).cost, rel_tol=1e-6
    )

    ours = seconds(lambda: solve(network), repeats=201)
    theirs = seconds(lambda: nx.minimum_cut(rival, "s", "t"), repeats=9)
    links = np.count_nonzero(network.links) // 2
    return Measure(
        f"cut of {len(graph.nodes)} speakers and {links:,} links, {graph.model} model",
        f"{ours * 1000:.1f} ms; NetworkX {theirs * 1000:.0f} ms; {theirs / ours:.0f} times as fast",
        "30 times as fast",
        theirs >= 30 * ours,
    )


def _for_networkx(network: Network) -> nx.DiGraph:
    """In whole numbers, without which its cuts can be wrong. Building it is not timed."""
    graph = nx.DiGraph()
    for one, other in np.argwhere(network.links).tolist():
        graph.add_edge(one, other, capacity=round(network.links[one, other] * SCALE))
    for place in range(len(network.speakers)):
        graph.add_edge("s", place, capacity=round(network.for_support[place] * SCALE))
        graph.add_edge(place, "t", capacity=round(network.for_opposition[place] * SCALE))
    return graph
