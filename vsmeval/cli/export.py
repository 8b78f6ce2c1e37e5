"""`vsmeval export`"""

from pathlib import Path
from typing import Any

import click

from vsmeval.cli.display import terminal
from vsmeval.cli.options import common_options, model_options


@click.command("export")
@click.argument("folder", required=False)
@click.argument("selector", required=False)
@click.option(
    "--out",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The file to write: .vec or .txt (word2vec text), .bin (word2vec binary) or .npz (SciPy, sparse).",
)
@click.option(
    "--part",
    default="vectors",
    show_default=True,
    help="vectors (those that are scored); word, context or their sum; or sparse weights or counts.",
)
@model_options
@common_options
def command(folder: str | None, selector: str | None, **options: Any) -> None:
    """Write a model's vectors or counts for other programs.

    Name the model by a results FOLDER and a SELECTOR (best, a label, or key=value,...), or by run's options.

    \b
      vsmeval export results/ best --out best.vec
      vsmeval export --corpus wiki/ --part counts --out counts.npz
    """
    from vsmeval.api.export import export

    written = export(folder, selector, display=terminal(), **options)
    click.echo(f"Wrote {', '.join(map(str, written))}.", err=True)
