"""Score many models on the same reweighted items: bootstrap resamples, or the folds of a cross-validation."""

import functools
import zlib
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from vsmeval.results.measures import Floats
from vsmeval.results.records import Outcome, Result
from vsmeval.runtime import Runtime

Weights = NDArray[np.float32]
Draw = Callable[[np.random.Generator, int, int], Weights]
"""`draw(random, units, columns)` says how often each unit counts in each column."""

COLUMNS = 100
"""How many columns are drawn at a time, which keeps a dataset's weights in the processor's cache."""
_CELLS = 1 << 22


def with_replacement(random: np.random.Generator, units: int, columns: int) -> Weights:
    """The bootstrap's draw."""
    counts = [np.bincount(random.integers(units, size=units), minlength=units) for _ in range(columns)]
    return np.stack(counts, axis=1, dtype=np.float32)


def generator(seed: int, *names: object) -> np.random.Generator:
    """A stream for each name, so that one dataset's or model's draws do not depend on the others."""
    return np.random.default_rng([seed, zlib.crc32(ascii(names).encode())])


def rescored(results: Sequence[Result], draw: Draw, columns: int, seed: int, runtime: Runtime) -> Floats:
    """`score_all` of each result on one dataset, under each column of weights. Parts are drawn apart."""
    outcomes = [result.outcome for result in results if result.outcome]
    assert len(outcomes) == len(results)
    first, name = outcomes[0], results[0].info.name
    parts = np.zeros(len(first.values)) if first.parts is None else first.parts
    score = _correlations if results[0].measure == "spearman" else _credits
    total = np.zeros((len(results), columns))
    for number, part in enumerate(np.unique(parts)):
        items = np.flatnonzero(parts == part)
        units = items if first.units is None else first.units[items]
        units = np.unique(units, return_inverse=True)[1].reshape(len(items), -1)
        size = max(1, _CELLS // len(items))
        for start in range(0, len(outcomes), size):
            weights = functools.partial(_weights, draw, units, columns, (seed, name, number))
            chunk = score(outcomes[start : start + size], items, weights)
            total[start : start + size] += np.hstack(list(runtime.map(chunk, range(0, columns, COLUMNS))))
    return total / (number + 1)


def _weights(
    draw: Draw, units: NDArray[np.intp], columns: int, key: tuple[int, str, int], start: int
) -> Weights:
    drawn = draw(generator(*key, start), int(units.max()) + 1, min(COLUMNS, columns - start))
    return drawn[units].prod(axis=1)


def _credits(
    outcomes: Sequence[Outcome], items: NDArray[np.intp], weights: Callable[[int], Weights]
) -> Callable[[int], Floats]:
    credit = np.nan_to_num([outcome.values[items] for outcome in outcomes])

    def chunk(start: int) -> Floats:
        counts = weights(start).astype(float)
        return credit @ counts / np.maximum(counts.sum(axis=0), 1)

    return chunk


def _correlations(
    outcomes: Sequence[Outcome], items: NDArray[np.intp], weights: Callable[[int], Weights]
) -> Callable[[int], Floats]:
    from vsmeval.stats.kernels import weighted_spearman

    values = np.array([outcome.values[items] for outcome in outcomes], float)
    # NumPy sorts several times faster without NaN, and the kernel skips those items wherever they are.
    orders = np.where(np.isnan(values), 0, values).argsort(axis=1)
    gold = np.asarray(outcomes[0].gold)[items]
    _, levels, sizes = np.unique(gold, return_inverse=True, return_counts=True)
    by_level, edges = levels.argsort(), sizes.cumsum() - sizes

    def chunk(start: int) -> Floats:
        counts = weights(start)
        drawn = np.add.reduceat(counts[by_level], edges, dtype=float)
        ranks = drawn.cumsum(axis=0) - (drawn + drawn.sum(axis=0)) / 2
        ranks /= np.maximum(np.sqrt((drawn * ranks * ranks).sum(axis=0)), 0.5)
        out = np.empty((len(values), counts.shape[1]))
        weighted_spearman(values, orders, counts, counts * ranks.astype(np.float32)[levels], out)
        return out

    return chunk
