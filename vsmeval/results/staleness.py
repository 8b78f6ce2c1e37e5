"""Which stored results still stand. The rules are in docs/results.md."""

from collections.abc import Hashable, Iterator, Mapping, Sequence

import attrs

from vsmeval.results.aggregate import Identity, identity
from vsmeval.results.records import Result


def judged(folders: Mapping[str, Sequence[Result]]) -> list[Result]:
    """All the rows, with `stale` set. Each folder's name maps to its rows, in the order they were written."""
    checked = {name: _against_newer_inputs(rows) for name, rows in folders.items()}
    rivals = _rivals(checked) if len(checked) > 1 else set()
    rows = [
        _named_after(name, row) if (name, row.provenance.label) in rivals else row
        for name, rows in checked.items()
        for row in rows
    ]
    standing: dict[tuple[Identity, str], Result] = {}
    for row in sorted(rows, key=lambda row: (row.status in ("ok", "undefined"), row.provenance.created)):
        if not row.stale:
            standing[identity(row), row.info.name] = row
    kept = set(standing.values())
    return [row if row in kept else attrs.evolve(row, stale=True) for row in rows]


def _ingredients(row: Result) -> Iterator[tuple[str, str]]:
    """The hashes that a row rests on. A new release of vsmeval itself un-ranks nothing."""
    yield from row.provenance.inputs.items()
    for package, hash_ in row.provenance.code.items():
        if package != "vsmeval":
            yield f"code:{package}", hash_


def _against_newer_inputs(rows: Sequence[Result]) -> list[Result]:
    """A name such as `corpus:wiki` holds for one author and label; a dataset's, for all their labels."""

    def meaning(row: Result, name: str) -> Hashable:
        return name, row.provenance.author, None if name.startswith("dataset:") else row.provenance.label

    by_age = sorted(rows, key=lambda row: row.provenance.created)
    latest = {meaning(row, name): hash_ for row in by_age for name, hash_ in _ingredients(row)}
    return [
        attrs.evolve(row, stale=True)
        if any(latest[meaning(row, name)] != hash_ for name, hash_ in _ingredients(row))
        else row
        for row in rows
    ]


def _rivals(folders: Mapping[str, Sequence[Result]]) -> set[tuple[str, str | None]]:
    """The folders and labels in which the same settings stand for different corpora, vectors or code."""
    seen: dict[tuple[Identity, str], dict[str, str]] = {}
    for folder, rows in folders.items():
        for row in rows:
            entry = identity(row)
            for name, hash_ in () if row.stale else _ingredients(row):
                if not name.startswith("dataset:"):
                    seen.setdefault((entry, name), {})[folder] = hash_
    return {
        (folder, label)
        for ((_, label, _), _), hashes in seen.items()
        if len(set(hashes.values())) > 1
        for folder in hashes
    }


def _named_after(folder: str, row: Result) -> Result:
    label = f"{row.provenance.label} ({folder})" if row.provenance.label else folder
    return attrs.evolve(row, provenance=attrs.evolve(row.provenance, label=label))
