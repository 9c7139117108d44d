import itertools
import random
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest

from core.base.errors import Refusal
from core.debates.debate import Side
from core.debates.graph import (
    DebateGraph,
    LinkKind,
    Reference,
    Scenario,
    Similarity,
    SpeakerNode,
    Strengths,
)
from core.debates.stance.cut import cut_graph, solve
from core.debates.stance.flow import source_sides
from core.debates.stance.network import Network


def network_of(pulls, links=(), pins=()):
    pulls = np.array(pulls, dtype=float)
    matrix = np.zeros((len(pulls), len(pulls)))
    for (one, other), strength in dict(links).items():
        matrix[one, other] = matrix[other, one] = strength
    names = tuple(str(place) for place in range(len(pulls)))
    return Network(names, np.maximum(pulls, 0), np.maximum(-pulls, 0), matrix, dict(pins))


def random_network(rng, size, strengths, pins=0):
    pairs = itertools.combinations(range(size), 2)
    return network_of(
        [rng.randint(-20, 20) / 10 for _ in range(size)],
        {ends: rng.choice(strengths) for ends in pairs if rng.random() < 0.5},
        {place: rng.choice(list(Side)) for place in rng.sample(range(size), min(pins, size))},
    )


def brute_force(network):
    """In exact fractions, so that it sees a tenth beside 2 ** 200."""

    def exact(value):
        return Fraction(value).limit_denominator(10**6)

    def cost(supports):
        text = np.where(supports, network.for_opposition, network.for_support)
        cut = network.links[supports][:, ~supports].ravel()
        return sum(exact(value) for value in [*text, *cut] if value)

    allowed = (
        np.array(sides)
        for sides in itertools.product([False, True], repeat=len(network.speakers))
        if all(sides[place] == (side is Side.SUPPORT) for place, side in network.pins.items())
    )
    return min(allowed, key=lambda supports: (cost(supports), supports.sum())).tolist()


def test_the_graph_that_floating_point_flows_get_wrong():
    a, b, c, s, t = range(5)
    edges = {
        (s, a): 2,
        (s, b): 2,
        (a, b): 1,
        (b, a): 0.1,
        (a, c): 2,
        (a, t): 1,
        (b, t): 1,
        (c, t): 2,
    }
    capacities = np.zeros((5, 5))
    for ends, capacity in edges.items():
        capacities[ends] = capacity

    (side,) = source_sides(np.array([capacities]), np.array([np.arange(5) == s]))

    assert np.flatnonzero(side).tolist() == [b, s]
    assert capacities[side][:, ~side].sum() == pytest.approx(3.1)


@pytest.mark.parametrize(
    "strengths",
    [(0.1, 0.2, 0.3, 1), (0.1, 2.0**31, 2.0**32, 0.7), (0.1, 0.5, 2.0**60, 2.0**200, 2.0**201)],
    ids=["ties", "past 32 bits", "huge"],
)
def test_random_graphs_with_pins_agree_with_brute_force(strengths):
    rng = random.Random(1)
    for _ in range(100):
        network = random_network(rng, rng.randint(1, 6), strengths, pins=rng.randint(0, 4))
        assert solve(network).supports.tolist() == brute_force(network)


def test_the_cost_equals_the_flow_that_networkx_finds():
    rng = random.Random(2)
    for size in range(5, 45, 3):
        network = random_network(rng, size, [rng.randint(1, 150) / 1000 for _ in range(9)])
        graph = nx.DiGraph()
        for one, other in np.argwhere(network.links):
            graph.add_edge(one, other, capacity=round(network.links[one, other] * 1000))
        for place in range(size):
            graph.add_edge("s", place, capacity=round(network.for_support[place] * 1000))
            graph.add_edge(place, "t", capacity=round(network.for_opposition[place] * 1000))

        assert solve(network).cost == pytest.approx(nx.maximum_flow_value(graph, "s", "t") / 1000)


def test_a_tie_goes_to_the_fewest_supporters_in_any_order():
    pulls = {"a": 0.1, "b": 0.2, "c": -0.3, "d": 0.0, "e": 1.0}
    references = [Reference("x", 0, "a", "c", 1, 5), Reference("y", 0, "b", "c", 1, 5)]
    for order in itertools.permutations(pulls):
        nodes = [SpeakerNode(who, 1, max(pulls[who], 0), max(-pulls[who], 0)) for who in order]
        labels = cut_graph(graph_of(nodes, references)).labels
        assert [who for who, side in labels.items() if side is Side.SUPPORT] == ["e"]


def test_a_faint_pull_decides_between_two_huge_links():
    links = {(0, 1): 1e18, (1, 2): 1e18}
    pins = {0: Side.SUPPORT, 2: Side.OPPOSE}
    assert solve(network_of([-5, 1e-8, 5], links, pins)).supports.tolist() == [True, True, False]
    assert solve(network_of([-5, -1e-8, 5], links, pins)).supports.tolist() == [True, False, False]


def test_many_pins_hold_against_the_strongest_links():
    nodes = [SpeakerNode(f"{n:03}", 1, 1, 0, "R", 1) for n in range(120)]
    pins = {node.speaker: list(Side)[n % 2] for n, node in enumerate(nodes[:100])}

    cut = cut_graph(graph_of(nodes), Scenario({LinkKind.PARTY: float("inf")}, pins=pins))

    assert pins.items() <= cut.labels.items()
    assert np.isfinite(cut.cost)


@pytest.mark.parametrize("pulls", [[], [0.0], [0.0, 0.0, 0.0]])
def test_a_debate_with_nothing_to_go_on_has_a_result(pulls):
    cut = solve(network_of(pulls))
    assert (cut.cost, cut.supports.tolist()) == (0, [False] * len(pulls))


def graph_of(nodes, references=(), similarities=()):
    strengths = Strengths(dict.fromkeys(LinkKind, 1.0))
    return DebateGraph(
        "d", "paper", tuple(nodes), tuple(references), tuple(similarities), 2, strengths
    )


ANN_AND_BOB = graph_of(
    [SpeakerNode("Ann", 2, 9, 0, "D", 2), SpeakerNode("Bob", 3, 0, 9, "D", 0.25)],
    [
        Reference("1", 0, "Ann", "Bob", 3, 1.0),
        Reference("2", 0, "Bob", "Ann", 1, 0.25),
        Reference("2", 1, "Bob", "Ann", -1, 4),
        Reference("2", 2, "Bob", "Bob", 5, 4),
    ],
    [Similarity(("Ann", "Bob"), 2)],
)


@pytest.mark.parametrize(
    ("scenario", "cost"),
    [
        (Scenario(), 1.25 + 0.5 + 2),
        (Scenario(theta=1), 1 + 0.5 + 2),
        (Scenario(alphas={LinkKind.PARTY: 4}), 1.25 + 2 + 2),
        (Scenario(off=frozenset({LinkKind.SIMILARITY})), 1.25 + 0.5),
        (Scenario(links={(LinkKind.REFERENCE, ("Ann", "Bob")): 3}), 3 + 0.5 + 2),
        (Scenario(pins={"Ann": Side.OPPOSE, "Nobody": Side.SUPPORT}), 9),
    ],
)
def test_each_part_of_a_scenario_reaches_the_cost(scenario, cost):
    assert cut_graph(ANN_AND_BOB, scenario).cost == pytest.approx(cost)


@pytest.mark.parametrize("strength", [-1, float("nan")])
def test_a_strength_that_no_cut_can_take_is_refused(strength):
    with pytest.raises(Refusal, match="0 or more"):
        cut_graph(ANN_AND_BOB, Scenario({LinkKind.PARTY: strength}))
