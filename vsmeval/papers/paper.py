"""What a paper is made of, and the tables and figures that both papers use."""

import csv
import functools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import attrs
from matplotlib.figure import Figure

from vsmeval.papers.findings import Claim
from vsmeval.papers.models import Models
from vsmeval.report import figures
from vsmeval.report.tables import Cell, Table
from vsmeval.results.records import Value

OURS = "ours"
"""The name of our line where it is drawn among a paper's."""


@attrs.frozen
class Picture:
    caption: str
    draw: Callable[[], Figure]


Exhibits = Iterator[Table | Picture]


@attrs.frozen
class Experiment:
    name: str
    """As the paper numbers it."""
    title: str
    block: str | None
    """Of the study file; None for the models of all blocks."""
    exhibits: Callable[[Models], Exhibits]
    claims: Sequence[Claim] = ()
    needs: str = "a corpus of running text"
    plots_tests: bool = False
    """Whether its figure shows the tested differences."""


@attrs.frozen
class Paper:
    title: str
    notes: Sequence[str]
    """How to read our numbers beside the published ones."""
    experiments: Sequence[Experiment]
    withheld: Sequence[str] = ()
    """Datasets that few users can have."""


@functools.cache
def published(name: str) -> list[dict[str, str]]:
    """The rows of one of the papers' tables."""
    with (Path(__file__).with_name("published") / f"{name}.tsv").open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream, delimiter="\t"))


def setting(value: Value) -> Cell:
    """A value that names a row."""
    return Cell(value, f"{value:g}") if isinstance(value, float) else Cell(value)


def in_order(values: Iterable[Value]) -> list[Value]:
    """Numbers from the smallest, then words."""
    return sorted(set(values), key=lambda value: (not isinstance(value, int | float), value or 0))


def sweep(series: Mapping[str, Mapping[Value, float | None]], key: str, score: str, caption: str) -> Exhibits:
    """Scores along one setting, as curves and as a table."""
    points = {
        name: [(x, y) for x, y in line.items() if x is not None and y is not None]
        for name, line in series.items()
    }
    if points := {name: line for name, line in points.items() if line}:
        yield Picture(caption, functools.partial(figures.curves, points, key, score, OURS))
    values = in_order(x for line in series.values() for x in line)
    yield Table([key, *series], [[setting(x), *(line.get(x) for line in series.values())] for x in values])


def along(models: Models, key: str) -> dict[Value, float | None]:
    return {value: group.score for (value,), group in models.by(key)}
