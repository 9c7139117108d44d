import random
from dataclasses import replace
from itertools import combinations

import krippendorff
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from statsmodels.stats.inter_rater import aggregate_raters, cohens_kappa, fleiss_kappa

from core.base.errors import Refusal
from core.coding.agreement.figures import MarkSide
from core.coding.agreement.measures import measure_levels
from core.coding.codebook.labels import Level
from core.coding.codebook.questions import DEFAULT_QUESTION
from core.coding.judgments import Judgment
from core.statistics.estimates import Estimate
from tests.judged import measure_agreement


def judgments(*rows, per_document=1):
    """A row for each evaluator, a letter for each sentence, and `-` for no judgment."""
    assert len(set(map(len, rows))) <= 1
    return [
        Judgment(item, item // per_document, f"e{number}", label)
        for number, row in enumerate(rows)
        for item, label in enumerate(row)
        if label != "-"
    ]


def measure(*rows, **options):
    return measure_agreement(judgments(*rows), **options)


def tables(letters):
    def rows(items):
        return st.lists(st.text(letters, min_size=items, max_size=items), min_size=2, max_size=6)

    return st.integers(2, 25).flatmap(rows)


def numbers(rows):
    return np.array([[np.nan if c == "-" else ord(c) for c in row] for row in rows])


@given(tables("abcd---"))
def test_alpha_on_sparse_tables_is_that_of_the_krippendorff_package(rows):
    alpha = measure(*rows, resamples=0).alpha.value
    shared = [column for column in zip(*rows, strict=True) if len(column) - column.count("-") > 1]

    if len({label for column in shared for label in column} - {"-"}) < 2:
        assert alpha is None
    else:
        assert alpha == pytest.approx(
            krippendorff.alpha(numbers(rows), level_of_measurement="nominal")
        )


@given(tables("abc"), st.randoms(use_true_random=False))
def test_fleiss_kappa_is_that_of_statsmodels_whoever_gave_the_judgments(rows, chance):
    assume(len(set("".join(rows))) > 1)
    columns = [
        chance.sample([*column, "-", "-"], len(rows) + 2) for column in zip(*rows, strict=True)
    ]
    sparse = zip(*columns, strict=True)

    expected = fleiss_kappa(aggregate_raters(numbers(rows).T)[0])
    assert measure(*sparse, resamples=0).fleiss_kappa.value == pytest.approx(expected)


@given(tables("abc--"))
@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # statsmodels, about its own z scores
def test_each_pair_that_shares_sentences_has_the_kappa_of_statsmodels(rows):
    found = {pair.evaluators: pair for pair in measure(*rows, resamples=0).pairs}

    for (i, one), (j, other) in combinations(enumerate(rows), 2):
        both = [labels for labels in zip(one, other, strict=True) if "-" not in labels]
        pair = found.get((f"e{i}", f"e{j}"))
        assert (pair.items if pair else 0) == len(both)
        if len({label for labels in both for label in labels}) > 1:
            square = [[both.count((a, b)) for b in "abc"] for a in "abc"]
            assert pair.kappa.value == pytest.approx(cohens_kappa(square).kappa, abs=1e-9)
        elif both:
            assert pair.kappa.value is None


@given(tables("abc--"))
def test_agreement_per_label_and_confusion_count_pairs_of_judgments(rows):
    result = measure(*rows, resamples=0)
    columns = ["".join(column).replace("-", "") for column in zip(*rows, strict=True)]
    pairs = [set(pair) for column in columns for pair in combinations(column, 2)]

    for label, share in result.per_label.items():
        either = sum(label in pair for pair in pairs)
        assert share.value == (pytest.approx(pairs.count({label}) / either) if either else None)
    assert all(count == pairs.count(set(cell)) for cell, count in result.confusion.items())


def test_observed_agreement_gives_each_sentence_the_same_weight():
    assert measure("FF", "FF", "O-").observed.value == pytest.approx((1 / 3 + 1) / 2)


def test_with_one_label_kappa_and_alpha_are_undefined_and_say_why():
    result = measure("FFF", "FFF")

    assert result.observed.value == 1
    for figure in (result.alpha, result.fleiss_kappa, result.pairs[0].kappa):
        assert (figure.value, figure.interval) == (None, None)
        assert "same label" in figure.reason


def test_a_missing_judgment_is_not_a_label():
    result = measure("FFO", "FF-", "-FO")

    assert (result.alpha.value, result.labels) == (1, ("F", "O"))


def test_with_two_three_and_five_judgments_only_fleiss_kappa_is_undefined():
    result = measure("FOF", "FOO", "-FF", "--F", "--F")

    assert result.alpha.value is not None
    assert result.fleiss_kappa.value is None
    assert "from 2 to 5" in result.fleiss_kappa.reason


def test_alpha_of_zero_beside_high_observed_agreement_is_explained():
    result = measure("F" * 10, "F" * 9 + "O")

    assert (result.alpha.show()[:5], result.observed.value) == ("0.000", 0.9)
    assert "95% of the judgments are “F”" in result.remark
    assert measure("FFFFFOOOOO", "FFFFFOOOOF").remark == ""


@pytest.mark.parametrize("rows", [["FOF"], ["FO--", "--FO"], []])
def test_with_nothing_judged_twice_there_are_no_figures(rows):
    result = measure(*rows)

    assert (result.items, result.pairs) == (0, ())
    assert [result.observed.value, result.alpha.value, result.fleiss_kappa.value] == [None] * 3
    assert "Nothing was judged twice" in result.remark


def test_uncertain_is_a_judgment_like_any_other():
    [pair] = measure("FFOOU", "FFOUO").pairs

    assert (pair.items, pair.kappa.value) == (5, 0.375)


def test_the_papers_55_of_100_is_anywhere_from_45_to_64():
    observed = measure("F" * 100, "F" * 55 + "O" * 45, resamples=20_000).observed

    assert observed.value == 0.55
    assert observed.interval == pytest.approx((0.45, 0.645), abs=0.006)


def test_an_interval_is_that_of_resampling_whole_documents_one_by_one():
    chance = np.random.default_rng(1)
    truth = np.repeat(chance.integers(3, size=40), 4)
    is_hard = np.repeat(chance.random(40) < 0.4, 4)
    table = np.array([np.where(is_hard, chance.integers(3, size=160), truth) for _ in range(3)])
    rows = ["".join(map(str, row)) for row in table]
    documents = np.arange(160).reshape(40, 4)
    alphas = [
        krippendorff.alpha(table[:, documents[picked].ravel()], level_of_measurement="nominal")
        for picked in chance.integers(40, size=(1000, 40))
    ]

    by_document = measure_agreement(judgments(*rows, per_document=4)).alpha.interval
    by_sentence = measure(*rows).alpha.interval

    assert by_document == pytest.approx(np.percentile(alphas, [2.5, 97.5]), abs=0.02)
    assert np.ptp(by_document) > 1.3 * np.ptp(by_sentence)


def test_intervals_follow_the_seed_and_not_the_order_of_the_judgments():
    given = judgments("FFOOUFOFOOUF" * 3, "FOOOUFFFOUUF" * 3, per_document=2)
    shuffled = random.Random(0).sample(given, len(given))

    assert measure_agreement(shuffled) == measure_agreement(given)
    assert measure_agreement(given, seed=1).alpha != measure_agreement(given).alpha


def test_one_document_gives_no_interval():
    assert measure_agreement(judgments("FFO", "FOO", per_document=3)).observed.interval is None


def test_the_evaluator_who_is_often_alone_is_singled_out():
    result = measure("FO" * 10, "FO" * 10, "FO" * 9 + "FF", "UU" * 8 + "FOFO")

    assert [stats.alone.value for stats in result.evaluators] == [0, 0, 0.05, 0.8]
    assert [stats.is_often_alone for stats in result.evaluators] == [False, False, False, True]


def test_a_few_disagreements_single_nobody_out():
    assert not any(stats.is_often_alone for stats in measure("FF", "FF", "OO").evaluators)


def test_the_median_time_leaves_out_idle_and_untimed_sentences():
    times = [4, 6, 11, 900, 3600, None]
    timed = [replace(r, seconds=t) for r, t in zip(judgments("FFFFFF"), times, strict=True)]

    assert measure_agreement(timed).median_seconds.value == 6
    assert measure("FF").median_seconds.value is None


def test_a_column_of_free_text_is_refused_as_labels():
    with pytest.raises(Refusal, match="301 different labels"):
        measure([f"note {number}" for number in range(301)])


def test_too_many_pairs_of_judgments_are_refused_before_any_is_compared():
    with pytest.raises(Refusal, match="12,497,500 pairs"):
        measure(*"F" * 5000)


def oracle_alpha(table):
    shared = table[:, (~np.isnan(table)).sum(axis=0) > 1]
    if len(set(shared[~np.isnan(shared)])) < 2:
        return None
    return pytest.approx(krippendorff.alpha(shared, level_of_measurement="nominal"), abs=1e-9)


@given(tables("abc--"))
def test_alpha_for_a_label_and_without_an_evaluator_are_those_of_the_krippendorff_package(rows):
    found, table = measure(*rows, resamples=0), numbers(rows)

    for label, alpha in found.per_label_alpha.items():
        assert alpha.value == oracle_alpha(np.where(np.isnan(table), np.nan, table == ord(label)))
    for stats in found.evaluators:
        rest = np.delete(table, int(stats.evaluator[1:]), axis=0)
        assert stats.alpha_without.value == oracle_alpha(rest)


def test_as_many_more_sentences_as_advised_bring_the_interval_to_the_mark():
    one, other = "a" * 50 + "b" * 50, "a" * 43 + "b" * 50 + "a" * 7
    low, high = measure(one, other).marks  # α is 0.72
    assert (low.side, high.side) == (MarkSide.UNDECIDED, MarkSide.UNDECIDED)

    times = round(1 + high.more_items / 100)
    assert measure(one * times, other * times).alpha.interval[1] == pytest.approx(0.8, abs=0.015)
    assert [it.side for it in measure(one * 20, other * 20).marks] == [
        MarkSide.ABOVE,
        MarkSide.BELOW,
    ]
    assert measure("ab", "ab").marks == ()


def test_a_dozen_sentences_without_a_disagreement_do_not_prove_reliability():
    assert [it.more_items for it in measure("ab" * 6, "ab" * 6).marks] == [10, 20]
    assert [it.side for it in measure("ab" * 16, "ab" * 16).marks] == [MarkSide.ABOVE] * 2


def test_a_large_team_gets_its_pairs_intervals_on_demand(monkeypatch):
    rows = "aabbabababba", "abbbabaaabba", "aabbbbababaa"
    usual = measure(*rows)
    monkeypatch.setattr("core.coding.agreement.measures.MOST_PAIRS_RESAMPLED", 2)

    quick = measure(*rows)

    assert quick.lacks_pair_intervals
    assert [pair.kappa for pair in quick.pairs] == [Estimate(it.kappa.value) for it in usual.pairs]
    assert measure(*rows, every_interval=True) == usual


def marked_often_alone(chance, people, overlap, careless):
    """Who is marked in a ring, or without `overlap` if everyone judges 50 sentences.

    The careless choose among three labels at random, and the others are right 88% of the time.
    """
    size, rows = people * overlap if overlap else 50, []
    for seat in range(people):
        right = 1 if seat in careless else 44 / 3
        rows.append(
            "".join(
                chance.choices(("ABC" * 2)[item % 3 :][:3], [right, 1, 1])[0]
                if not overlap or (item - seat * overlap) % size < 2 * overlap
                else "-"
                for item in range(size)
            )
        )
    result = measure(*rows)
    return {seat for seat, stats in enumerate(result.evaluators) if stats.is_often_alone}


@pytest.mark.parametrize("careless", [{3}, {3, 4}, {3, 5}, {1, 6}, set()])
def test_in_a_ring_the_careless_are_often_alone_and_their_neighbours_are_not(careless):
    assert marked_often_alone(random.Random(0), 10, 40, careless) == careless


@pytest.mark.slow
@pytest.mark.parametrize(
    ("overlap", "careless", "fewest_found", "most_wronged"),
    [
        *[(10, 0, 0, 0.05), (10, 1, 0.7, 0.05), (10, 2, 0.45, 0.12)],
        *[(30, 0, 0, 0.05), (30, 1, 0.95, 0.05), (30, 2, 0.85, 0.06)],
        *[(0, 0, 0, 0.05), (0, 1, 0.95, 0.05), (0, 2, 0.9, 0.05)],
    ],
)
def test_how_often_the_right_people_are_marked(overlap, careless, fewest_found, most_wronged):
    chance, found, wronged = random.Random(1), [], []
    for people in [*range(5 if careless == 2 else 3, 11)] * 25:
        truth = set(chance.sample(range(people), careless))
        marked = marked_often_alone(chance, people, overlap, truth)
        found += [seat in marked for seat in truth]
        wronged.append(bool(marked - truth))

    print(f"found {np.mean(found or [0]):.0%}, someone else marked in {np.mean(wronged):.0%}")
    assert sum(found) >= fewest_found * len(found)
    assert np.mean(wronged) <= most_wronged


def test_judgments_that_name_only_a_group_count_as_judged_at_both_levels():
    said = [("Ann", "fact"), ("Ann", "opinion"), ("Bob", "opinion")]
    given = [Judgment(id, id, name, label) for id, (name, label) in enumerate(said)]

    levels = measure_levels(given, DEFAULT_QUESTION)

    for agreement in levels.values():
        assert {it.evaluator: it.judgments for it in agreement.evaluators} == {"Ann": 2, "Bob": 1}
    assert "only a group: 2 judgments" in levels[Level.FINE].remark
