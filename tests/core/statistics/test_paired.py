import numpy as np
import pytest
from scipy.stats import bootstrap
from sklearn.metrics import f1_score

from core.coding.codebook.labels import Level
from core.coding.codebook.questions import FACT_OR_OPINION
from core.models.runs import Model, Task
from core.models.scoring.comparisons import ModelLabels, compare
from core.models.scoring.scorer import Gold
from core.statistics.scores import paired_test


def noisy_items(documents=80, each=6):
    """Documents differ much in how hard they are, and the first model is a little better."""
    dice = np.random.default_rng(0)
    items = []
    for document in range(documents):
        hardness = dice.uniform(0, 0.6)
        for _ in range(each):
            gold, wrong = dice.permutation(["a", "b", "c"])[:2]
            luck = dice.random()
            first, second = (wrong if luck < hardness + more else gold for more in (0, 0.04))
            items.append((gold, first, second, document))
    return items


def test_the_difference_and_its_interval_are_those_of_scikit_learn_and_scipy():
    items = noisy_items()
    columns = list(zip(*items, strict=True))
    gold, first, second = (np.array(column).reshape(80, 6) for column in columns[:3])

    def macro_f1(said, documents):
        truth, guess = gold[documents].ravel(), said[documents].ravel()
        overlaps = [(truth == c, guess == c) for c in "abc"]
        return np.mean([2 * (t & g).sum() / (t.sum() + g.sum()) for t, g in overlaps])

    oracle = bootstrap(
        [np.arange(80)],
        lambda documents: macro_f1(first, documents) - macro_f1(second, documents),
        n_resamples=1500,
        method="percentile",
        random_state=1,
    )
    found = paired_test(*columns, seed=0).macro_f1

    scores = [f1_score(gold.ravel(), it.ravel(), average="macro") for it in (first, second)]
    assert found.difference.value == pytest.approx(scores[0] - scores[1])
    assert found.difference.interval == pytest.approx(oracle.confidence_interval, abs=0.004)
    assert found.first.interval[0] < found.second.interval[1]
    assert found.difference.interval[0] > 0


def test_with_gold_of_one_class_only_accuracy_is_defined():
    gold = Gold(FACT_OR_OPINION, Level.FINE, ["fact"], {1: "fact", 2: "fact"}, {1: 1, 2: 2})
    first, second = (
        ModelLabels(Model(Task.SENTENCES, label), {1: label, 2: "fact"})
        for label in ("fact", "opinion")
    )

    comparison = compare(gold, first, second)

    test = comparison.test

    assert test.macro_f1.difference.value is None
    assert test.accuracy.difference.value == 0.5
    assert (list(comparison.only_first_right), comparison.only_second_right) == ([1], {})
