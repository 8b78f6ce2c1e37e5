"""Open results that earlier runs have kept."""

from os import PathLike

from vsmeval.errors import InputError, UsageError
from vsmeval.report.results import Results
from vsmeval.results import folder


def load(*folders: str | PathLike[str]) -> Results:
    """The results in one or more folders that `run(out=...)` wrote, scored afresh from their items."""
    if not folders:
        raise UsageError("Name at least one results folder.")
    rows = folder.load(*folders)
    for path in folders:
        if not folder.files(path):
            raise InputError(path, "there are no results here. `vsmeval run --out FOLDER` keeps them.")
    return Results(rows)
