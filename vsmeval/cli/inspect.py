"""`vsmeval inspect`"""

from pathlib import Path
from typing import Any

import click

from vsmeval.cli.display import terminal
from vsmeval.cli.options import common_options, model_options
from vsmeval.cli.output import emit, output_options


@click.command("inspect")
@click.argument("dataset")
@click.argument("folder", required=False)
@click.argument("selector", required=False)
@click.option("-n", "--count", default=15, show_default=True, help="How many errors and words to list.")
@model_options
@output_options
@common_options
def command(
    dataset: str,
    folder: str | None,
    selector: str | None,
    format: str | None,
    output: Path | None,
    **options: Any,
) -> None:
    """Show a model's worst errors and unknown words on DATASET.

    Name the model by a results FOLDER and a SELECTOR (best, a label, or key=value,...), or by run's options.

    \b
      vsmeval inspect simlex999 --vectors glove.txt
      vsmeval inspect google results/ best
    """
    from vsmeval.api.inspect import inspect

    emit(inspect(dataset, folder, selector, display=terminal(), **options), format, output)
