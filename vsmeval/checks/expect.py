"""How checks fail, or stand aside."""

import numpy as np
from numpy.typing import ArrayLike


class Inapplicable(Exception):
    """The plugin does not declare the property, or its data cannot be had."""


def expect_same(first: ArrayLike, second: ArrayLike, cause: str, tolerance: float = 1e-9) -> None:
    a, b = np.asarray(first, float), np.asarray(second, float)
    if a.shape != b.shape:
        raise AssertionError(f"{cause} (shapes {a.shape} and {b.shape}).")
    differs = ~np.isclose(a, b, rtol=tolerance, atol=tolerance * np.abs(a).max(initial=0))
    if differs.any():
        raise AssertionError(f"{cause} ({a[differs][0]:.12g} and {b[differs][0]:.12g}).")
