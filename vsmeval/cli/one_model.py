"""What the commands that act on one model share."""

import inspect

import click

from vsmeval.cli.options import Command, common_options, model_options

_HOW = "Name the model by run's options, or by a results FOLDER and a SELECTOR: best, a label or key=value."


def one_model(command: Command) -> Command:
    """Adds the arguments of `api.models.open_model`, and says in the help how they name a model."""
    summary, _, examples = inspect.cleandoc(command.__doc__ or "").partition("\n\n")
    command.__doc__ = f"{summary}\n\n{_HOW}\n\n{examples}"
    command = click.argument("selector", required=False)(model_options(common_options(command)))
    return click.argument("folder", required=False)(command)
