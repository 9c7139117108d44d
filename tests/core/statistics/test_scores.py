import random

import pytest
from scipy.stats import binom
from sklearn import metrics

from core.statistics.scores import score


@pytest.mark.parametrize("seed", range(5))
def test_the_figures_equal_scikit_learns(seed):
    chooser = random.Random(seed)
    gold, predicted = (chooser.choices("abc", [5, 3, 1], k=80) for _ in range(2))

    scores = score(gold, predicted, chooser.choices(range(20), k=80), "abc", seed)

    assert scores.accuracy.value == pytest.approx(metrics.accuracy_score(gold, predicted))
    assert scores.macro_f1.value == pytest.approx(
        metrics.f1_score(gold, predicted, average="macro")
    )
    assert scores.balanced_accuracy.value == pytest.approx(
        metrics.balanced_accuracy_score(gold, predicted)
    )
    for name, *expected in zip(
        "abc", *metrics.precision_recall_fscore_support(gold, predicted), strict=True
    ):
        own = scores.by_class[name]
        assert [own.precision.value, own.recall.value, own.f1.value, own.count] == pytest.approx(
            expected
        )


def test_the_interval_is_binomial_for_lone_sentences_and_wider_for_those_of_few_documents():
    gold, predicted = "a" * 100, "a" * 55 + "b" * 45

    alone = score(gold, predicted, range(100), "ab", 0).accuracy.interval
    together = score(gold, predicted, [n // 10 for n in range(100)], "ab", 0).accuracy.interval

    assert alone == pytest.approx([end / 100 for end in binom.interval(0.95, 100, 0.55)], abs=0.015)
    assert together[0] < alone[0] - 0.1


def test_a_figure_with_nothing_to_divide_by_is_undefined():
    scores = score("aa", "aa", [1, 2], "ab", 0)

    assert scores.macro_f1.value is None
    assert (scores.by_class["b"].precision.value, scores.by_class["b"].recall.value) == (None, None)
