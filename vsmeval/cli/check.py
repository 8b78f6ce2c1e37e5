"""`vsmeval check`"""

from pathlib import Path

import click

from vsmeval.cli.options import common_options
from vsmeval.cli.output import emit, output_options


@click.command("check")
@click.argument("names", nargs=-1, required=True, metavar="NAME...")
@click.option("--plugin", multiple=True, metavar="FILE", help="A Python file that defines plugins.")
@output_options
@common_options
def command(names: tuple[str, ...], plugin: tuple[str, ...], format: str | None, output: Path | None) -> None:
    """Check that plugins do what they declare.

    NAME is a plugin, KIND:NAME, or a package or a .py file for all its plugins.
    """
    from vsmeval.checks import check

    verdicts = check(*names, plugin=plugin)
    emit(verdicts, format, output)
    if not verdicts.passed:
        raise SystemExit(1)
