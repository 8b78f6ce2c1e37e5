import numpy as np
import pytest
from vsmeval_hellinger import hellinger

from vsmeval.testing import parametrize_with_checks


@parametrize_with_checks("hellinger")
def test_conforms(check):
    check()


def test_it_is_one_minus_the_distance_between_square_roots():
    u, v = np.random.default_rng(0).poisson(1.5, (2, 40)).astype(float)
    distance = np.linalg.norm(np.sqrt(u / u.sum()) - np.sqrt(v / v.sum())) / np.sqrt(2)
    assert hellinger(u, v) == pytest.approx(1 - distance)
    assert hellinger(u, 0 * v) == 0
