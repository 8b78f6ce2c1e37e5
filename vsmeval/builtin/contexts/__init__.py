"""The built-in context extractors."""

from vsmeval.builtin.contexts.window import window
from vsmeval.plugin.contracts import Context
from vsmeval.plugin.hooks import hookimpl


@hookimpl
def vsmeval_contexts() -> list[Context]:
    return [Context("window", window, listed=False)]
