"""The compiled loops of the bootstrap. Each runs across resamples innermost, so that it is vectorised."""

import numpy as np
from numpy.typing import NDArray

from vsmeval.jit import kernel

Floats = NDArray[np.float64]
Singles = NDArray[np.float32]


@kernel
def weighted_spearman(
    values: Floats, orders: NDArray[np.intp], counts: Singles, gold: Singles, out: Floats
) -> None:
    """Each model's rho over all items, for each column of `counts`, which says how often an item is drawn.

    `orders` sorts each row of `values`, so no resample needs sorting. `gold` is each rating's centred rank
    in that resample, times its count, over the norm of those ranks. An unknown item (NaN) has the middle
    rank, and so adds nothing. Where either side is constant, rho is 0.
    """
    width = counts.shape[1]
    below, products, squares = np.zeros(width), np.zeros(width), np.zeros(width)
    tied, tied_gold = np.zeros(width, np.float32), np.zeros(width, np.float32)
    gold_sums, known = np.zeros(width), np.empty(values.shape[1], np.intp)
    for model in range(len(values)):
        n = 0
        for item in orders[model]:
            known[n] = item
            n += not np.isnan(values[model, item])
        for place in range(n):
            item = known[place]
            for b in range(width):
                tied[b] += counts[item, b]
                tied_gold[b] += gold[item, b]
            if place + 1 < n and values[model, known[place + 1]] == values[model, item]:
                continue
            for b in range(width):
                rank = below[b] + tied[b] / 2
                products[b] += rank * tied_gold[b]
                squares[b] += rank * rank * tied[b]
                gold_sums[b] += tied_gold[b]
                below[b] += tied[b]
                tied[b] = tied_gold[b] = 0
        for b in range(width):
            middle = below[b] / 2
            spread = squares[b] - middle * middle * below[b]
            out[model, b] = (products[b] - middle * gold_sums[b]) / np.sqrt(spread) if spread > 0 else 0
            below[b] = products[b] = squares[b] = gold_sums[b] = 0


@kernel(fastmath=True)
def largest_gaps(errors: Singles, start: int, stop: int, floor: float, out: Singles) -> None:
    """Raise `out` to |row i - row j| over its root mean square, for i from start to stop and j < i."""
    width = errors.shape[1]
    for j in range(stop):
        for i in range(max(start, j + 1), stop):
            square = np.float32(0)
            for b in range(width):
                gap = errors[i, b] - errors[j, b]
                square += gap * gap
            if square > floor * floor * width:
                scale = np.float32(np.sqrt(width / square))
                for b in range(width):
                    out[b] = max(out[b], abs(errors[i, b] - errors[j, b]) * scale)
