import numpy as np
import pytest
from scipy.special import expit, logit
from scipy.stats import binomtest
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

from core.findings.estimator import ShareSample, difference, estimate_shares
from core.statistics.estimates import Estimate


def sample_of(documents, weights, judged, predicted):
    """Of one label. NaN is for what proved to be no sentence."""
    judged = np.array(judged, float)
    columns = np.nan_to_num(judged)[:, None], np.array(predicted, float)[:, None]
    return ShareSample(documents, weights, *columns, counts=~np.isnan(judged))


def simple_sample(judged, predicted):
    return sample_of(np.arange(len(judged)), np.ones(len(judged)), judged, predicted)


def estimate_share(sample, predicted_mean, unknown=0):
    return estimate_shares(sample, predicted_mean, unknown=unknown)[0]


def test_the_estimate_is_the_regression_line_at_the_populations_mean():
    random = np.random.default_rng(0)
    predicted, weights = random.random(80), random.uniform(1, 3, 80)
    judged = (random.random(80) < predicted).astype(float)
    line = np.polyfit(predicted, judged, 1, w=np.sqrt(weights))

    estimate = estimate_share(sample_of(np.arange(80) // 4, weights, judged, predicted), 0.3)

    assert estimate.value == pytest.approx(np.polyval(line, 0.3))


@pytest.mark.parametrize("with_label", [0, 3, 200, 400])
def test_without_a_model_the_interval_is_the_exact_binomial_one(with_label):
    judged = np.arange(400) < with_label

    estimate = estimate_share(simple_sample(judged, np.zeros(400)), 0)

    assert estimate.value == with_label / 400
    assert estimate.interval == pytest.approx(binomtest(with_label, 400).proportion_ci(), abs=1e-3)


def test_a_model_that_is_worse_than_chance_is_ignored():
    judged = np.arange(40) < 10

    assert estimate_share(simple_sample(judged, 1.0 - judged), 0.1).value == 0.25


def test_repeating_each_documents_judgment_makes_it_no_surer():
    judged = (np.arange(40) < 10).astype(float)
    repeated = sample_of(np.arange(400) // 10, np.ones(400), judged.repeat(10), np.zeros(400))

    assert estimate_share(repeated, 0).interval == pytest.approx(
        estimate_share(simple_sample(judged, np.zeros(40)), 0).interval
    )


def test_what_proved_to_be_no_sentence_is_left_out_of_the_share():
    """The model takes the junk, a third of the corpus, for opinion."""
    judged = [1] * 10 + [0] * 30 + [np.nan] * 20
    predicted = np.nan_to_num(judged, nan=1)

    assert estimate_share(simple_sample(judged, predicted), 0.5).value == pytest.approx(0.25)


def test_the_interval_allows_anything_of_what_could_not_be_drawn():
    sample = simple_sample(np.arange(400) < 200, np.zeros(400))
    low, high = estimate_share(sample, 0).interval

    assert estimate_share(sample, 0, unknown=0.02).interval == pytest.approx(
        (0.98 * low, 0.98 * high + 0.02)
    )


def test_many_judgments_are_not_enough_if_a_few_documents_carry_the_weight():
    weights = np.where(np.arange(100) < 3, 100.0, 1.0)

    assert not sample_of(np.arange(100), weights, np.ones(100), np.zeros(100)).is_even_enough


@pytest.mark.parametrize(("documents", "sentences"), [(12, 3), (35, 1), (25, 4), (100, 4)])
@pytest.mark.parametrize(
    ("typical", "clustering", "model_error"),
    [(0.5, 1, 1), (0.97, 1, 1), (0.01, 2, 0.2), (0.2, 3, 3)],
)
def test_intervals_hold_the_truth(typical, clustering, model_error, documents, sentences):
    """The model is biased, and documents with more of the label are twice as likely to be drawn."""
    random = np.random.default_rng(0)
    odds = logit(typical) + clustering * random.normal(size=(1000, 1))
    odds = odds + 1.5 * random.normal(size=(1000, 10))
    judged = (random.random(odds.shape) < expit(odds)).astype(float)
    predicted = expit(odds - 1 + model_error * random.normal(size=odds.shape))
    chances = 1.0 + (judged.mean(axis=1) > judged.mean())
    truth, predicted_mean, held = judged.mean(), predicted.mean(), []

    for _ in range(200):
        rows = random.choice(1000, documents, p=chances / chances.sum()).repeat(sentences)
        drawn = rows, random.integers(10, size=len(rows))
        sample = sample_of(rows, 1 / chances[rows], judged[drawn], predicted[drawn])
        if sample.is_even_enough:
            low, high = estimate_share(sample, predicted_mean).interval
            held.append(low <= truth <= high)

    assert len(held) > 150
    assert np.mean(held) >= 0.93


def test_the_shares_of_all_labels_add_up_and_a_well_predicted_one_gives_way_least():
    random = np.random.default_rng(0)
    judged = np.eye(3)[random.integers(3, size=90)]
    predicted = np.stack([judged[:, 0], 1 - judged[:, 0], np.zeros(90)], axis=1)
    sample = ShareSample(np.arange(90), np.ones(90), judged, predicted)

    shares = estimate_shares(sample, np.array([0.2, 0.8, 0]), [(None, [0, 1, 2])])

    assert sum(it.value for it in shares) == pytest.approx(1)
    assert shares[0].value == pytest.approx(0.2)


def test_a_difference_has_newcombes_interval_if_its_parts_have_wilsons():
    wilsons = [
        Estimate(hits / size, proportion_confint(hits, size, method="wilson"))
        for hits, size in ((56, 70), (48, 80))
    ]

    found = difference(*wilsons)

    assert found.value == pytest.approx(0.2)
    assert found.interval == pytest.approx(confint_proportions_2indep(56, 70, 48, 80, "newcomb"))
