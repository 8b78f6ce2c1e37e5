"""Simultaneous 95% intervals for differences, from the largest standardised error in each resample."""

import math

import attrs
import numpy as np

from vsmeval.results.measures import Floats
from vsmeval.runtime import Runtime

_NOISE = 1e-6
"""Two models whose difference varies by less than this give the same answers, but for rounding."""
_BLOCK = 32


@attrs.frozen
class Difference:
    value: float
    interval: tuple[float, float]
    """95%, for this and all the differences that were tested with it at once."""
    p: float
    """Adjusted in the same way. It is at least 1 / (resamples + 1)."""

    @property
    def significant(self) -> bool:
        return not self.interval[0] <= 0 <= self.interval[1]


def simultaneous(values: Floats, errors: Floats, largest: Floats | None = None) -> list[Difference]:
    """Differences with their intervals. `errors` holds each one's error in each resample.

    `largest` gives the largest standardised error in each resample, if the family is wider than these.
    """
    scales = np.sqrt(np.mean(errors * errors, axis=1))
    varies = scales > _NOISE
    if largest is None:
        largest = (np.abs(errors[varies]) / scales[varies, None]).max(axis=0, initial=0)
    largest, resamples = np.sort(largest), len(largest)
    reaches = np.where(varies, scales, 0) * largest[math.ceil(0.95 * (resamples + 1)) - 1]
    values = np.where(varies | (np.abs(values) > _NOISE), values, 0)
    sizes = np.where(varies, np.abs(values) / np.maximum(scales, _NOISE), np.where(values, np.inf, 0))
    ps = (1 + resamples - largest.searchsorted(sizes)) / (resamples + 1)
    return [
        Difference(value, (value - reach, value + reach), p)
        for value, reach, p in zip(values.tolist(), reaches.tolist(), ps.tolist(), strict=True)
    ]


def largest_of_all_pairs(errors: Floats, runtime: Runtime) -> Floats:
    """In each resample, the largest standardised error of the difference between any two rows."""
    from vsmeval.stats.kernels import largest_gaps

    singles = errors.astype(np.float32)

    def block(start: int) -> Floats:
        out = np.zeros(errors.shape[1], np.float32)
        largest_gaps(singles, start, min(start + _BLOCK, len(errors)), _NOISE, out)
        return out.astype(float)

    return np.max(list(runtime.map(block, list(range(0, len(errors), _BLOCK)))), axis=0)
