import math

import numpy as np
import plainly
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csr_array
from scipy.spatial import distance

from vsmeval.plugin.bound import Bound
from vsmeval.plugin.registry import Registry
from vsmeval.space import pairs as pairs_module
from vsmeval.space.pairs import Pairs

REGISTRY = Registry.installed()
SCIPY = {
    "cosine": lambda u, v: 1 - distance.cosine(u, v),
    "correlation": lambda u, v: 1 - distance.correlation(u, v),
    "dice": lambda u, v: 1 - distance.braycurtis(u, v),
    "euclidean": lambda u, v: 1 / (1 + distance.euclidean(u, v)),
    "cityblock": lambda u, v: 1 / (1 + distance.cityblock(u, v)),
    "chebyshev": lambda u, v: 1 / (1 + distance.chebyshev(u, v)),
    "jsd": lambda u, v: 1 - distance.jensenshannon(u, v) ** 2 / math.sqrt(2 * math.log(2)),
}


def every_pair(name, matrix, runtime):
    left, right = np.divmod(np.arange(matrix.shape[0] ** 2), matrix.shape[0])
    return Bound.of(REGISTRY, REGISTRY.get("metric", name)).measurer()(Pairs(matrix, left, right, runtime))


def vectors(seed, rows=9, signed=False):
    random = np.random.default_rng(seed)
    return (random.exponential(size=(rows, 23)) - signed * 0.4) * (random.random((rows, 23)) < 0.4)


@pytest.mark.parametrize("layout", [np.asarray, csr_array])
@pytest.mark.parametrize("name", plainly.METRICS)
def test_each_metric_equals_the_oracle(name, layout, runtime):
    for seed in range(4):
        matrix = vectors(seed, signed=seed % 2 and name not in ("jsd", "skew"))
        matrix[0], matrix[1], matrix[2] = 0, 0.1, matrix[3]
        want = [plainly.measure(name, u, v) for u in matrix for v in matrix]
        assert_allclose(every_pair(name, layout(matrix), runtime), want, rtol=1e-10, atol=1e-13)


@pytest.mark.parametrize("name", SCIPY)
def test_each_metric_equals_scipy(name, runtime):
    matrix = vectors(5)
    want = [SCIPY[name](u, v) for u in matrix for v in matrix]
    assert_allclose(every_pair(name, csr_array(matrix), runtime), want, rtol=1e-10, atol=1e-13)


@pytest.mark.parametrize("name", plainly.METRICS)
def test_batches_change_nothing(name, runtime, monkeypatch):
    matrix = csr_array(vectors(6))
    whole = every_pair(name, matrix, runtime)
    monkeypatch.setattr(pairs_module, "BATCH_CELLS", 50)
    assert_array_equal(every_pair(name, matrix, runtime), whole)
    monkeypatch.setattr(pairs_module, "_KEPT_CELLS", 0)
    assert_array_equal(every_pair(name, matrix, runtime), whole)


@pytest.mark.parametrize("layout", [np.asarray, csr_array])
def test_a_full_grid_goes_by_matrix_product_to_the_same_values(layout, runtime):
    matrix = vectors(7, rows=110, signed=True)
    assert_allclose(
        every_pair("correlation", layout(matrix), runtime), np.corrcoef(matrix).ravel(), atol=1e-11
    )


def test_rounding_noise_breaks_no_tie(runtime):
    matrix = np.outer([1, 3, 0.1, 7e5, 1 / 3], [0.3, 0.7, 0.11, 0])
    for name in ("cosine", "correlation", "jsd", "skew"):
        assert set(every_pair(name, csr_array(matrix), runtime)) == {1.0}
