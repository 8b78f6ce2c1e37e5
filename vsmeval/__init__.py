"""Find the best vector space model of word meaning, and whether the difference is real.

The public names are imported on first use, so that `import vsmeval` costs nothing.
"""

import importlib
from typing import Any

_HOMES = {
    "api.run": ("run", "dry_run"),
    "api.models": ("build",),
    "api.compare": ("compare",),
    "api.leaderboard": ("leaderboard", "plot"),
    "api.fetch": ("fetch",),
    "api.inspect": ("inspect",),
    "api.export": ("export",),
    "api.neighbours": ("neighbours",),
    "api.load": ("load",),
    "counts.cells": ("Cells",),
    "counts.events": ("Events",),
    "counts.matrix": ("Counts",),
    "corpus.model": ("Corpus", "Stretch"),
    "corpus.spans": ("ReadyCounts", "Spans", "Tokens"),
    "corpus.writer": ("CorpusWriter",),
    "data.resource": ("Resource",),
    "errors": ("InputError", "PluginError", "UnavailableError", "UndefinedError", "UsageError", "VsmevalError"),
    "files": ("Source",),
    "plugin.contracts": (
        "Context", "Dataset", "Download", "Embedder", "Metric", "Operator", "Reader", "Task", "Weighter",
    ),
    "plugin.explanation": ("Explanation",),
    "plugin.hooks": ("hookimpl",),
    "plugin.parameters": ("Range",),
    "report.results": ("Results",),
    "results.records": ("Outcome", "Result"),
    "runtime": ("Runtime",),
    "space.base": ("DenseSpace", "Request", "Space"),
    "space.lexicon": ("Needs",),
    "space.open": ("OpenSpace",),
    "space.pairs": ("Measurer", "Pairs", "ratio"),
}  # fmt: skip
_MODULES = {name: module for module, names in _HOMES.items() for name in names}
__all__ = sorted(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'vsmeval' has no attribute {name!r}")
    value = globals()[name] = getattr(importlib.import_module(f"vsmeval.{_MODULES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
