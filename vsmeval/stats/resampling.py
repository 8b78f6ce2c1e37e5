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

_CELLS = 1 << 22
"""The most items x columns, or items x models, that are held at a time."""
_WIDTHS = (250, 50, 5)
"""How many columns are drawn at a time. Each is a whole number of five-fold deals."""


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
        given = items if first.units is None else first.units[items]
        units = np.unique(given, return_inverse=True)[1].reshape(len(items), -1)
        size = max(1, _CELLS // len(items))
        width = next((width for width in _WIDTHS if width <= size), _WIDTHS[-1])
        spans = [range(at, min(at + width, columns)) for at in range(0, columns, width)]
        weights = functools.partial(_weights, draw, units, (seed, name, number))
        for start in range(0, len(outcomes), size):
            chunk = score(outcomes[start : start + size], items, weights)
            total[start : start + size] += np.hstack(list(runtime.map(chunk, spans)))
    return total / (number + 1)


def _weights(draw: Draw, units: NDArray[np.intp], key: tuple[int, str, int], span: range) -> Weights:
    return draw(generator(*key, span.start), int(units.max()) + 1, len(span))[units].prod(axis=1)


def _credits(
    outcomes: Sequence[Outcome], items: NDArray[np.intp], weights: Callable[[range], Weights]
) -> Callable[[range], Floats]:
    credit = np.nan_to_num([outcome.values[items] for outcome in outcomes])

    def chunk(span: range) -> Floats:
        counts = weights(span).astype(float)
        return credit @ counts / np.maximum(counts.sum(axis=0), 1)

    return chunk


def _correlations(
    outcomes: Sequence[Outcome], items: NDArray[np.intp], weights: Callable[[range], Weights]
) -> Callable[[range], Floats]:
    from vsmeval.stats.kernels import weighted_spearman

    values = np.array([outcome.values[items] for outcome in outcomes], float)
    # NumPy sorts several times faster without NaN, and the kernel skips those items wherever they are.
    orders = np.where(np.isnan(values), 0, values).argsort(axis=1)
    gold = np.asarray(outcomes[0].gold)[items]
    _, levels, sizes = np.unique(gold, return_inverse=True, return_counts=True)
    by_level, edges = levels.argsort(), sizes.cumsum() - sizes

    def chunk(span: range) -> Floats:
        counts = weights(span)
        drawn = np.add.reduceat(counts[by_level], edges, dtype=float)
        ranks = drawn.cumsum(axis=0) - (drawn + drawn.sum(axis=0)) / 2
        ranks /= np.maximum(np.sqrt((drawn * ranks * ranks).sum(axis=0)), 0.5)
        out = np.empty((len(values), counts.shape[1]))
        weighted_spearman(values, orders, counts, counts * ranks.astype(np.float32)[levels], out)
        return out

    return chunk
