"""Swivel's loss on one tile, and its gradient, on the array API.

A row's vector ends in [b, 1] and a column's in [1, b], so that their product is the cell's score s = p + b.
An observed cell loses (0.1 + 0.25 sqrt f) (s - ln f)^2 / 2, and any other ln(1 + exp s). `places` are the
observed cells' indices in the flattened tile, and `counts` their f.
"""

from typing import Any

from vsmeval.builtin.embedders.swivel import device
from vsmeval.builtin.embedders.swivel.device import Array


def loss(xp: Any, rows: Array, columns: Array, places: Array, counts: Array) -> float:
    """The sum over the tile."""
    scores = xp.reshape(rows @ columns.T, (-1,))
    errors = xp.take(scores, places) - xp.log(counts)
    losses = xp.log(xp.exp(scores) + 1.0)
    device.put(losses, places, _confidence(xp, counts) * errors * errors / 2)
    return float(xp.sum(losses))


def gradients(xp: Any, rows: Array, columns: Array, places: Array, counts: Array) -> tuple[Array, Array]:
    """By the rows' vectors and by the columns', less their last two entries."""
    negated = xp.reshape(-rows @ columns.T, (-1,))
    errors = -xp.take(negated, places) - xp.log(counts)
    slopes = xp.exp(negated)  # the logistic function, in place and safe from overflow
    slopes += 1.0
    slopes **= -1
    device.put(slopes, places, _confidence(xp, counts) * errors)
    slopes = xp.reshape(slopes, (rows.shape[0], columns.shape[0]))
    return slopes @ columns[:, :-2], slopes.T @ rows[:, :-2]


def _confidence(xp: Any, counts: Array) -> Array:
    return 0.1 + 0.25 * xp.sqrt(counts)
