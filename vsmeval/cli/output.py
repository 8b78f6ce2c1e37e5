"""`--format` and `--output`, for every command that prints tables."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from vsmeval.report.tables import FORMATS, Report

Command = TypeVar("Command", bound=Callable[..., Any])


def output_options(command: Command) -> Command:
    """Adds the arguments `format` and `output`, to be passed to `emit`."""
    command = click.option(
        "--output",
        type=click.Path(dir_okay=False, path_type=Path),
        help="Write to this file, in UTF-8, instead of standard output.",
    )(command)
    return click.option(
        "--format",
        type=click.Choice(FORMATS, case_sensitive=False),
        help="What to print. [default: table, or what the suffix of --output says]",
    )(command)


def emit(thing: Report, format: str | None = None, output: Path | None = None) -> None:
    """Print a report, or write it to a file. Only the table follows the console's encoding."""
    if output:
        thing.save(output, format)
    elif format in (None, "table"):
        from rich.console import Console

        console = Console()
        if console.is_terminal or "COLUMNS" in os.environ:
            console.print(thing, crop=False)
        else:
            click.echo(thing.render("table", None), nl=False)
    else:
        sys.stdout.flush()
        click.echo(thing.render(str(format)).encode(), nl=False)
