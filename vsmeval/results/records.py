"""What a run finds: one result for each model and dataset."""

from collections.abc import Mapping
from typing import Any, Literal

import attrs
import numpy as np
from numpy.typing import NDArray

Value = str | int | float | bool | None
Model = Mapping[str, Value]
"""Every setting that applies to a model: `weight`, `max_contexts`, `posmi.alpha` and so on."""

Measure = Literal["spearman", "accuracy", "purity"]
Status = Literal["ok", "undefined", "unavailable", "failed"]


@attrs.frozen(eq=False)
class Outcome:
    """A model's answer to each item of a dataset, from which every score and test can be recomputed."""

    values: NDArray[np.float64]
    """A similarity (`spearman`) or a credit from 0 to 1 (the other measures); NaN if not covered."""
    gold: NDArray[np.float64] | None = None
    """The human ratings, for `spearman`."""
    parts: NDArray[np.int32] | None = None
    """If given, items are scored within each part (0, 1, ...) and the score is the mean of the parts'."""
    units: NDArray[np.int32] | None = None
    """For items that are not independent: the units that each rests on, as (items, 1 or 2) numbers from 0.

    A bootstrap draws units, and an item counts as often as the product of its units' draws.
    """
    details: Mapping[str, Any] = attrs.Factory(dict)
    """Further fields of the result's row, as strict JSON. They hold none of the benchmark's words."""


@attrs.frozen
class DatasetInfo:
    """What a ranking or a report must know about a dataset."""

    name: str
    """Its manifest's name, whichever alias was typed; for a user's file, the stem."""
    task: str
    measure: Measure
    aggregated: bool = False
    """Whether its task is one that the aggregate takes."""
    variant_of: str | None = None
    """The dataset that this one repeats, and beside which the aggregate leaves it out."""
    citation: str = ""


@attrs.frozen
class Provenance:
    """Where a result came from. It holds no absolute path once stored."""

    key: str = ""
    """The same for two results only if all their inputs, settings and code are."""
    inputs: Mapping[str, str] = attrs.Factory(dict)
    """Content hashes by role and name: `corpus:wiki`, `vectors:glove`, `dataset:men`, `stopwords:mine`."""
    code: Mapping[str, str] = attrs.Factory(dict)
    """A hash of the files of each package that took part, by its name."""
    versions: Mapping[str, str] = attrs.Factory(dict)
    sources: Mapping[str, tuple[str, ...]] = attrs.Factory(dict)
    """The paths or globs behind each of `inputs` that is a user's own, and behind `plugin:NAME` files."""
    created: str = ""
    """UTC, in ISO 8601."""
    seconds: float = 0.0
    label: str | None = None
    author: str | None = None
    link: str | None = None


@attrs.frozen(eq=False)
class Result:
    """One model on one dataset."""

    model: Model
    dataset: str
    """The name as typed, or a file's stem."""
    info: DatasetInfo
    status: Status = "ok"
    reason: str | None = None
    score: float | None = None
    """Over the covered items."""
    interval: tuple[float, float] | None = None
    """95%, around `score`."""
    score_all: float | None = None
    """Over all items. Every ranking uses this one."""
    covered: int = 0
    total: int = 0
    outcome: Outcome | None = attrs.field(default=None, repr=False)
    provenance: Provenance = attrs.field(factory=Provenance, repr=False)
    stale: bool = False
    """Its input or plugin has changed since: it is kept, but not ranked."""

    @property
    def measure(self) -> Measure:
        return self.info.measure

    @property
    def details(self) -> Mapping[str, Any]:
        return self.outcome.details if self.outcome else {}
