"""Random small debates, and their cheapest labellings found by trying every one."""

import itertools
import random
from dataclasses import replace
from fractions import Fraction

import numpy as np

from core.debates.debate import Side
from core.debates.graph import (
    DebateGraph,
    LinkKind,
    Mover,
    MoverOdds,
    Reference,
    Scenario,
    Similarity,
    SpeakerNode,
    Strengths,
    pair,
)
from core.debates.stance.network import Network


def random_debate(seed):
    """Odd seeds use round numbers, so that labellings tie."""
    dice = random.Random(seed)

    def number(most):
        return dice.randint(0, 4) * most / 4 if seed % 2 else round(dice.uniform(0, most), 3)

    names = list("abcdef"[: dice.choice([2, 3, 4, 4, 4, 5, 6, 6])])
    nodes = [
        SpeakerNode(name, 1, number(2), number(2), dice.choice(["D", "R", None]), number(0.5))
        for name in names
    ]
    references = [
        Reference(f"speech {index}", 0, *dice.sample(names, 2), number(4) - 1, number(2))
        for index in range(dice.randint(0, 9))
    ]
    similarities = [Similarity(pair(*dice.sample(names, 2)), number(1)) for _ in range(3)]
    strengths = Strengths({kind: number(1) for kind in LinkKind}, theta=dice.choice([0, 1]))
    graph = DebateGraph(
        "debate", "tuned", tuple(nodes), tuple(references), tuple(similarities),
        mu=1.0, strengths=strengths,
    )  # fmt: skip
    scenario = Scenario(
        links={(LinkKind.REFERENCE, pair(*dice.sample(names, 2))): number(1)},
        pins={name: dice.choice(list(Side)) for name in names if dice.random() < 0.15},
    )
    if len(names) == 4:  # then a party weight is exactly half of how sure the party is
        odds = MoverOdds(number(2), number(2), -number(2), {"D": {"R": number(4) - 2}})
        graph = replace(graph, mover=Mover(names[0], dice.choice(["D", "R", None]), odds))
    return graph, scenario


def party_network(size, strength, seed=0, has_ties=False):
    """Two parties whose text says nothing of their side, so that a whole bloc is easily tipped."""
    dice = np.random.default_rng(seed)
    parties, pulls, sureness = (
        dice.integers(2, size=size),
        dice.normal(size=size),
        dice.random(size),
    )
    if has_ties:
        pulls, sureness = np.sign(pulls), np.ones(size)
    links = strength / size * np.outer(sureness, sureness) * (parties[:, np.newaxis] == parties)
    np.add.at(links, tuple(dice.integers(size, size=(2, size))), 0.25)  # references
    links = np.triu(links, 1) + np.triu(links, 1).T
    return Network(tuple(map(str, range(size))), pulls.clip(0), (-pulls).clip(0), links)


def cost(graph, scenario, labels):
    """Straight from the definition, in exact arithmetic, sharing no code with the solver."""
    alphas = {**graph.strengths.alphas, **scenario.alphas}
    theta = graph.strengths.theta if scenario.theta is None else scenario.theta
    weights = [
        (LinkKind.REFERENCE, pair(each.source, each.target), exact(each.weight))
        for each in graph.references
        if each.score >= theta * graph.mu
    ]
    weights += [(LinkKind.SIMILARITY, it.speakers, exact(it.weight)) for it in graph.similarities]
    weights += [
        (LinkKind.PARTY, (a.speaker, b.speaker), exact(a.party_weight) * exact(b.party_weight))
        for a, b in itertools.combinations(graph.nodes, 2)
        if a.party is not None and a.party == b.party
    ]
    links = [
        (ends, exact(alphas[kind]) * weight)
        for kind, ends, weight in weights
        if (kind, ends) not in scenario.links
    ]
    links += [(ends, exact(strength)) for (_, ends), strength in scenario.links.items()]
    text = sum(
        exact(node.for_opposition if labels[node.speaker] is Side.SUPPORT else node.for_support)
        for node in graph.nodes
    )
    mover = sum(
        exact(alphas[LinkKind.MOVER]) * abs(pull)
        for speaker, pull in mover_pulls(graph).items()
        if (pull > 0) != (labels[speaker] is Side.SUPPORT)
    )
    return text + mover + sum(strength for (a, b), strength in links if labels[a] is not labels[b])


def mover_pulls(graph):
    if graph.mover is None:
        return {}
    first, *others = graph.nodes
    given, odds = graph.mover.given_party, graph.mover.odds
    party, sureness = (given, 1) if given else (first.party, 2 * exact(first.party_weight))
    return {first.speaker: exact(odds.mover)} | {
        node.speaker: sureness * 2 * exact(node.party_weight) * exact(odds.of(node.party, party))
        for node in others
        if node.party and party
    }


def cheapest(graph, scenario):
    names = [node.speaker for node in graph.nodes]
    choices = [[scenario.pins[name]] if name in scenario.pins else list(Side) for name in names]
    labellings = (dict(zip(names, sides, strict=True)) for sides in itertools.product(*choices))
    return min(
        labellings,
        key=lambda labels: (cost(graph, scenario, labels), [*labels.values()].count(Side.SUPPORT)),
    )


def exact(number):
    return Fraction(str(number))
