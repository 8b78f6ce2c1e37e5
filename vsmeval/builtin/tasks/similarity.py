"""Word similarity: how well a model orders pairs of words as people do."""

from collections.abc import Callable, Sequence

import attrs
import numpy as np
from numpy.typing import NDArray

from vsmeval.builtin.tasks import lookup
from vsmeval.builtin.tasks.lookup import Found, Ids, Multiword
from vsmeval.builtin.tasks.rated import Rated
from vsmeval.files import Source
from vsmeval.plugin.contracts import Task
from vsmeval.results.records import Outcome
from vsmeval.runtime import Runtime
from vsmeval.space.base import Space
from vsmeval.space.pairs import Measurer, Pairs


@attrs.frozen(eq=False)
class RatedPairs:
    words: list[str]
    pairs: Ids
    """Two places in `words` for each item."""
    ratings: NDArray[np.float64]

    def __len__(self) -> int:
        return len(self.pairs)


def read(
    sources: list[Source], separator: str | None = None, columns: Sequence[int] | None = None
) -> RatedPairs:
    """`columns` are those of the two words and the score, from 1."""
    cells, ratings = [], []
    for source in sources:
        file = Rated.read(source, separator)
        score = columns[2] - 1 if columns else file.score_column()
        words, values, _ = file.take(
            [c - 1 for c in columns[:2]] if columns else file.word_columns(score), score
        )
        cells += words
        ratings.append(values)
    words, ids = lookup.numbered(lookup.untagged(cells))
    return RatedPairs(words, ids.reshape(-1, 2), np.concatenate(ratings))


def similarity(
    items: RatedPairs, space: Space, runtime: Runtime, *, multiword: Multiword = "whole"
) -> Callable[[Measurer], Outcome]:
    """Spearman's rho between the model's similarities and people's ratings of word pairs."""
    found = Found.of(items.words, space, multiword)
    measure, details = pair_measure(found, items.pairs, runtime), found.facts
    return lambda measurer: Outcome(measure(measurer), items.ratings, details=details)


def pair_measure(found: Found, pairs: Ids, runtime: Runtime) -> Callable[[Measurer], NDArray[np.float64]]:
    """A function that gives each pair's similarity under a metric, or NaN if a word is unknown."""
    left, right = found.rows[pairs[:, 0]], found.rows[pairs[:, 1]]
    covered = (left >= 0) & (right >= 0)
    batch = Pairs(found.matrix, left[covered], right[covered], runtime)

    def measure(measurer: Measurer) -> NDArray[np.float64]:
        values = np.full(len(pairs), np.nan)
        values[covered] = measurer(batch)
        return values

    return measure


TASK = Task("similarity", similarity, measure="spearman", read=read, needs=lookup.needs, aggregated=True)
