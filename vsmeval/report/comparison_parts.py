"""What the ranking and the baseline table of `compare` have in common."""

from collections.abc import Sequence
from typing import Any

import attrs

from vsmeval.report.tables import Cell
from vsmeval.results.aggregate import credits
from vsmeval.results.collection import ResultSet
from vsmeval.results.selectors import headline_keys, spelt, varying_keys
from vsmeval.stats.contenders import Contender


@attrs.frozen
class Method:
    resamples: int
    seed: int
    shared: bool

    def __str__(self) -> str:
        return f"paired max-statistic bootstrap, {self.resamples:,} resamples"

    def shared_note(self, results: ResultSet) -> list[str]:
        sizes = {row.dataset: f"{row.dataset} {row.total:,}" for row in results if results.comparable(row)}
        return [f"Only items that every model covers count: {', '.join(sizes.values())}."] * self.shared


def naming_keys(field: Sequence[Contender]) -> list[str]:
    """The settings that tell these models apart, or for a single one, what best describes it."""
    settings = [contender.settings for contender in field]
    return varying_keys(settings) or headline_keys(settings[0])


def name_cells(contender: Contender, keys: Sequence[str]) -> list[Cell]:
    settings = contender.settings
    return [Cell(settings[key], spelt(settings[key])) if key in settings else Cell(None, "") for key in keys]


def spread_cells(field: Sequence[Contender]) -> list[list[Any]]:
    """Each model's standard deviation between seeds and their number; nothing if none has several."""
    seeded = any(len(contender.runs) > 1 for contender in field)
    return [[contender.spread(), len(contender.runs)] if seeded else [] for contender in field]


def described(contender: Contender) -> dict[str, Any]:
    """The fields that name a model in JSON."""
    seeds = [run.model["seed"] for run in contender.runs if "seed" in run.model]
    return {"model": dict(contender.model), **credits(contender.runs[0]), "seeds": seeds}
