import numpy as np
import pytest
from scipy.stats import binomtest, fisher_exact

from core.statistics.rates import clustered_rate, worse_groups


@pytest.mark.parametrize(("errors", "count"), [(0, 7), (3, 5), (5, 5), (40, 200)])
def test_sentences_from_separate_documents_get_the_exact_interval(errors, count):
    rate = clustered_rate([n < errors for n in range(count)], range(count))

    assert rate.interval == pytest.approx(binomtest(errors, count).proportion_ci())


def test_errors_that_come_document_by_document_count_as_their_documents():
    documents = [n // 10 for n in range(60)]

    rate = clustered_rate([document < 2 for document in documents], documents)

    assert rate.interval == pytest.approx(binomtest(2, 6).proportion_ci())


@pytest.mark.parametrize("errors", range(6, 14))
@pytest.mark.parametrize("others", [0, 19])
def test_a_group_is_worse_by_fishers_test_allowing_for_the_other_groups(errors, others):
    wrong = {*range(errors), *range(20, 200, 5)}
    groups = {"tested": range(20)} | {n: range(20 + 5 * n, 25 + 5 * n) for n in range(others)}

    worse = worse_groups(groups, wrong, {id: id for id in range(200)})

    chance = fisher_exact([[errors, 20 - errors], [36, 144]], alternative="greater").pvalue
    assert worse == ({"tested"} if chance * (others + 1) <= 0.05 else set())


def test_where_no_group_is_worse_one_is_seldom_named_though_errors_cluster():
    random, documents = np.random.default_rng(0), {id: id // 8 for id in range(320)}
    sources = {n: range(16 * n, 16 * n + 16) for n in range(20)}
    alarms = 0
    for _ in range(100):
        rates = random.beta(1, 3, 40).repeat(8)
        wrong = set(np.flatnonzero(random.random(320) < rates).tolist())
        alarms += bool(worse_groups(sources, wrong, documents))

    assert alarms <= 5
