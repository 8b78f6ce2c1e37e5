"""word2vec (Mikolov et al. 2013), trained by gensim on our tokens."""

import threading
from collections.abc import Callable, Iterator
from typing import Annotated, Any

import attrs
import numpy as np

from vsmeval.builtin.embedders.options import (
    Dim,
    MaxVocab,
    MinCount,
    Seed,
    WindowSize,
    diverged,
    training_text,
)
from vsmeval.corpus.model import Corpus
from vsmeval.errors import UnavailableError, VsmevalError
from vsmeval.plugin.parameters import Range
from vsmeval.runtime import Runtime
from vsmeval.space.base import DenseSpace

LONGEST = 10_000
"""gensim drops what follows this many tokens of a sentence, so a longer one is given in pieces."""
HIGHEST_RATE = 1
"""Far above this a product overflows to NaN, with which gensim indexes a table and crashes the process."""
_STRETCH = 1 << 16


def _embedder(name: str, skip_gram: bool, summary: str) -> Callable[..., DenseSpace]:
    """The embedder function for one of the two architectures."""

    def train(
        corpus: Corpus,
        runtime: Runtime,
        *,
        dim: Dim = 300,
        window: WindowSize = 5,
        min_count: MinCount = 5,
        max_vocab: MaxVocab = 100_000,
        seed: Seed = 0,
        epochs: Annotated[int, "passes over the corpus", Range(1)] = 5,
        learning_rate: Annotated[float, "the rate at the start", Range(0, exclusive=True)] = 0.025,
        negative: Annotated[int, "negative samples for each pair", Range(1, 1000)] = 5,
        subsample: Annotated[float, "thin out words with a larger share; 0 for none", Range(0, 0.5)] = 1e-3,
        add_context: Annotated[bool, "add each word's context vector to its word vector"] = False,
    ) -> DenseSpace:
        if learning_rate > HIGHEST_RATE:
            raise VsmevalError(
                f"Embedder {name!r} stopped before epoch 1: it diverges at a learning rate above "
                f"{HIGHEST_RATE}. Lower the rate from {learning_rate:g} with --set {name}.learning_rate=RATE."
            )
        try:
            from gensim.models import Word2Vec
        except ImportError as error:
            raise UnavailableError(
                f"Embedder {name!r} needs gensim, which cannot be imported ({error}). "
                "Run `pip install gensim`; it has wheels for Python up to 3.13."
            ) from None

        text = training_text(corpus, min_count, max_vocab, runtime)
        words = text.form.labels
        what = f"Embedder {name!r} with {len(words):,} words and {dim:,} dimensions"
        runtime.require(4 * 4 * len(words) * dim, what, "Lower --max-vocab or --dim")
        model = Word2Vec(
            sg=int(skip_gram),
            vector_size=dim,
            window=window,
            min_count=1,
            sorted_vocab=0,
            seed=seed,
            negative=negative,
            sample=subsample,
            workers=runtime.jobs,
        )
        model.build_vocab_from_freq(dict(zip(words, text.form.frequencies.tolist(), strict=True)))
        _fit(model, name, text, epochs, learning_rate, runtime)
        word, context = model.wv.vectors, model.syn1neg
        if not context.any():
            raise UnavailableError(
                f"Subsampling left no pair of words in corpus {corpus.name!r} ({text.tokens:,} tokens). "
                f"Use a larger corpus, or --set {name}.subsample=0."
            )
        vectors = word + context if add_context else word
        return DenseSpace.of(words, vectors, parts={"word": word, "context": context})

    train.__doc__ = summary
    return train


sgns = _embedder("sgns", True, "word2vec's skip-gram with negative sampling, trained by gensim.")
cbow = _embedder("cbow", False, "word2vec's continuous bag of words, trained by gensim.")


def _fit(model: Any, name: str, text: Corpus, epochs: int, learning_rate: float, runtime: Runtime) -> None:
    """One call for each epoch, with the rate falling as in a single call, to check the vectors between."""
    rates = np.linspace(learning_rate, min(model.min_alpha, learning_rate), epochs + 1).tolist()
    with runtime.progress(f"Training {name}", epochs * len(text.form.ids)) as advance:
        for epoch in range(1, epochs + 1):
            feed = Feed(text, lambda amount, epoch=epoch: advance(amount, f"epoch {epoch} of {epochs}"))
            try:
                model.train(
                    feed,
                    total_words=text.tokens,
                    epochs=1,
                    start_alpha=rates[epoch - 1],
                    end_alpha=rates[epoch],
                )
            finally:
                feed.stopped.set()
            if feed.errors:
                raise feed.errors[0]
            with np.errstate(all="ignore"):
                if not np.isfinite([np.linalg.norm(model.wv.vectors), np.linalg.norm(model.syn1neg)]).all():
                    raise diverged(name, epoch, learning_rate)


@attrs.frozen(eq=False)
class Feed:
    """A corpus's sentences for gensim, which reads them in a thread of its own.

    An exception there would leave gensim waiting for ever, so it ends the sentences and is kept in `errors`.
    """

    text: Corpus
    advance: Callable[..., None]
    stopped: threading.Event = attrs.Factory(threading.Event)
    errors: list[BaseException] = attrs.Factory(list)

    def __iter__(self) -> Iterator[list[str]]:
        labels = np.array([*self.text.form.labels, "", ""], object)  # the marks index the last two
        try:
            for stretch in self.text.stretches(_STRETCH):
                whole, start = stretch.ids(), 0
                while start < len(whole) and not self.stopped.is_set():
                    ids = whole[start : start + LONGEST]
                    ends = np.flatnonzero(ids < 0).tolist() or [len(ids)]
                    tokens = labels[ids].tolist()
                    yield from (
                        tokens[a + 1 : b] for a, b in zip([-1, *ends], ends, strict=False) if b > a + 1
                    )
                    used = min(ends[-1] + 1, len(ids))
                    start += used
                    self.advance(used)
                if self.stopped.is_set():
                    return
        except BaseException as error:
            self.errors.append(error)
