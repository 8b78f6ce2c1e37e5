"""`vsmeval cache`"""

from pathlib import Path

import click

from vsmeval.cli.options import common_options
from vsmeval.cli.output import emit, output_options


@click.command("cache")
@click.option("--clear", is_flag=True, help="Remove the stages. They are rebuilt when needed.")
@output_options
@common_options
def command(clear: bool, format: str | None, output: Path | None) -> None:
    """Show or clear the cache of stages."""
    from vsmeval.api.cache import cache

    emit(cache(clear=clear), format, output)
