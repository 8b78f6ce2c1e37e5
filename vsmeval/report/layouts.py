"""Choose and fill the tables that show a set of results."""

import math
from collections.abc import Mapping, Sequence

import attrs

from vsmeval.report import notes
from vsmeval.report.cells import all_keys, covered_cell, interval_cell, ranked_on, varying
from vsmeval.report.ranking import TOP, ranking
from vsmeval.report.tables import Cell, Table, shades
from vsmeval.results.aggregate import Aggregate
from vsmeval.results.collection import ResultSet
from vsmeval.results.records import Result

_SMALL_GROUP = 4
_SCORE_ALL = "score_all, which decides rankings, also counts the items that are not covered."


def overview(results: ResultSet) -> list[Table]:
    """One model: a row for each dataset. Weighters x metrics: a grid. Anything else: a ranking."""
    standings = results.aggregates
    if not standings:
        return [Table([], [], "There are no results.")]
    if len(standings) == 1:
        tables = _one_model(results, standings[0])
    elif not results.infos:
        tables = [Table([], [], f"None of the {len(standings):,} models has a score.")]
    elif set(varying(standings)) == {"weight", "metric"} and _is_grid(standings):
        best = [standing for standing in standings[:TOP] if standing.ranked]
        tables = [_grid(results), *ranking(results, best, f"The best {len(best)}")]
    else:
        tables = ranking(results, standings, _title(results))
    closing = [*tables[-1].notes, *notes.seeds_note(results), *notes.aggregate_note(results)]
    closing += [*notes.incomplete(results), *notes.warnings(results)]
    if any(row.status == "ok" and row.covered < row.total for row in results):
        closing.insert(len(tables[-1].notes), _SCORE_ALL)
    return [*tables[:-1], attrs.evolve(tables[-1], notes=closing)]


def _title(results: ResultSet) -> str:
    shared = notes.shared_settings(results.models)
    return notes.counted(len(results.aggregates), "model") + (f" with {shared}" if shared else "")


def _one_model(results: ResultSet, standing: Aggregate) -> list[Table]:
    """A table for each task, as each has further figures of its own."""
    by_task: dict[str, list[Result]] = {}
    for row in results:
        by_task.setdefault(row.info.task, []).append(row)
    tables = [_task_table(rows) for rows in by_task.values()]
    title = ": ".join(filter(None, [standing.label, notes.shared_settings([standing.model])]))
    total = [Cell(standing.score, bold=True), interval_cell(standing.interval), "", Cell(standing.score_all)]
    if len(tables) == 1:
        (table,) = tables
        last = [Cell("aggregate", bold=True), *total, *[""] * (len(table.columns) - 5)]
        rows = [*table.rows, last] if standing.ranked and len(results.infos) > 1 else table.rows
        return [attrs.evolve(table, rows=rows, caption=title)]
    tables = [
        attrs.evolve(table, caption=task.capitalize()) for table, task in zip(tables, by_task, strict=True)
    ]
    if standing.ranked and len(results.aggregated) > 1:
        columns = ["datasets", "score", "95% interval", "score_all"]
        tables.append(Table(columns, [[len(standing.datasets), *total[:2], total[3]]], "Aggregate"))
    return [Table([], [], title), *tables]


def _further(row: Result) -> dict[str, float]:
    """The numbers among a result's details, with those of a small group such as the types of phrase."""
    found = dict(row.details)
    for group in row.details.values():
        if isinstance(group, Mapping) and len(group) <= _SMALL_GROUP:
            found = {**group, **found}
    return {key: value for key, value in found.items() if type(value) in (int, float)}


def _task_table(rows: Sequence[Result]) -> Table:
    numbers = [_further(row) for row in rows]

    def tells(key: str) -> bool:
        """Whether it is more than a count of nothing, or the score again."""
        pairs = [(found[key], row.score) for found, row in zip(numbers, rows, strict=True) if key in found]
        if all(isinstance(value, int) for value, _ in pairs):
            return any(value for value, _ in pairs)
        return not all(math.isclose(value, score or 0) for value, score in pairs)

    further = list(filter(tells, all_keys(numbers)))
    body = [
        [
            row.dataset,
            Cell(row.score, None if row.status == "ok" else row.status),
            interval_cell(row.interval),
            covered_cell(row),
            Cell(row.score_all, None if row.status == "ok" else ""),
            *(found.get(key, "") for key in further),
        ]
        for row, found in zip(rows, numbers, strict=True)
    ]
    headings = [key.replace("_", " ") for key in further]
    return Table(["dataset", "score", "95% interval", "covered", "score_all", *headings], body)


def _is_grid(standings: Sequence[Aggregate]) -> bool:
    cells = {(s.model.get("weight"), s.model.get("metric")) for s in standings}
    return standings[0].ranked and len(cells) == len(standings) and all(None not in cell for cell in cells)


def _grid(results: ResultSet) -> Table:
    weights, metrics = (list(dict.fromkeys(m[key] for m in results.models)) for key in ("weight", "metric"))
    scores = {(s.model["weight"], s.model["metric"]): s.score_all for s in results.aggregates}
    known = [score for score in scores.values() if score is not None]
    best, shade = max(known), shades(known)
    digits = 2 if len(metrics) > 8 else 3

    def cell(score: float | None) -> Cell:
        if score is None:
            return Cell(None)
        text = f"{score:z.{digits}f}".replace("0.", ".")
        return Cell(score, text, bold=score == best, shade=shade[score], mark="*" * (score == best))

    rows = [[weight, *(cell(scores.get((weight, metric))) for metric in metrics)] for weight in weights]
    caption = f"{_title(results)}: {ranked_on(results)} score_all"
    key = "* The best." + (
        " A dash has no score; the cause is given below." if len(known) < len(scores) else ""
    )
    return Table(["weight", *map(str, metrics)], rows, caption, [key], abbreviate=True)
