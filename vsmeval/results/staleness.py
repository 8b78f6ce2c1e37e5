"""Which stored results still stand. The rules are in docs/results.md."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import attrs

from vsmeval.results.aggregate import Identity, identity
from vsmeval.results.records import Result


def judged(folders: Mapping[Path, Sequence[Result]]) -> list[Result]:
    """All the rows, with `stale` set. Each folder maps to its rows, in the order they were written."""
    names = _short_names(folders)
    return merged({names[folder]: _against_newer_inputs(rows) for folder, rows in folders.items()})


def merged(checked: Mapping[str, Sequence[Result]]) -> list[Result]:
    """Rows from several named places. Rivals take those names as labels, and of repeats the newest stands."""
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
    return [row if row in kept else attrs.evolve(row, stale=True) for row in dict.fromkeys(rows)]


def _ingredients(row: Result) -> Iterator[tuple[str, str]]:
    """The hashes that a row rests on. A new release of vsmeval itself un-ranks nothing."""
    yield from row.provenance.inputs.items()
    for package, hash_ in row.provenance.code.items():
        if package != "vsmeval":
            yield f"code:{package}", hash_


def _against_newer_inputs(rows: Sequence[Result]) -> list[Result]:
    """A name such as `corpus:wiki` holds for one author and label; a dataset's, for all their labels.

    Without a label it holds for one path too. Rows on files that share a name take their paths as labels.
    """

    def meaning(row: Result, name: str) -> Hashable:
        return name, row.provenance.author, None if name.startswith("dataset:") else row.provenance.label

    def path(row: Result, name: str) -> Path | None:
        paths = row.provenance.sources.get(name)
        told_apart = name.startswith(("corpus:", "vectors:")) and not row.provenance.label
        return Path(paths[0]) if paths and told_apart else None

    latest: dict[Hashable, dict[Path | None, str]] = {}
    homes: dict[tuple[Hashable, str], Path | None] = {}  # where each content was last seen, as files move
    for row in sorted(rows, key=lambda row: row.provenance.created):
        for name, hash_ in _ingredients(row):
            key = meaning(row, name)
            homes[key, hash_] = path(row, name)
            latest.setdefault(key, {})[homes[key, hash_]] = hash_
    current: dict[Hashable, dict[str, Path | None]] = {}
    for (key, hash_), home in homes.items():
        if latest[key][home] == hash_:
            current.setdefault(key, {})[hash_] = home
    labels = {
        key: _short_names(filter(None, held.values())) for key, held in current.items() if len(held) > 1
    }

    def checked(row: Result) -> Result:
        used = [(meaning(row, name), hash_) for name, hash_ in _ingredients(row)]
        if any(hash_ not in current[key] for key, hash_ in used):
            return attrs.evolve(row, stale=True)
        for key, hash_ in used:
            if key in labels and (home := current[key][hash_]):
                row = _named_after(labels[key][home], row)
        return row

    return list(map(checked, rows))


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


def _short_names(paths: Iterable[Path]) -> dict[Path, str]:
    """As few of each path's last parts as tell them all apart."""
    depth, distinct = 1, set(paths)
    while len({path.parts[-depth:] for path in distinct}) < len(distinct):
        depth += 1
    return {path: "/".join(path.parts[-depth:]) for path in distinct}


def _named_after(place: str, row: Result) -> Result:
    label = f"{row.provenance.label} ({place})" if row.provenance.label else place
    return attrs.evolve(row, provenance=attrs.evolve(row.provenance, label=label))
