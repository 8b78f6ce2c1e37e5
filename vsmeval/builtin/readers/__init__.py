"""Corpus formats."""

from vsmeval.builtin.readers import text
from vsmeval.plugin.contracts import Reader
from vsmeval.plugin.hooks import hookimpl


@hookimpl
def vsmeval_readers() -> list[Reader]:
    return [text.TEXT]
