import math

import numpy as np
import pytest
from made_up import result
from scipy import stats

NAN = math.nan
COSINES = [0.96, 0.8, 0.6, 0.0]


def test_a_pair_rated_twice_counts_twice():
    assert result({}, "d", [*COSINES, 0.8], [9, 5, 7, 1, 8]).score == pytest.approx(0.8208, abs=5e-5)


def test_an_unknown_pair_takes_the_middle_rank():
    row = result({}, "d", [*COSINES, NAN], [9, 5, 7, 1, 3])
    assert (row.score, row.covered, row.total) == (0.8, 4, 5)
    assert row.score_all == pytest.approx(0.7778, abs=5e-5)


@pytest.mark.parametrize("order", [[0, 1, 2, 3], [3, 2, 1, 0], [2, 0, 3, 1]])
def test_tied_ratings_take_average_ranks(order):
    row = result({}, "d", np.array(COSINES)[order], np.array([9, 5, 5, 1])[order])
    assert row.score == pytest.approx(0.9487, abs=5e-5)


@pytest.mark.parametrize(
    ("values", "gold", "reason"),
    [
        ([0.8, NAN], [5, 3], "only 1 of 2 pairs is covered"),
        ([1, 1, 1, NAN], [1, 2, 3, 4], "same similarity"),
        ([1, 2, 3, NAN], [2, 2, 2, 4], "same human rating"),
        ([NAN, NAN], None, "none of the 2 items"),
    ],
)
def test_undefined_scores_say_why(values, gold, reason):
    row = result({}, "d", values, gold)
    assert (row.status, row.score, row.score_all, row.interval) == ("undefined", None, None, None)
    assert reason in row.reason


@pytest.mark.parametrize("seed", range(20))
def test_correlations_match_scipy(seed):
    random = np.random.default_rng(seed)
    gold = random.integers(8, size=40).astype(float)
    values = (gold + 3 * random.normal(size=40)).round(seed % 3)
    values[random.random(40) < 0.2 * (seed % 2)] = NAN
    known = ~np.isnan(values)
    ranks = np.full(40, (known.sum() + 1) / 2)
    ranks[known] = stats.rankdata(values[known])
    rho = stats.spearmanr(values[known], gold[known]).statistic
    reach = stats.norm.ppf(0.975) * ((1 + rho**2 / 2) / (known.sum() - 3)) ** 0.5

    row = result({}, "d", values, gold)
    assert row.score == pytest.approx(rho)
    assert row.score_all == pytest.approx(stats.pearsonr(ranks, stats.rankdata(gold)).statistic)
    assert row.details["pearson"] == pytest.approx(stats.pearsonr(values[known], gold[known]).statistic)
    assert row.interval == pytest.approx(np.tanh(np.arctanh(rho) + np.array([-reach, reach])))


def test_an_infinite_similarity_has_a_rank_but_no_pearson():
    row = result({}, "d", [math.inf, 2, 1, 0], [4, 3, 2, 1])
    assert (row.score, row.details["pearson"]) == (1, None)


@pytest.mark.parametrize("right", [0, 1, 61, 70])
def test_accuracy_has_wilsons_interval(right):
    row = result({}, "d", [1] * right + [0] * (70 - right) + [NAN] * 10)
    assert (row.score, row.score_all) == pytest.approx((right / 70, right / 80))
    assert row.interval == pytest.approx(tuple(stats.binomtest(right, 70).proportion_ci(method="wilson")))


def test_parts_are_scored_apart_and_averaged():
    row = result({}, "d", [1, 2, 3, 4, *COSINES], [1, 2, 3, 4, 9, 5, 7, 1], parts=[0] * 4 + [1] * 4)
    assert row.score == pytest.approx(0.9)
    assert row.interval[0] < 0.9 < row.interval[1]


def test_repeating_items_within_a_unit_does_not_narrow_the_interval():
    random = np.random.default_rng(0)
    values, gold, units = random.normal(size=30), random.normal(size=30), np.arange(30).repeat(10)
    repeated = result({}, "d", values[units], gold[units], units=units)
    assert repeated.interval == pytest.approx(result({}, "d", values, gold).interval)
    credit = (values > 0).astype(float)
    repeated = result({}, "d", credit[units], units=units)
    assert repeated.interval == pytest.approx(result({}, "d", credit).interval)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_perfect_order_of_a_few_pairs_is_not_a_certainty(sign):
    gold = np.arange(4) * sign
    perfect, swapped = (result({}, "d", values, gold) for values in ([0, 1, 2, 3], [1, 0, 2, 3]))
    assert perfect.score == sign
    assert perfect.interval[::sign] == pytest.approx((swapped.interval[::sign][0], sign))
    assert perfect.interval[0] < 0 < perfect.interval[1]
