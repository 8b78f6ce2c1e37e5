"""`vsmeval neighbours`"""

from pathlib import Path
from typing import Any

import click

from vsmeval.cli.display import terminal
from vsmeval.cli.options import common_options, model_options
from vsmeval.cli.output import emit, output_options


@click.command("neighbours")
@click.argument("word")
@click.argument("folder", required=False)
@click.argument("selector", required=False)
@click.option("-n", "--count", default=10, show_default=True, help="How many words to list.")
@model_options
@output_options
@common_options
def command(
    word: str,
    folder: str | None,
    selector: str | None,
    format: str | None,
    output: Path | None,
    **options: Any,
) -> None:
    """List the words that are nearest to WORD in a model.

    Name the model by a results FOLDER and a SELECTOR (best, a label, or key=value,...), or by run's options.

    \b
      vsmeval neighbours tiger --vectors glove.txt
      vsmeval neighbours tiger results/ best
    """
    from vsmeval.api.neighbours import neighbours

    emit(neighbours(word, folder, selector, display=terminal(), **options), format, output)
