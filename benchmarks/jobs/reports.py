"""Printing a ranking beside rich's own tables, and how the leaderboard grows with its models."""

import io
from collections.abc import Iterator
from functools import partial

import rich.console
import rich.table

from benchmarks.harness import Bench, Figure, timed
from benchmarks.jobs.comparison import made_up_study
from vsmeval.api.load import load
from vsmeval.report.results import Results


def show(thing: object) -> None:
    rich.console.Console(file=io.StringIO(), width=80, force_terminal=True).print(thing, crop=False)


def with_rich(results: Results) -> None:
    for table in results.tables():
        theirs = rich.table.Table(*table.columns)
        for row in table.rows:
            theirs.add_row(*map(str, row))
        show(theirs)


def run(bench: Bench) -> Iterator[Figure]:
    few, many = (bench.made(f"results-{n}", partial(made_up_study, models=n)) for n in (500, 5000))
    rows = list(load(few))
    ours, theirs = timed(lambda: show(Results(rows)), 3), timed(lambda: with_rich(Results(rows)), 3)
    yield Figure("Print a ranking of 500 models", ours, "rich.table", theirs, 2)
    page = bench.work / "board.html"
    small, large = (bench.vsmeval("leaderboard", folder, "--out", page) for folder in (few, many))
    note = f"the page is {page.stat().st_size / 1e6:.1f} MB"
    yield Figure("Leaderboard page, 5,000 models", large, "the same, 500 models", small, note=note)
