from functools import cache

import numpy as np
import pytest
from scipy.stats import binomtest

from core.statistics.estimates import Hits
from core.statistics.sampling import exact_interval, size_for_width


@pytest.mark.parametrize(("population", "drawn"), [(12, 10), (40, 10), (1_500, 30)])
def test_the_interval_covers_the_share_in_95_of_100_simulated_samples(population, drawn):
    interval = cache(lambda right: exact_interval(Hits(right, drawn), population))
    for share in 0.3, 0.5, 0.75, 0.9, 0.98, 1:
        hits = round(share * population)
        samples = np.random.default_rng(0).hypergeometric(hits, population - hits, drawn, 4_000)
        covered = [interval(it)[0] <= hits / population <= interval(it)[1] for it in samples]
        assert np.mean(covered) >= 0.945


def test_in_a_vast_population_it_is_clopper_and_pearsons():
    expected = binomtest(17, 20).proportion_ci()
    assert exact_interval(Hits(17, 20), 100_000) == pytest.approx(tuple(expected), abs=1e-3)


def test_the_advised_size_gives_about_the_width():
    size = size_for_width(Hits(8, 10), 1_000, 0.2)
    low, high = exact_interval(Hits(round(0.75 * size), size), 1_000)
    assert 0.18 < high - low <= 0.2
