"""The weighters and metrics, one number at a time, sharing nothing with the code under test."""

import collections
import math

import numpy as np
from scipy import stats

WEIGHTERS = [
    "none", "tfidf", "tficf", "okapi", "atc", "ltu", "mi", "posmi", "ttest", "chisquared", "lin98a", "lin98b",
    "gref94",
]  # fmt: skip
METRICS = [
    "cosine", "correlation", "dice", "jaccard", "jaccard2", "tanimoto", "lin", "euclidean", "cityblock",
    "chebyshev", "jsd", "skew",
]  # fmt: skip


def over(a, b):
    return a / b if b else 0.0


def ln(x):
    return max(0.0, math.log(x)) if x > 0 else 0.0


def weigh(name, table, alpha=1.0, shift=1.0):
    n, rows, columns = table.sum(), table.sum(axis=1), table.sum(axis=0)
    filled, mean_row = (table > 0).sum(axis=0), rows[rows > 0].mean()
    smoothed = sum(total**alpha for total in columns if total)
    out = np.zeros(table.shape)
    for i, j in zip(*table.nonzero(), strict=True):
        f, f_i, f_j, n_j, length = table[i, j], rows[i], columns[j], filled[j], rows[i] / mean_row
        joint, chance = f / n, (f_i / n) * (f_j / n)
        lift = f * n / (f_i * f_j)
        out[i, j] = {
            "none": f,
            "tfidf": ln(f) * ln(n / n_j),
            "tficf": ln(f) * ln(n / f_j),
            "okapi": f / (0.5 + 1.5 * length + f) * ln((n - n_j + 0.5) / (f + 0.5)),
            "atc": (0.5 + 0.5 * f / table[i].max()) * ln(n / n_j),
            "ltu": (ln(f) + 1) * ln(n / n_j) / (0.8 + 0.2 * length),
            "mi": math.log(lift),
            "posmi": max(0, math.log(f * smoothed / (f_i * f_j**alpha)) - math.log(shift)),
            "ttest": (joint - chance) / math.sqrt(chance) if lift != 1 else 0,
            "chisquared": over(n * (f * n - f_i * f_j) ** 2, f_i * f_j * (n - f_i) * (n - f_j)),
            "lin98a": lift,
            "lin98b": max(0, -math.log(n_j / n)),
            "gref94": math.log2(f + 1) / math.log2(n_j + 1),
        }[name]
    if name == "atc":
        out = np.array([row / (math.hypot(*row) or 1) for row in out])
    return out


def divergence(p, q):
    return sum(a * math.log(a / b) for a, b in zip(p, q, strict=True) if a)


def measure(name, u, v):
    dot, both = math.fsum(u * v), math.fsum([*u, *v])
    if name in ("jsd", "skew"):
        if not u.any() or not v.any():
            u, v = np.array([1.0, 0]), np.array([0, 1.0])  # as far apart as can be
        p, q = u / u.sum(), v / v.sum()
        jsd = (divergence(p, (p + q) / 2) + divergence(q, (p + q) / 2)) / 2
        return 1 - (jsd if name == "jsd" else divergence(p, 0.99 * q + 0.01 * p)) / math.sqrt(2 * math.log(2))
    if name == "correlation":
        return 0.0 if np.ptp(u) == 0 or np.ptp(v) == 0 else np.corrcoef(u, v)[0, 1]
    return {
        "cosine": over(dot, math.hypot(*u) * math.hypot(*v)),
        "dice": over(2 * np.minimum(u, v).sum(), both),
        "jaccard": over(dot, both),
        "jaccard2": over(np.minimum(u, v).sum(), np.maximum(u, v).sum()),
        "lin": over((u + v)[(u != 0) & (v != 0)].sum(), abs(u).sum() + abs(v).sum()),
        "tanimoto": over(dot, u @ u + v @ v - dot),
        "euclidean": 1 / (1 + math.dist(u, v)),
        "cityblock": 1 / (1 + abs(u - v).sum()),
        "chebyshev": 1 / (1 + abs(u - v).max()),
    }[name]


def count(sentences, window):
    """Words by frequency, and their flat window counts with every word as a context."""
    seen = collections.Counter(word for sentence in sentences for word in sentence)
    words = sorted(seen, key=lambda word: (-seen[word], word))
    table = np.zeros((len(words), len(words)))
    for sentence in sentences:
        for p, target in enumerate(sentence):
            for q, context in enumerate(sentence):
                table[words.index(target), words.index(context)] += 0 < abs(p - q) <= window
    return words, table


def spearman(similarities, ratings):
    return stats.spearmanr([float(f"{s:.11e}") for s in similarities], ratings).statistic
