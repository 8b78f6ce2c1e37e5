import numpy as np
import pytest
from made_up import noisy, result, without_score
from scipy.stats import spearmanr

from vsmeval.papers.findings import Claim, Contrast, Rule, Verdict, judged
from vsmeval.papers.models import Models
from vsmeval.stats.intervals import Difference

HOLDS, FAILS, UNCLEAR = Verdict.HOLDS, Verdict.FAILS, Verdict.UNCLEAR


def models(n=400, **noises):
    rows = [noisy({"name": k}, "d", noise, n, seed) for seed, (k, noise) in enumerate(noises.items())]
    return Models.of(rows, ["d"])


def a_against(*others, **more):
    return Claim("", lambda m: [Contrast(o, m.where(name="a"), m.where(name=o)) for o in others], **more)


@pytest.mark.parametrize(
    ("rule", "interval", "verdict"),
    [
        (Rule(), (0.001, 0.2), HOLDS),
        (Rule(), (-0.001, 0.2), UNCLEAR),
        (Rule(), (-0.2, -0.001), FAILS),
        (Rule("below", 0.02), (-0.5, 0.019), HOLDS),
        (Rule("below", 0.02), (-0.05, 0.05), UNCLEAR),
        (Rule("below", 0.02), (0.021, 0.05), FAILS),
        (Rule("within", 0.02), (0.005, 0.015), HOLDS),
        (Rule("within", 0.02), (-0.3, 0.3), UNCLEAR),
        (Rule("within", 0.02), (-0.03, -0.01), UNCLEAR),
        (Rule("within", 0.02), (-0.05, -0.03), FAILS),
        (Rule("within", 0.02), (0.03, 0.05), FAILS),
    ],
)
def test_a_verdict_needs_the_whole_interval(rule, interval, verdict):
    assert rule.verdict(Difference(sum(interval) / 2, interval, 1)) is verdict


def test_the_least_favourable_contrast_decides(runtime):
    found = models(a=1, worse=4, alike=1, better=0.2)
    for others, verdict in [(["worse"], HOLDS), (["worse", "alike"], UNCLEAR), (["alike", "better"], FAILS)]:
        finding = judged(a_against(*others), "c", found, runtime)
        assert (finding.verdict, finding.measured[0].label) == (verdict, others[-1])


def test_one_contrast_is_enough_for_a_claim_that_something_can_happen(runtime):
    finding = judged(a_against("better", "worse", some=True), "c", models(a=1, worse=4, better=0.2), runtime)
    assert (finding.verdict, finding.measured[0].label) == (HOLDS, "worse")


def test_too_few_items_do_not_show_that_nothing_changes(runtime):
    claim = a_against("b", rule=Rule("within", 0.05))
    assert judged(claim, "c", models(20, a=1, b=1), runtime).verdict is UNCLEAR
    assert judged(claim, "c", models(10_000, a=1, b=1), runtime).verdict is HOLDS


def test_a_side_is_the_mean_of_its_models_on_the_items_that_all_cover(runtime):
    random = np.random.default_rng(0)
    gold = random.normal(size=200)
    values = {name: gold + random.normal(size=200) for name in "abc"}
    values["b"][:50] = np.nan
    found = Models.of([result({"name": name}, "d", v, gold) for name, v in values.items()], ["d"])
    a, b, c = (spearmanr(v[50:], gold[50:]).statistic for v in values.values())
    finding = judged(a_against(("b", "c")), "c", found, runtime)
    assert finding.measured[0].difference.value == pytest.approx(a - (b + c) / 2)


def test_a_picked_winner_has_wider_intervals(runtime):
    found = models(a=1, **dict.fromkeys("bcdefgh", 1.5))
    plain, picked = (judged(a_against(*"bcdefgh", picked=p), "c", found, runtime) for p in (False, True))
    assert np.ptp(picked.measured[0].difference.interval) > np.ptp(plain.measured[0].difference.interval)


def test_a_rival_that_failed_gives_no_verdict(runtime):
    rows = [*models(a=1, b=4).rows, without_score({"name": "c"}, "d", "failed", "it broke")]
    finding = judged(a_against("b", "c"), "c", Models.of(rows, ["d"]), runtime)
    assert finding.verdict is Verdict.NOT_RUN
    assert "it broke" in finding.reason


@pytest.mark.parametrize("some", [False, True])
@pytest.mark.parametrize(("noise", "verdict"), [(4, HOLDS), (0.2, FAILS)])
def test_a_rival_whose_score_is_undefined_is_left_out_and_named(runtime, noise, verdict, some):
    rows = [*models(a=1, b=noise).rows, without_score({"name": "c"}, "d", "undefined", "it is constant")]
    found = Models.of(rows, ["d"])
    finding = judged(a_against("b", "c", some=some), "c", found, runtime)
    assert (finding.verdict, finding.without) == (verdict, ["c"])
    assert "it is constant" in judged(a_against("c", some=some), "c", found, runtime).reason


@pytest.mark.parametrize(
    ("first", "second"),
    [([1, 2, 3] * 2, [1] * 6), ([1, 2, 3] + [np.nan] * 3, [np.nan] * 3 + [1, 2, 3])],
    ids=["constant", "no shared items"],
)
def test_a_dataset_without_both_scores_is_left_out_and_named(runtime, first, second):
    whole = models(a=1, b=4)
    small = [result({"name": k}, "small", v, range(6)) for k, v in (("a", first), ("b", second))]
    finding = judged(a_against("b"), "c", Models.of([*whole.rows, *small], ["d", "small"]), runtime)
    assert finding.without == ["small"]
    assert finding.measured == judged(a_against("b"), "c", whole, runtime).measured


def test_identical_models_do_not_show_that_there_is_no_gain(runtime):
    found = Models.of([noisy({"name": name}, "d", 1) for name in "ab"], ["d"])
    assert judged(a_against("b", rule=Rule("below", 0.02)), "c", found, runtime).verdict is Verdict.NOT_RUN
