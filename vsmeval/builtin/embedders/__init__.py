"""The built-in ways to make word vectors."""

from vsmeval.plugin.contracts import Embedder
from vsmeval.plugin.hooks import hookimpl
from vsmeval.runtime import Runtime
from vsmeval.space.base import Space


def explicit(weights: Space, runtime: Runtime) -> Space:
    """The rows of the weighted matrix, as they are."""
    return weights


@hookimpl
def vsmeval_embedders() -> list[Embedder]:
    return [Embedder("explicit", explicit, eats="weights", signed=None, trained=False)]
