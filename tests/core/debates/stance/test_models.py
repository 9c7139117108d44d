"""The two models' formulas and tuning, worked out again from the classifiers' scores."""

import itertools
import random
from statistics import fmean, stdev

import numpy as np
import pytest

from core.debates.graph import LinkKind, Scenario
from core.debates.stance import paper, tuned
from core.debates.stance.cut import StrengthGrid, cut_graph
from core.debates.stance.folds import Folds
from core.debates.stance.learner import Learner
from core.debates.stance.network import NetworkBuilder
from tests.core.debates.stance.made_up import corpus, graphs

RECORDED = corpus(6, speakers=14)
DEBATE = "Council 0"
PLAN = Folds(RECORDED, seed=0).cross_validation()[DEBATE]


@pytest.fixture(scope="module")
def learner():
    return Learner(RECORDED, ["bill"], lambda: None)


def test_the_papers_strengths_follow_its_formulas(learner):
    model = paper.PaperModel(learner)
    graph, known = model.graph(DEBATE, PLAN), model.training(PLAN)
    speeches = model.vote_scores(DEBATE, known).items
    scores = [each.score for each in model.reference_scores(DEBATE, known).items]
    sigma = stdev(each.score for each in speeches)

    for node in graph.nodes:
        own = [each.score for each in speeches if each.example.speaker == node.speaker]
        support = sum(min(max((1 + d / (2 * sigma)) / 2, 0), 1) for d in own)
        assert (node.for_support, node.for_opposition) == pytest.approx(
            (support, len(own) - support)
        )
        assert node.party_weight == len(own)
    assert graph.mu == pytest.approx(fmean(score for score in scores if score >= 0))
    assert [each.weight for each in graph.references] == pytest.approx(
        [min(max(each.score, 0) / (4 * stdev(scores)), 1) for each in graph.references]
    )


def test_with_true_party_the_tuned_model_links_a_party_by_one_over_the_speakers(learner):
    graph = tuned.TunedModel(learner, true_party=True).graph(DEBATE, PLAN)
    links = NetworkBuilder(graph).weights(LinkKind.PARTY, theta=0)
    assert links[0, :4] == pytest.approx([0, 0, 1 / 14, 0])
    assert graph.strengths.alphas[LinkKind.SIMILARITY] == 0


def test_a_grid_solved_as_a_stack_gives_the_cuts_of_its_points_one_by_one(learner):
    graph = paper.PaperModel(learner, theta=paper.ZERO).graph(DEBATE, PLAN)
    grid = paper.GRID

    expected = [
        cut_graph(graph, Scenario(dict(zip(grid.alphas, values, strict=True)))).supports
        for values in itertools.product(*grid.alphas.values())
    ]

    assert len(np.unique(expected, axis=0)) > 1
    assert (grid.labellings(graph, lambda: None).reshape(len(expected), -1) == expected).all()


def test_the_best_strengths_win_and_the_papers_ties_go_to_the_smaller():
    hits = np.zeros(paper.GRID.shape)
    hits[2:, 1:, :] = 1
    hits[3:, 0, 0] = 0.5

    assert list(paper.GRID.best([hits]).values()) == [1.0, 0.0001, 0.0]
    assert list(paper.GRID.best([hits], [LinkKind.REFERENCE]).values()) == [1.5, 0.0, 0.0]


def test_the_tuned_model_settles_between_two_peaks_that_the_debates_split_over():
    weak, strong = np.zeros((2, *tuned.GRID.shape))
    weak[1, 0] = strong[5, 0] = 1

    assert list(tuned.GRID.best([weak, strong] * 10).values()) == [0.2, 0.0, 1.0]
    assert list(tuned.GRID.best([weak] * 19 + [strong]).values()) == [0.05, 0.0, 1.0]
    assert tuned.GRID.best([]) == tuned.GRID.usual


def test_ten_folds_train_on_eight_tune_on_one_and_try_each_of_the_nine():
    recorded = corpus(20, speakers=2)
    keys = {each.debate.key for each in recorded}

    plans = Folds(recorded, seed=4).cross_validation()

    assert len(set(plans.values())) == 10
    assert plans != Folds(recorded, seed=5).cross_validation()
    assert plans == Folds(random.Random(0).sample(recorded, 20), seed=4).cross_validation()
    for debate, plan in plans.items():
        assert debate in keys - plan.known
        assert sorted(key for it in plan.choices for key in it.development) == sorted(plan.known)
        assert [len(trial.known) for trial in plan.choices] == [16] * 9
        for trial in plan.choices + plan.inner:
            assert trial.known.isdisjoint(trial.development)
            assert trial.known.union(trial.development) <= plan.known


@pytest.mark.parametrize("model", ["tuned", "paper"])
def test_links_are_tuned_once_for_each_fold_however_many_debates_it_has(model, monkeypatch):
    searches, best = [], StrengthGrid.best
    monkeypatch.setattr(StrengthGrid, "best", lambda *it: searches.append(it) or best(*it))

    found = graphs(corpus(20, speakers=4, parties=()), model)

    assert (len(found), len(searches)) == (20, 10)
