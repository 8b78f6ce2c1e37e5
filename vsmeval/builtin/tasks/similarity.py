"""Word similarity: how well a model orders pairs of words as people do."""

from collections.abc import Callable, Sequence

import attrs
import numpy as np
from numpy.typing import NDArray

from vsmeval.builtin.tasks import lookup
from vsmeval.builtin.tasks.lookup import Found, Ids, Multiword
from vsmeval.builtin.tasks.rated import Rated
from vsmeval.data.table import unpacked
from vsmeval.files import Source
from vsmeval.plugin.contracts import Task
from vsmeval.plugin.explanation import Explanation
from vsmeval.results.measures import centred_ranks
from vsmeval.results.records import Outcome, Value
from vsmeval.runtime import Runtime
from vsmeval.space.base import Space
from vsmeval.space.pairs import Measurer

RANK_COLUMNS = ("first", "second", "rating", "similarity", "people's rank", "model's rank")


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
    for source in unpacked(sources):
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
    measure, details = found.measure(items.pairs, runtime), found.facts
    return lambda measurer: Outcome(measure(measurer), items.ratings, details=details)


def rank_errors(
    names: Sequence[str], pairs: Ids, ratings: NDArray[np.float64], values: NDArray[np.float64]
) -> list[tuple[Value, ...]]:
    """Rows under RANK_COLUMNS: the covered pairs, by how far the model's rank is from people's."""
    known = np.flatnonzero(~np.isnan(values))
    people, model = ((len(known) + 1) / 2 - centred_ranks(side[known]) for side in (ratings, values))
    order = np.argsort(-np.abs(people - model), kind="stable")
    order = order[people[order] != model[order]]
    columns = (
        pairs[known, 0],
        pairs[known, 1],
        ratings[known],
        values[known],
        people.astype(int),
        model.astype(int),
    )
    rows = zip(*(column[order].tolist() for column in columns), strict=True)
    return [(names[first], names[second], *rest) for first, second, *rest in rows]


def _explain(
    items: RatedPairs, space: Space, measurer: Measurer, runtime: Runtime, *, multiword: Multiword = "whole"
) -> Explanation:
    found = Found.of(items.words, space, multiword)
    errors = rank_errors(
        items.words, items.pairs, items.ratings, found.measure(items.pairs, runtime)(measurer)
    )
    return Explanation(RANK_COLUMNS, errors, lookup.unknown_words(items.words, found.rows >= 0, items.pairs))


TASK = Task(
    "similarity",
    similarity,
    measure="spearman",
    read=read,
    needs=lookup.needs,
    explain=_explain,
    aggregated=True,
)
