"""Which settings matter: an analysis of variance over a full grid, after Lapesa & Evert (2014)."""

import itertools
import math
from collections.abc import Mapping, Sequence

import attrs
import numpy as np
from numpy.typing import NDArray

from vsmeval.results.records import Model, Value
from vsmeval.results.selectors import varying_keys


@attrs.frozen
class Effect:
    axes: tuple[str, ...]
    """One axis, or two for what they explain together beyond what each does alone."""
    share: float
    """Of the variance between the models' scores."""
    best: tuple[Value, ...]
    """The values with the highest mean over the other axes."""
    best_mean: float
    worst_mean: float


@attrs.frozen
class Importance:
    effects: list[Effect]
    """Largest first."""
    grid: Mapping[str, list[Value]]
    """The fully crossed axes, with their values."""
    left_out: Mapping[str, list[Value]]
    """The values that are not crossed with all the others."""

    @property
    def models(self) -> int:
        return math.prod(map(len, self.grid.values()))


def importance(models: Sequence[Model], scores: Sequence[float]) -> Importance | None:
    """The effects within the largest full grid found. None if it has under two axes, or equal scores."""
    keys = varying_keys(models)
    kinds: dict[tuple[str, ...], dict[tuple[Value, ...], list[float]]] = {}
    for model, score in zip(models, scores, strict=True):
        own = tuple(key for key in keys if key in model)
        kinds.setdefault(own, {}).setdefault(tuple(model[key] for key in own), []).append(score)
    grids = [_crossed(own, cells) for own, cells in kinds.items() if len(own) > 1]
    grids = [(grid, table) for grid, table in grids if np.squeeze(table).ndim > 1 and np.ptp(table) > 0]
    if not grids:
        return None
    grid, table = max(grids, key=lambda found: found[1].size)
    held = {key: dict.fromkeys(model[key] for model in models if key in model) for key in grid}
    left_out = {
        key: rest for key in grid if (rest := [value for value in held[key] if value not in grid[key]])
    }
    grid = {key: values for key, values in grid.items() if len(values) > 1}
    return Importance(_effects(grid, np.squeeze(table)), grid, left_out)


def _crossed(
    keys: Sequence[str], cells: Mapping[tuple[Value, ...], list[float]]
) -> tuple[dict[str, list[Value]], NDArray[np.float64]]:
    """A full grid and its scores, found by dropping the value with the most holes until none is left."""
    numbers = [{value: i for i, value in enumerate(dict.fromkeys(axis))} for axis in zip(*cells, strict=True)]
    places = np.array([[n[value] for n, value in zip(numbers, cell, strict=True)] for cell in cells])
    scores = np.array([np.mean(found) for found in cells.values()])
    while True:
        counts = [np.bincount(axis) for axis in places.T]
        kept = [np.flatnonzero(count) for count in counts]
        if math.prod(map(len, kept)) == len(places):
            break
        _, axis, value = min(
            (count[values].min() * len(values), axis, values[count[values].argmin()])
            for axis, (count, values) in enumerate(zip(counts, kept, strict=True))
            if len(values) > 1
        )
        rest = places[:, axis] != value
        places, scores = places[rest], scores[rest]
    grid = {
        key: [v for v, i in n.items() if i in values]
        for key, n, values in zip(keys, numbers, kept, strict=True)
    }
    return grid, scores[np.lexsort(places.T[::-1])].reshape([len(values) for values in kept])


def _effects(grid: Mapping[str, list[Value]], table: NDArray[np.float64]) -> list[Effect]:
    keys, every = list(grid), range(table.ndim)
    effects, shares = [], dict[int, float]()
    for axes in (*itertools.combinations(every, 1), *itertools.combinations(every, 2)):
        means = table.mean(axis=tuple(axis for axis in every if axis not in axes))
        share = float(means.var() / table.var())
        if len(axes) == 1:
            shares[axes[0]] = share
        else:
            share = max(share - shares[axes[0]] - shares[axes[1]], 0)
        names = tuple(keys[axis] for axis in axes)
        top = np.unravel_index(means.argmax(), means.shape)
        best = tuple(grid[name][index] for name, index in zip(names, top, strict=True))
        effects.append(Effect(names, share, best, float(means.max()), float(means.min())))
    return sorted(effects, key=lambda effect: -effect.share)
