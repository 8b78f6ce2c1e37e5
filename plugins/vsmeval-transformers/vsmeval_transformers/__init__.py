"""Hugging Face encoders as vsmeval embedders. PyTorch is imported only when one is used."""

from typing import Annotated, Literal

import vsmeval
from vsmeval_transformers.hub import pin

Pooling = Literal["mean", "max", "first", "last", "cls", "sentence"]


def transformer(
    request: vsmeval.Request,
    runtime: vsmeval.Runtime,
    *,
    model: Annotated[
        str, "a name[@revision] on Hugging Face, or a folder"
    ] = "sentence-transformers/all-MiniLM-L6-v2",
    layer: Annotated[int, "0 is the input embeddings, 1 the first layer and -1 the last"] = -1,
    pooling: Annotated[Pooling, "how the states of a word's pieces become one vector"] = "mean",
    device: Annotated[str, "where PyTorch computes: cpu, cuda, cuda:1, mps"] = "cpu",
) -> vsmeval.Space:
    """A Hugging Face encoder's hidden states for each word, read without any context."""
    from vsmeval_transformers.encoder import Encoder

    encoder = Encoder.load(model, layer, pooling, device)
    vocabulary = encoder.vocabulary(request.needs.first)
    pieces = vocabulary | encoder.pieces(sorted(request.needs.words.difference(vocabulary)))
    vectors = encoder.embed(list(pieces.values()), runtime)
    return vsmeval.OpenSpace.of(list(pieces), vectors, listed=len(vocabulary))


@vsmeval.hookimpl
def vsmeval_embedders() -> list[vsmeval.Embedder]:
    return [
        vsmeval.Embedder(
            "transformer", transformer, aliases=["transformers"], eats="words", trained=False, pin=pin
        )
    ]
