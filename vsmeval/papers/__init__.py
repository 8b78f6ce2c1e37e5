"""Reproduce two papers: their study files, their published numbers, and tests of their findings."""

from pathlib import Path

from vsmeval.errors import UsageError, unknown_name

PAPERS = ("kiela-clark", "fanaeepour")


def study_file(paper: str, full: bool = False) -> Path:
    """The study file that is shipped for a paper."""
    if paper not in PAPERS:
        raise unknown_name("paper", paper, PAPERS)
    path = Path(__file__).with_name("studies") / f"{paper}{'-full' * full}.toml"
    if not path.exists():
        raise UsageError(f"{paper} always runs in full. Leave out --full.")
    return path
