"""Sparse rows as plain arrays."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import attrs
import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@attrs.frozen(eq=False)
class Rows:
    """The cells of some rows, one row after another."""

    sizes: NDArray[np.integer]
    columns: NDArray[np.integer]
    values: NDArray[np.float64]

    @classmethod
    def empty(cls, rows: int) -> Rows:
        return cls(np.zeros(rows, np.int64), np.empty(0, np.int32), np.empty(0))

    @classmethod
    def of(cls, matrix: csr_array, rows: slice = slice(None)) -> Rows:
        """A view of consecutive rows."""
        start, stop, _ = rows.indices(matrix.shape[0])
        cells = slice(matrix.indptr[start], matrix.indptr[stop])
        return cls(np.diff(matrix.indptr[start : stop + 1]), matrix.indices[cells], matrix.data[cells])

    @classmethod
    def joined(cls, pieces: Sequence[Rows]) -> Rows:
        if len(pieces) < 2:
            return pieces[0] if pieces else cls.empty(0)
        fields = zip(*((piece.sizes, piece.columns, piece.values) for piece in pieces), strict=True)
        return cls(*map(np.concatenate, fields))

    @property
    def starts(self) -> NDArray[np.int64]:
        return np.append(0, np.cumsum(self.sizes, dtype=np.int64))

    def csr(self, columns: int) -> csr_array:
        from scipy.sparse import csr_array

        starts = self.starts.astype(np.int32 if len(self.values) < 2**31 else np.int64)
        return csr_array((self.values, self.columns, starts), shape=(len(self.sizes), columns))
