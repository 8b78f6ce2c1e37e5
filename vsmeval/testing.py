"""The conformance checks as pytest parameters.

@parametrize_with_checks("hellinger")
def test_conforms(check):
    check()
"""

import functools

import pytest

from vsmeval.checks import Check, checks
from vsmeval.checks.expect import Inapplicable
from vsmeval.plugin.contracts import Plugin

__all__ = ["parametrize_with_checks"]


def parametrize_with_checks(*plugins: str | Plugin) -> pytest.MarkDecorator:
    """Give a test the argument `check`: each check of those plugins, or of the plugins in those packages."""
    found = [pytest.param(functools.partial(_run, check), id=repr(check)) for check in checks(*plugins)]
    return pytest.mark.parametrize("check", found)


def _run(check: Check) -> None:
    try:
        check()
    except Inapplicable as error:
        pytest.skip(str(error))
