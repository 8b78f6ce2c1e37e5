"""A leaderboard: every entry in order, with its distance from the best."""

import functools
import re
from collections.abc import Sequence
from typing import Any

import attrs

from vsmeval.errors import VsmevalError
from vsmeval.report import cells, markup, notes
from vsmeval.report.names import short_names
from vsmeval.report.tables import Cell, Report, Table
from vsmeval.results import selectors
from vsmeval.results.aggregate import Aggregate
from vsmeval.results.collection import ResultSet
from vsmeval.stats.ranking import Place
from vsmeval.stats.selection import Honest

_WEB_LINK = re.compile(r"https?://[^\s/\\].*", re.IGNORECASE)


@attrs.frozen(eq=False)
class Entry:
    name: str
    standing: Aggregate
    rank: int | None
    place: Place | None
    """None if it is not ranked."""


@attrs.frozen(eq=False, slots=False, repr=False)
class Leaderboard(Report):
    """Its `html` format is one page that needs nothing else; the others are the page's table."""

    results: ResultSet
    places: Sequence[Place]
    title: str = "Leaderboard"
    resamples: int = 1000
    honest: Honest | None = None

    def __attrs_post_init__(self) -> None:
        for row in self.results:
            link = row.provenance.link
            if link and not (_WEB_LINK.fullmatch(link) and link.isprintable()):
                whose = row.provenance.label or row.provenance.author or "an entry"
                raise VsmevalError(
                    f"The link of {whose!r} must start with https:// or http://, but is {link!r}."
                )

    @functools.cached_property
    def keys(self) -> list[str]:
        """The settings, with label and author, in which entries differ."""
        return cells.varying(self.results.aggregates)

    @functools.cached_property
    def entries(self) -> list[Entry]:
        """The ranked entries, best first, and then the others."""
        standings = self.results.aggregates
        places = {place.standing: place for place in self.places}
        names = short_names([selectors.settings(standing) for standing in standings])
        ranks = cells.ranks(standing.score_all for standing in standings)
        return [
            Entry(name, standing, rank, places.get(standing))
            for name, standing, rank in zip(names, standings, ranks, strict=True)
        ]

    @property
    def notes(self) -> list[str]:
        """How to read the table."""
        method = (
            "Scores are score_all, which also counts the items that a model does not cover; the "
            f"percentage, where some model lacks items, is its coverage. {notes.TIES} They hold for all "
            f"models at once, and come from {self.resamples:,} paired resamples of the items."
        )
        return [method, *notes.aggregate_note(self.results), *notes.warnings(self.results)]

    def table(self, limit: int | None = None) -> Table:
        """A row for each entry, or for the first few."""
        results, entries = self.results, self.entries[:limit]
        best, authors = cells.best_scores(results), any(entry.standing.author for entry in entries)
        partial = {row.dataset for row in results if row.status == "ok" and row.covered < row.total}
        rows = []
        for entry in entries:
            standing, place = entry.standing, entry.place
            row: list[Any] = [entry.rank, entry.name, *[standing.author or ""] * authors]
            row.append(Cell(standing.score_all, bold=entry.rank == 1))
            if place:
                aside = "{:.3f} to {:.3f}".format(*place.interval) if entry.rank != 1 else ""
                row += [Cell(place.difference, aside=aside), place.tied]
            else:
                row += [Cell(None, "not ranked"), ""]
            for name in results.datasets:
                row.append(cells.score_cell(results, standing, name, best, coverage=name in partial))
            rows.append(row)
        columns = ["#", "model", *["author"] * authors, "aggregate", "difference", "tied", *results.datasets]
        causes = notes.unranked((entry.name, entry.standing.reason) for entry in entries)
        return Table(columns, rows, self.title, list(dict.fromkeys([*self.notes, *causes])), keys=2)

    def tables(self) -> Sequence[Table]:
        return [self.table()]

    def data_table(self) -> Table:
        settings, datasets = cells.all_keys(self.results.models), self.results.datasets
        rows = []
        for entry in self.entries:
            s, place = entry.standing, entry.place
            row = [
                entry.rank,
                entry.name,
                s.author,
                s.link,
                s.score_all,
                s.score,
                *(s.interval or [None] * 2),
            ]
            row += [place.difference, *place.interval, place.tied] if place else [None] * 4
            row += [s.reason, *map(s.model.get, settings)]
            for found in map(s.results.get, datasets):
                scored = found and self.results.comparable(found)
                row += (
                    [found.score_all, found.score, found.covered / found.total]
                    if found and scored
                    else [None] * 3
                )
            rows.append(row)
        columns = ["rank", "name", "author", "link", "score_all", "score", "low", "high"]
        columns += ["difference", "difference_low", "difference_high", "tied", "reason", *settings]
        return Table(
            columns + [f"{d}.{f}" for d in datasets for f in ("score_all", "score", "coverage")], rows
        )

    def to_json(self) -> dict[str, Any]:
        """That of the results, with each aggregate's name, rank and difference from the best."""
        document = self.results.to_json()
        for aggregate, entry in zip(document["aggregates"], self.entries, strict=True):
            aggregate.update(name=entry.name, rank=entry.rank, **distance(entry.place))
        honest = self.honest and attrs.asdict(self.honest)
        return {**document, "title": self.title, "datasets": self.results.datasets, "honest": honest}

    def render(self, format: str = "table", width: int = 80) -> str:
        if format != "html":
            return super().render(format, width)
        from vsmeval.report.page import page

        return page(self)

    def _repr_html_(self) -> str:
        return markup.html(self.table())


def distance(place: Place | None) -> dict[str, Any]:
    """How far a model is from the best, as JSON."""
    if place is None:
        return {"difference": None, "difference_interval": None, "tied": None}
    return {"difference": place.difference, "difference_interval": list(place.interval), "tied": place.tied}
