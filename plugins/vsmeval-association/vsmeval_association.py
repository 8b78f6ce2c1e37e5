"""Weighters that Kiela & Clark (2014) did not study. The association measures follow Evert (2008)."""

import numpy as np

import vsmeval
from vsmeval import Cells, Weighter, ratio

VSMEVAL_API = 1


def log(cells: Cells) -> np.ndarray:
    """ln(1 + f)"""
    return np.log1p(cells.f)


def local_mi(cells: Cells) -> np.ndarray:
    """f ln(f / E)"""
    return cells.f * np.log(cells.association)


def npmi(cells: Cells) -> np.ndarray:
    """ln(f / E) / ln(N / f), from -1 to 1; Bouma (2009)."""
    return ratio(np.log(cells.association), np.log(cells.total / cells.f))


def t_score(cells: Cells) -> np.ndarray:
    """(f - E) / sqrt(f)"""
    return (cells.f - cells.expected) / np.sqrt(cells.f)


def z_score(cells: Cells) -> np.ndarray:
    """(f - E) / sqrt(E)"""
    return (cells.f - cells.expected) / np.sqrt(cells.expected)


def log_likelihood(cells: Cells) -> np.ndarray:
    """G^2 of the 2 x 2 table, negative where f < E."""
    n, row, column = cells.total, cells.f_i, cells.f_j
    excess = cells.f - cells.expected

    def term(expected: np.ndarray, deviation: np.ndarray) -> np.ndarray:
        """O ln(O / E), kept exact where O is close to a large E."""
        relative = ratio(deviation, expected)
        return (expected + deviation) * np.log1p(relative, where=relative > -1, out=np.zeros(len(cells)))

    g2 = term(cells.expected, excess) + term((n - row) * (n - column) / n, excess)
    g2 += term(row * (n - column) / n, -excess) + term((n - row) * column / n, -excess)
    return 2 * np.sign(excess) * g2


def log_entropy(cells: Cells) -> np.ndarray:
    """ln(1 + f) (1 - H_j / ln rows), where H_j is the entropy of the context's column."""
    spread = ratio(cells.statistic("entropy"), np.log(cells.filled_rows))
    return np.log1p(cells.f) * np.maximum(1 - spread, 0)


def _entropy(cells: Cells) -> np.ndarray:
    p = cells.f / cells.f_j
    return -p * np.log(p)


@vsmeval.hookimpl
def vsmeval_weighters() -> list[Weighter]:
    return [
        Weighter("log", log),
        Weighter("local-mi", local_mi, signed=True),
        Weighter("npmi", npmi, signed=True),
        Weighter("t-score", t_score, signed=True),
        Weighter("z-score", z_score, signed=True),
        Weighter("log-likelihood", log_likelihood, signed=True),
        Weighter("log-entropy", log_entropy, column_statistics={"entropy": _entropy}),
    ]
