"""The built-in context extractors."""

from vsmeval.builtin.contexts.dependency import dependency
from vsmeval.builtin.contexts.document import document
from vsmeval.builtin.contexts.window import window
from vsmeval.plugin.contracts import Context
from vsmeval.plugin.hooks import hookimpl


@hookimpl
def vsmeval_contexts() -> list[Context]:
    return [
        Context("window", window, listed=False),
        Context("dependency", dependency),
        Context("document", document),
    ]
