"""Keep this machine's paths, and a benchmark's words, out of stored results."""

import functools
import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path

import attrs

from vsmeval.results.records import Model, Provenance, Result

_SETTING = "setting:"
_QUOTED = re.compile(r"""(?<!\w)(['"])(.*?)\1(?!\w)""")
_FOLDERS = re.compile(
    r"""(?<![\w.:/\\)\]])(?:[A-Za-z]:[\\/]|\\\\|/)"""
    r"""(?:[^\s\\/'":,;]+(?: [^\s\\/'":,;]+){0,3}[\\/]+)*(?=[\w.])"""
)


def portable(results: Iterable[Result], folder: Path) -> list[Result]:
    """The results with their paths relative to `folder`, and only file names in their reasons."""
    relative = functools.cache(lambda spec: _relative(spec, folder))
    return [_portable(result, relative) for result in results]


def _portable(result: Result, relative: Callable[[str], str]) -> Result:
    model = dict(result.model)
    sources = {name: tuple(map(relative, paths)) for name, paths in result.provenance.sources.items()}
    for key, value in result.model.items():
        if isinstance(value, str) and Path(value).is_absolute() and Path(value).name and Path(value).exists():
            model[key] = relative(value)
            sources[_SETTING + key] = (relative(value),)
    reason = result.reason and _FOLDERS.sub("", result.reason)
    if reason and result.status == "failed":  # an exception may quote the items that it met
        names = {result.dataset, *model, *map(str, model.values())}
        reason = _QUOTED.sub(lambda quote: quote[0] if quote[2] in names else "'...'", reason)
    provenance = attrs.evolve(result.provenance, sources=sources)
    return attrs.evolve(result, model=model, reason=reason, provenance=provenance)


def located(folder: str, model: Model, provenance: Provenance) -> tuple[Model, Provenance]:
    """What `portable` made relative, as absolute paths. `folder` is a real path."""
    if not provenance.sources:
        return model, provenance
    sources = {}
    for name, paths in provenance.sources.items():
        found = tuple(_absolute(path, folder) for path in paths)
        if name.startswith(_SETTING) and found:
            model = {**model, name.removeprefix(_SETTING): found[0]}
        else:
            sources[name] = found
    return model, attrs.evolve(provenance, sources=sources)


def _relative(spec: str, folder: Path) -> str:
    task, rest = _task_and_path(spec)
    path = Path(rest).absolute()
    try:  # a link keeps its own name, which may be what gives its format
        relative = Path(os.path.relpath(path.parent.resolve() / path.name, folder.resolve())).as_posix()
    except ValueError:  # another drive
        relative = path.name
    return task + (relative if relative.startswith("../") else f"./{relative}")


def _absolute(spec: str, folder: str) -> str:
    task, rest = _task_and_path(spec)
    return task + os.path.normpath(f"{folder}/{rest}")


def _task_and_path(spec: str) -> tuple[str, str]:
    """A dataset's source may be `TASK:PATH`. One letter is a drive."""
    task = re.match(r"[^/\\:]{2,}:", spec)
    return (task[0], spec[task.end() :]) if task else ("", spec)
