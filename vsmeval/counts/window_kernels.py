"""The compiled loops that count windows.

Look-up tables give -1 for a dropped word. That indexes a spare last entry, so the loops need no branch.
With position or direction marks a context word has `width` columns, and `left[d]` or `right[d]` says
which of them a word at distance d falls in.
"""

import numpy as np
from numpy.typing import NDArray

from vsmeval.jit import kernel

_TILE = 4096
_DE_BRUIJN = 0x077CB531
_BIT = np.argsort([((_DE_BRUIJN << bit) & 0xFFFFFFFF) >> 27 for bit in range(32)])


@kernel
def add_margins(
    row_ids: NDArray, column_ids: NDArray, row_of: NDArray, column_of: NDArray, start: int, stop: int,
    weights: NDArray, left: NDArray, right: NDArray, width: int, plain: bool,
    row_scale: NDArray, column_scale: NDArray, sentence: NDArray, row_sums: NDArray, column_sums: NDArray,
) -> None:  # fmt: skip
    """Add what positions `start` to `stop` give as targets and as contexts. `plain` events all weigh 1."""
    reach, first = len(weights) - 1, 0
    rows, columns, rows_before, columns_before = sentence[0], sentence[1], sentence[2], sentence[3]
    while first < stop:
        length = 0
        while first + length < len(row_ids) and row_ids[first + length] >= 0:
            row, column = row_of[row_ids[first + length]], column_of[column_ids[first + length]]
            rows[length], columns[length] = row, column
            rows_before[length + 1] = rows_before[length] + (row >= 0)
            columns_before[length + 1] = columns_before[length] + (column >= 0)
            length += 1
        for p in range(max(start - first, 0), min(stop - first, length)):
            row, column = rows[p], columns[p]
            low, high = max(p - reach, 0), min(p + reach + 1, length)
            if plain:
                row_sums[row] += columns_before[high] - columns_before[low] - (column >= 0)
                column_sums[column] += rows_before[high] - rows_before[low] - (row >= 0)
                continue
            total = 0.0
            for q in range(low, high):
                distance = abs(q - p)
                total += weights[distance] * column_scale[columns[q]]
                slot = right[distance] if q < p else left[distance]
                column_sums[column * width + slot] += weights[distance] * row_scale[rows[q]]
            row_sums[row] += total
        first += length + 1


@kernel
def place_positions(
    ids: NDArray, row_of: NDArray, start: int, stop: int, cursors: NDArray, positions: NDArray
) -> None:
    """One pass of a counting sort of positions by row. With no `positions` to fill, it only counts."""
    found_rows, found_at = np.empty(_TILE, np.int32), np.empty(_TILE, np.int32)
    for tile in range(start, stop, _TILE):
        found = np.uint64(0)
        for p in range(np.uint64(tile), np.uint64(min(tile + _TILE, stop))):
            row = row_of[ids[p]]
            found_rows[found], found_at[found] = row, p
            found += np.uint64(row >= 0)
        for k in range(found):
            row = np.uint32(found_rows[k])
            if len(positions):
                positions[cursors[row]] = found_at[k]
            cursors[row] += 1


@kernel
def count_rows(
    ids: NDArray, column_of: NDArray, positions: NDArray, starts: NDArray, first_row: int,
    weights: NDArray, left: NDArray, right: NDArray, width: int, bag: bool, diagonal: float,
    old_starts: NDArray, old_columns: NDArray, old_counts: NDArray,
    totals: NDArray, touched: NDArray, bits: NDArray, sizes: NDArray, columns: NDArray, counts: NDArray,
) -> tuple[int, int, int]:  # fmt: skip
    """Add each row's windows to its old counts in the dense row `totals`, and write it out in order.

    It stops when the output may not hold another row, and returns that row and the cells written.
    `bag` says that the window is the whole sentence and that order plays no part.
    """
    reach, n_columns, written, fetched, warmth = len(weights) - 1, len(totals) - width, 0, 0, 0
    for row in range(first_row, len(sizes)):
        if written + n_columns > len(columns):
            return row, written, warmth
        n = 0
        for k in range(old_starts[row], old_starts[row + 1]):
            n = _add(totals, touched, n, old_columns[k], old_counts[k])
        k, stop = starts[row], starts[row + 1]
        while k < stop:
            if k >= fetched:  # reading ahead in a tight loop overlaps the cache misses
                fetched = min(k + 64, len(positions))
                for ahead in range(k, fetched):
                    warmth += ids[positions[ahead]]
            p = positions[k]
            if bag:  # one visit to the sentence serves all the word's tokens in it
                low, high, times = p, p, 0
                while low > 0 and ids[low - 1] >= 0:
                    low -= 1
                while high < len(ids) and ids[high] >= 0:
                    high += 1
                while k + times < stop and positions[k + times] < high:
                    times += 1
                for q in range(low, high):
                    own = k < stop and positions[k] == q
                    k += own
                    if times > own:
                        n = _add(totals, touched, n, column_of[ids[q]], times - own)
                continue
            for distance in range(1, min(reach, p) + 1):
                word = ids[p - distance]
                if word < 0:
                    break
                n = _add(totals, touched, n, column_of[word] * width + left[distance], weights[distance])
            for distance in range(1, min(reach, len(ids) - 1 - p) + 1):
                word = ids[p + distance]
                if word < 0:
                    break
                n = _add(totals, touched, n, column_of[word] * width + right[distance], weights[distance])
            if diagonal:
                n = _add(totals, touched, n, column_of[ids[p]] * width, diagonal)
            k += 1
        sizes[row] = n
        written = _drain(totals, touched, n, bits, columns, counts, written)
    return len(sizes), written, warmth


@kernel
def _add(totals: NDArray, touched: NDArray, n: int, column: int, weight: float) -> int:
    """The spare entries of `totals` start above 0, so a dropped word is never listed as touched."""
    before = totals[column]
    totals[column] = before + weight
    touched[np.uint64(n)] = column
    return n + (before == 0)


@kernel
def _drain(
    totals: NDArray, touched: NDArray, n: int, bits: NDArray, columns: NDArray, counts: NDArray, written: int
) -> int:
    """Move the touched cells out in column order, which a two-level bitmap gives without sorting."""
    fine, coarse, last = bits[0], bits[1], -1
    for k in range(n):
        column = touched[k]
        fine[column >> 5] |= 1 << (column & 31)
        coarse[column >> 10] |= 1 << ((column >> 5) & 31)
        last = max(last, column >> 10)
    for high in range(last + 1):
        groups, coarse[high] = coarse[high], 0
        while groups:
            group = high * 32 + _BIT[(((groups & -groups) * _DE_BRUIJN) & 0xFFFFFFFF) >> 27]
            members, fine[group] = fine[group], 0
            groups &= groups - 1
            while members:
                column = group * 32 + _BIT[(((members & -members) * _DE_BRUIJN) & 0xFFFFFFFF) >> 27]
                members &= members - 1
                columns[written], counts[written] = column, totals[column]
                totals[column] = 0
                written += 1
    return written
