"""A word's nearest words in a model."""

import math
from os import PathLike
from typing import Any

from vsmeval.api.models import how_many, open_model
from vsmeval.report.tables import Table
from vsmeval.space.lexicon import Needs


def neighbours(
    word: str,
    folder: str | PathLike[str] | None = None,
    selector: str | None = None,
    *,
    count: int = 10,
    **options: Any,
) -> Table:
    """The `count` words that are most similar to `word` under the model's metric, nearest first.

    A results folder and a selector name the model, or `run`'s options do.
    """
    count = how_many(count)
    with open_model(folder, selector, **options) as opened:
        space = opened.space(Needs(frozenset([word]), math.inf))
        found = space.neighbours(word, count)
        row = space.lexicon.find([word])
        is_zero = not abs(space.rows(row)).sum()
        spelling, metric = space.words[row[0]], opened.model["metric"]
        return Table(
            ("rank", "word", "similarity"),
            [(rank, *pair) for rank, pair in enumerate(found, 1)],
            caption=f"Nearest to {spelling!r} by {metric}, among {len(space):,} words",
            notes=["Its vector is all zeros, so this order means nothing."] if is_zero else [],
            keys=2,
        )
