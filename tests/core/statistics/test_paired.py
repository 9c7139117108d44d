import numpy as np
import pytest
from scipy.stats import bootstrap
from sklearn.metrics import f1_score

from core.statistics.scores import PairedItem, paired_test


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
            items.append(PairedItem(len(items), document, gold, first, second))
    return items


def test_the_difference_and_its_interval_are_those_of_scikit_learn_and_scipy():
    items = noisy_items()
    gold, first, second = (
        np.array([getattr(item, name) for item in items]).reshape(80, 6)
        for name in ("gold", "first", "second")
    )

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
    found = paired_test(items).macro_f1

    scores = [f1_score(gold.ravel(), it.ravel(), average="macro") for it in (first, second)]
    assert found.difference.value == pytest.approx(scores[0] - scores[1])
    assert found.difference.interval == pytest.approx(oracle.confidence_interval, abs=0.004)
    assert found.first.interval[0] < found.second.interval[1]
    assert found.difference.interval[0] > 0


def test_with_gold_of_one_class_only_accuracy_is_defined():
    test = paired_test([PairedItem(1, 1, "a", "a", "b"), PairedItem(2, 2, "a", "a", "a")])

    assert test.macro_f1.difference.value is None
    assert test.accuracy.difference.value == 0.5
    assert ([it.id for it in test.only_first_right], test.only_second_right) == ([1], ())
