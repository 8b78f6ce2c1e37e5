import math

import numpy as np
import pytest
from scipy import stats

import vsmeval
from vsmeval.testing import parametrize_with_checks


@parametrize_with_checks("vsmeval-association")
def test_conforms(check):
    check()


def plainly(name, table, i, j):
    f, row, column, n = table[i, j], table[i].sum(), table[:, j].sum(), table.sum()
    e = row * column / n
    if name == "log-likelihood":
        square = [[f, row - f], [column - f, n - row - column + f]]
        return np.sign(f - e) * stats.chi2_contingency(square, False, "log-likelihood").statistic
    return {
        "log": math.log(1 + f),
        "local-mi": f * math.log(f / e),
        "npmi": math.log(f / e) / -math.log(f / n),
        "t-score": (f - e) / math.sqrt(f),
        "z-score": (f - e) / math.sqrt(e),
        "log-entropy": math.log(1 + f) * (1 - stats.entropy(table[:, j]) / math.log(table.any(axis=1).sum())),
    }[name]


@pytest.mark.parametrize(
    "name", ["log", "local-mi", "npmi", "t-score", "z-score", "log-likelihood", "log-entropy"]
)
def test_each_matches_its_definition(name, tmp_path, monkeypatch):
    monkeypatch.setenv("VSMEVAL_CACHE", str(tmp_path))
    corpus = [[f"w{n}" for n in sentence] for sentence in np.random.default_rng(0).geometric(0.25, (80, 6))]
    counts = vsmeval.build(corpus=corpus, weight="none")
    table = counts.rows(np.arange(len(counts))).toarray()
    some = np.array([0, 3, len(table) - 1])  # column statistics must still be those of all rows
    want = [[plainly(name, table, i, j) if f else 0 for j, f in enumerate(table[i])] for i in some]
    got = vsmeval.build(corpus=corpus, weight=name).rows(some).toarray()
    np.testing.assert_allclose(got, want, rtol=1e-9, atol=1e-12)
