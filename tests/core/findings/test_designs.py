"""Seeded simulations of whole studies, in designs that are hard to weight.

AISLE_STUDIES sets how many each has. The bars allow for the error of so few.
"""

import os
from functools import partial
from random import Random
from statistics import fmean, pstdev

import pytest

from core.coding.rounds import drawing
from core.corpus.store.documents import drawable_sentences
from tests.core.findings import designs
from tests.core.findings.designs import World, simulate

pytestmark = pytest.mark.slow

STUDIES = int(os.environ.get("AISLE_STUDIES", "100"))
TWO_TEAMS = [{"documents": 100, "names": names} for names in (("Ann", "Bo"), ("Cy", "Dee"))]
POSTS = {"sentences": 1, "documents": 150}
PRACTICE = {"sentences": 1, "documents": 40, "is_practice": True, "label": "1"}


@pytest.fixture(autouse=True)
def remembering_documents(monkeypatch):
    """Telling boilerplate takes a quarter of the time, and is the same in every study."""
    known = {}

    def drawable(study, document):
        if document not in known:
            known[document] = drawable_sentences(study, document)
        return known[document]

    monkeypatch.setattr(drawing, "drawable_sentences", drawable)


def check(errors, held):
    for key, each in errors.items():
        assert abs(fmean(each)) < 0.01 + 3 * pstdev(each) / len(each) ** 0.5, key
        assert fmean(held[key]) >= 0.93 - 2 * (0.93 * 0.07 / len(each)) ** 0.5, key
    assert fmean(it for each in held.values() for it in each) >= 0.93


@pytest.mark.parametrize(
    ("corpus", "rounds", "slips"),
    [
        (designs.two_lengths, TWO_TEAMS, 0),
        (designs.quoting_posts, [{"documents": 100}], 0),
        (designs.reposts, [POSTS, POSTS | {"overlap": 9}], 0),
        (designs.reposts, [PRACTICE, POSTS | {"documents": 300}], 0),
        (designs.reposts, [POSTS | {"documents": 300, "part": 0.6}], 0.3),
    ],
    ids=["two teams", "quotes", "reposts", "practice", "slips and gaps"],
)
def test_designs_with_copies_and_repeated_rounds(study, corpus, rounds, slips):
    world = World(Random(0), slips)
    world.add(study, corpus(world))

    errors, held = simulate(world, study, [partial(world.round, **it) for it in rounds], STUDIES)

    assert [len(each) for each in errors.values()] == [STUDIES] * 8
    check(errors, held)


@pytest.mark.parametrize("seed", range(int(os.environ.get("AISLE_DESIGNS", "6"))))
def test_designs_that_a_generator_makes_up(study, seed):
    random = Random(seed)
    world = World(random, slips=random.choice([0, 0.2]))
    world.add(study, designs.random_documents(world, random.choice([300, 1000])))
    if seed % 2:
        designs.add_fair_model(world, study)
    steps = designs.random_steps(world)
    print(f"\n{len(world.documents)} documents, slips {world.slips}: {', '.join(steps)}")

    top_up = partial(designs.top_up, world)
    errors, held = simulate(world, study, [*steps.values(), top_up], STUDIES)

    assert len(errors["share", "gap"]) >= 0.8 * STUDIES
    check(errors, held)
