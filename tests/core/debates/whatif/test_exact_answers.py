from dataclasses import replace
from itertools import pairwise

import pytest

from core.debates.debate import Side
from core.debates.graph import Scenario
from core.debates.stance.cut import solve
from core.debates.stance.network import NetworkBuilder
from core.debates.whatif.curves import Curve, curve, stretches, summed
from core.debates.whatif.margins import Margin, margins, next_to_check
from core.debates.whatif.outcome import DebateInputs, Outcome
from core.debates.whatif.parameters import Parameter
from core.debates.whatif.scenarios import Corrections, with_link, with_pin
from tests.core.debates.whatif.small_graphs import cheapest, cost, party_network, random_debate

SEEDS = range(40)
NUDGE = 1e-5


def differing(labels, others):
    return tuple(speaker for speaker in labels if labels[speaker] is not others[speaker])


def test_margins_and_who_would_flip_too_equal_brute_force():
    for graph, scenario in map(random_debate, SEEDS):
        labels = cheapest(graph, scenario)
        found = margins(NetworkBuilder(graph).network(scenario))

        assert found.keys() == labels.keys() - scenario.pins.keys()
        for speaker, margin in found.items():
            forced = cheapest(graph, with_pin(scenario, speaker, labels[speaker].other))
            extra = cost(graph, scenario, forced) - cost(graph, scenario, labels)
            assert margin.cost == pytest.approx(float(extra), abs=1e-8)
            assert {speaker, *margin.followers} == set(differing(labels, forced))


@pytest.mark.parametrize("strength", [1, 4, 16])
@pytest.mark.parametrize("has_ties", [False, True])
def test_margins_among_parties_equal_one_pinned_cut_for_each_speaker(strength, has_ties):
    for seed in range(3):
        network = party_network(32, strength, seed, has_ties)
        cut = solve(network)

        for speaker, margin in margins(network).items():
            place = network.speakers.index(speaker)
            forced = solve(network.pinned(place, cut.labels[speaker].other))
            assert margin.cost == pytest.approx(forced.cost - cut.cost, abs=1e-7)
            assert {speaker, *margin.followers} == set(differing(cut.labels, forced.labels))


def test_the_labelling_holds_up_to_a_tipping_point_and_changes_past_it():
    tipped = 0
    for graph, scenario in map(random_debate, range(120)):
        ((link, strength),) = scenario.links.items()
        labels = cheapest(graph, scenario)
        point = Outcome(DebateInputs(graph, Corrections(), {}), scenario).tipping_point(link)

        def at(value, graph=graph, scenario=scenario, link=link):
            return cheapest(graph, with_link(scenario, link, max(value, 0)))

        if point is None:
            assert at(0) == at(1000) == labels
            continue
        tipped += 1
        onwards = NUDGE if labels[link[1][0]] is not labels[link[1][1]] else -NUDGE
        assert differing(labels, at(point.strength + onwards)) == point.flips != ()
        assert at(point.strength - onwards) == labels
        assert (point.strength - strength) * onwards >= 0
    assert tipped > 30


@pytest.mark.parametrize("parameter", Parameter)
def test_a_curve_has_every_breakpoint_that_brute_force_has(parameter):
    breakpoints = 0
    for graph, scenario in map(random_debate, SEEDS):
        builder = NetworkBuilder(graph)
        found = stretches(builder, scenario, parameter)
        breakpoints += len(found) - 1
        ends = [start for start, _ in found] + [parameter.reach(graph)]
        scores = [each.score + NUDGE for each in graph.references if parameter is Parameter.THETA]

        # Along an α, a labelling that is cheapest at both ends of a stretch is so between them.
        for (low, high), (_, supports) in zip(pairwise(ends), found, strict=True):
            for value in [low + NUDGE, high - NUDGE, *(s for s in scores if low < s < high)]:
                labels = cheapest(graph, parameter.turned(scenario, value))
                assert [side is Side.SUPPORT for side in labels.values()] == supports.tolist()
    assert breakpoints >= 5


def test_a_curve_counts_only_speakers_with_a_vote_and_no_pin():
    graph, _ = random_debate(0)
    scenario = Scenario(pins={"a": Side.SUPPORT})
    votes = {"a": Side.SUPPORT, "b": Side.OPPOSE, "c": Side.SUPPORT}
    found = curve(NetworkBuilder(graph), scenario, Parameter.REFERENCE, votes)

    assert found.out_of == 2
    for alpha in (0.013, 0.47, 1.9):
        labels = cheapest(graph, Parameter.REFERENCE.turned(scenario, alpha))
        assert found.at(alpha) == sum(labels[speaker] is votes[speaker] for speaker in "bc")


def test_the_curve_of_a_kind_that_is_off_shows_what_switching_it_on_would_do():
    graph, scenario = random_debate(0)
    votes = dict.fromkeys("abcdef", Side.SUPPORT)
    off = replace(scenario, off=frozenset({Parameter.REFERENCE.kind}))

    on_and_off = [
        curve(NetworkBuilder(graph), each, Parameter.REFERENCE, votes) for each in (scenario, off)
    ]
    assert on_and_off[0] == on_and_off[1]


def test_the_curve_for_all_debates_is_the_sum_of_theirs():
    total = summed([Curve((0.0, 1.0), (3, 5), 6), Curve((0.0, 0.5, 1.0), (2, 1, 4), 4)])

    assert total == Curve((0.0, 0.5, 1.0), (5, 4, 9), 10)


def test_next_to_check_is_the_smallest_margin_and_nobody_once_all_are_pinned():
    assert next_to_check({"a": Margin(2, ()), "c": Margin(1, ()), "b": Margin(1, ())}) == "b"
    assert next_to_check({}) is None


def test_next_to_check_shares_a_margin_among_all_who_would_flip():
    assert next_to_check({"alone": Margin(1, ()), "leader": Margin(2, ("a", "b"))}) == "leader"
