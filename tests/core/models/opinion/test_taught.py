import numpy as np
import pytest

from core.models.opinion.regression import (
    balanced,
    half_balanced,
    regress,
    regress_without_base_rate,
)

TERMS = np.column_stack([np.random.default_rng(0).normal(size=25), np.ones(25)])
PENALTIES, OFFSETS = np.array([10.0, 3.0]), np.zeros((25, 3))
ALL_NEUTRAL = np.tile([0.0, 0.0, 1.0], (25, 1))
TAUGHT = np.ones(25, bool)


def test_without_taught_labels_nothing_differs():
    found = regress_without_base_rate(TERMS, ALL_NEUTRAL, PENALTIES, OFFSETS, ~TAUGHT)

    assert found == pytest.approx(regress(TERMS, ALL_NEUTRAL, PENALTIES, OFFSETS))
    assert half_balanced(ALL_NEUTRAL, ~TAUGHT) == pytest.approx(balanced(ALL_NEUTRAL))


def test_taught_labels_of_one_polarity_hardly_make_it_likelier_elsewhere():
    as_judged = regress(TERMS, ALL_NEUTRAL, PENALTIES, OFFSETS)

    as_taught = regress_without_base_rate(TERMS, ALL_NEUTRAL, PENALTIES, OFFSETS, TAUGHT)

    assert abs(as_taught).max() < abs(as_judged).max() / 10


def test_taught_labels_still_show_which_cue_goes_with_which_polarity():
    by_cue = np.eye(3)[(TERMS[:, 0] < 0).astype(int)]

    positive, negative, _ = regress_without_base_rate(TERMS, by_cue, PENALTIES, OFFSETS, TAUGHT)[0]

    assert positive > 0.2 > -0.2 > negative
