"""Every weighter x metric cell, from raw text, against the dense oracle."""

import numpy as np
import plainly
import pytest
import toys
from numpy.testing import assert_allclose

import vsmeval


def test_every_cell_equals_the_oracle(toy):
    words, table = plainly.count(toys.sentences(), window=2)
    weighted = {name: plainly.weigh(name, table) for name in plainly.WEIGHTERS}
    results = vsmeval.run(**toy, weight=plainly.WEIGHTERS, metric=plainly.METRICS)
    assert len(results) == 13 * 12
    for row in results:
        weight, metric = row.model["weight"], row.model["metric"]
        if weight in ("mi", "ttest") and metric in ("jsd", "skew"):
            assert (row.status, row.score) == ("undefined", None)
            assert "non-negative" in row.reason
            continue
        vectors = dict(zip(words, weighted[weight], strict=True))
        want = [plainly.measure(metric, vectors[a], vectors[b]) for a, b, _ in toys.pairs()]
        assert_allclose(row.outcome.values, want, rtol=1e-9, atol=1e-12, err_msg=f"{weight}, {metric}")
        ratings = [rating for *_, rating in toys.pairs()]
        assert row.score == pytest.approx(plainly.spearman(want, ratings), abs=1e-9), (weight, metric)


@pytest.mark.parametrize("name", plainly.WEIGHTERS)
def test_weighters_on_fractional_counts_use_the_whole_matrix_s_margins(toy, name):
    options = {"corpus": toy["corpus"], "window": 4, "set": "window.decay=harmonic", "max_contexts": 25}
    table = vsmeval.build(**options, weight="none").rows(np.arange(40)).toarray()
    some = np.array([39, 2, 17, 2])
    got = vsmeval.build(**options, weight=name).rows(some).toarray()
    assert_allclose(got, plainly.weigh(name, table)[some], rtol=1e-10, atol=1e-13)


@pytest.mark.parametrize(("alpha", "shift"), [(0.75, 1), (1, 2), (0.75, 0.5)])
def test_posmi_smoothing_and_shift(toy, alpha, shift):
    space = vsmeval.build(corpus=toy["corpus"], set={"posmi.alpha": alpha, "posmi.shift": shift})
    want = plainly.weigh("posmi", plainly.count(toys.sentences(), 2)[1], alpha, shift)
    assert_allclose(space.rows(np.arange(40)).toarray(), want, rtol=1e-10, atol=1e-13)


@pytest.mark.parametrize("name", ["mi", "posmi", "ttest", "chisquared"])
def test_a_count_that_chance_explains_weighs_exactly_nothing(name):
    corpus = [[a, b] for a in "xyz" for b in "xyz"] * 7
    assert vsmeval.build(corpus=corpus, stopwords="none", weight=name).rows(np.arange(3)).nnz == 0


def test_dice_ranks_pairs_as_jaccard2_does(toy):
    dice, jaccard2 = vsmeval.run(**toy, metric="dice,jaccard2")
    assert dice.score == jaccard2.score


@pytest.mark.extended
def test_the_wikipedia_scores_of_an_independent_implementation(shared, mirror):
    results = vsmeval.run(corpus=shared / "corpora" / "wiki", metric="correlation,cosine")
    found = {(row.model["metric"], row.dataset): row.score for row in results}
    for dataset, score in {"ws353": 0.645, "men": 0.677, "simlex999": 0.368}.items():
        assert found["correlation", dataset] == pytest.approx(score, abs=0.015)
        assert found["cosine", dataset] < found["correlation", dataset]
