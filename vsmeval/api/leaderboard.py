"""Publish results: as a leaderboard, and as figures."""

from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from vsmeval.api.load import load
from vsmeval.errors import UsageError, VsmevalError, unknown_name
from vsmeval.plugin.registry import Registry
from vsmeval.report.board import Leaderboard
from vsmeval.results.collection import ResultSet
from vsmeval.runtime import Display, Runtime
from vsmeval.stats.ranking import rank
from vsmeval.stats.selection import honest_score

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FIGURE_FORMATS = ("png", "svg", "pdf")

Where = str | PathLike[str]


def leaderboard(
    *results: Where | ResultSet,
    out: Where | None = None,
    format: str | None = None,
    dataset: str | Iterable[str] = (),
    select: str | None = None,
    title: str = "Leaderboard",
    resamples: int = 1000,
    seed: int = 0,
    display: Display | None = None,
) -> Leaderboard:
    """Rank the models in results folders, or in what `run` returned, and write `out` if it is given.

    `dataset` fixes the columns, by name or suite; an entry that lacks one is listed but not ranked.
    `select` keeps the models that match a selector. The format is by default that of `out`'s suffix.
    """
    folders = [source for source in results if not isinstance(source, ResultSet)]
    rows = [row for source in results if isinstance(source, ResultSet) for row in source]
    if folders or not rows:
        rows += load(*folders)
    found = ResultSet(rows)
    if names := _names(dataset):
        found = ResultSet(rows, _columns(names, found))
        if not found:
            raise VsmevalError(f"There are no results on {', '.join(names)}.")
    if select:
        found = found.select(select)
    runtime = Runtime(display=display or Display())
    places = rank(found, resamples=resamples, seed=seed, runtime=runtime)
    field = [place.contender for place in places]
    honest = honest_score(found, field, seed=seed, runtime=runtime) if len(field) > 1 else None
    board = Leaderboard(found, places, title, resamples, honest)
    if out:
        board.save(out, format)
    return board


def plot(
    *results: Where | ResultSet,
    out: Where | None = None,
    format: str | None = None,
    figure: str | Iterable[str] = (),
    dataset: str | Iterable[str] = (),
    select: str | None = None,
    resamples: int = 1000,
    seed: int = 0,
    display: Display | None = None,
) -> dict[str, "Figure"]:
    """The leaderboard's figures by name: `heatmap`, `ranking`, and each numeric setting that varies.

    `out` is a folder for them all, by default as PNG, or a .png, .svg or .pdf file for the first.
    """
    from vsmeval.report import figures
    from vsmeval.report.charts import charts

    single, format = _figure_format(out, format)
    wanted = [name.replace("-", "_") for name in _names(figure)]
    if single and len(wanted) > 1:
        raise UsageError(f"{out} can hold one figure. Give a folder for more.")
    board = leaderboard(
        *results, dataset=dataset, select=select, resamples=resamples, seed=seed, display=display
    )
    offered = {chart.name.replace("-", "_"): chart for chart in charts(board)}
    if not offered:
        raise VsmevalError("There is nothing to draw: a figure needs two or more ranked models.")
    for name in wanted:
        if name not in offered:
            raise unknown_name("figure", name, offered)
    chosen = [offered[name] for name in wanted or offered][: 1 if single else None]
    drawn = {chart.name: chart.draw() for chart in chosen}
    for chart in chosen if out else ():
        path = Path(str(out)) if single else Path(str(out), f"{chart.file_name}.{format}")
        figures.save(drawn[chart.name], path)
        (display or Display()).say(f"Wrote {path}. {chart.title}. {chart.caption}")
    return drawn


def _figure_format(out: Where | None, format: str | None) -> tuple[bool, str]:
    """Whether `out` is a file, and the format."""
    suffix = Path(out).suffix.lower()[1:] if out and not Path(out).is_dir() else ""
    chosen = suffix if suffix.isalpha() else format or FIGURE_FORMATS[0]
    if chosen not in FIGURE_FORMATS:
        raise unknown_name("figure format", chosen, FIGURE_FORMATS)
    if format and format != chosen:
        raise UsageError(f"--format {format} does not match the name {out}.")
    return suffix.isalpha(), chosen


def _names(given: str | Iterable[str]) -> list[str]:
    lists = [given] if isinstance(given, str) else given
    return [name.strip() for names in lists for name in names.split(",") if name.strip()]


def _columns(names: Iterable[str], results: ResultSet) -> Iterator[str]:
    """The datasets that these names and suites stand for. A user's own file is known by its stem."""
    registry = Registry.installed()
    present = {name.lower(): row.info.name for row in results for name in (row.info.name, row.dataset)}
    typed = {row.info.name: row.dataset for row in results}
    for name in names:
        suite = [dataset.name for dataset in registry.all("dataset") if name.lower() in dataset.suites]
        if name.lower() in present:
            suite = [present[name.lower()]]
        elif registry.has("dataset", name):
            suite = [registry.get("dataset", name).name]
        elif not suite:
            known = [
                known for dataset in registry.all("dataset") for known in (dataset.name, *dataset.suites)
            ]
            raise unknown_name("dataset or suite", name, [*present, *known])
        yield from (typed.get(member, member) for member in suite)
