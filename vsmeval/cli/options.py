"""The options of a run, as click decorators. An option that was not typed arrives as None."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import click

from vsmeval.study.options import BLOCK, RUN, Option, flag

Command = TypeVar("Command", bound=Callable[..., Any])


def with_options(options: Mapping[str, Option]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for name, option in reversed(list(options.items())):
            default = option.parameter.default
            help_ = (
                option.help if default is None or default is False else f"{option.help} [default: {default}]"
            )
            kind: dict[str, Any] = {"multiple": option.axis} if option.metavar else {"is_flag": True}
            command = click.option(
                flag(name), metavar=option.metavar or None, help=help_, callback=_none_if_absent, **kind
            )(command)
        return command

    return decorate


def _none_if_absent(_context: click.Context, _option: click.Parameter, value: Any) -> Any:
    return None if value == () or value is False else value


def model_options(command: Command) -> Command:
    """What names a model and how to build it: all but `--dataset`."""
    return with_options({name: option for name, option in {**BLOCK, **RUN}.items() if name != "dataset"})(
        command
    )


def common_options(command: Command) -> Command:
    """`--debug`, which the group of commands acts on."""
    return click.option("--debug", is_flag=True, expose_value=False, help="Show tracebacks.")(command)
