"""Parts of a corpus, each a corpus in its own right, with its own frequencies and ranks."""

import functools
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path

import attrs
import numpy as np
from numpy.typing import NDArray

from vsmeval.corpus.model import DOCUMENT_END, SENTENCE_END, Column, Corpus, Layer, Stretch
from vsmeval.corpus.retrieval import best_documents
from vsmeval.errors import UnavailableError, UsageError
from vsmeval.runtime import Runtime
from vsmeval.store import digest

Mask = NDArray[np.bool_]
Choices = Iterable[tuple[Stretch, Callable[[Stretch], Mask]]]
"""Stretches from the start of a corpus, each with a function that says which of its tokens stay."""

_STRETCH = 1 << 20


def first_tokens(corpus: Corpus, n: int, runtime: Runtime) -> Corpus:
    """Exactly the first `n` tokens; the last sentence may be cut short."""
    if n < 1:
        raise UsageError(f"--tokens must be 1 or more, not {n}.")
    _require_text(corpus)
    if n >= corpus.tokens:
        if n > corpus.tokens:
            runtime.warn(
                f"Corpus {corpus.name!r} has only {corpus.tokens:,} tokens: --tokens {n:,} takes all."
            )
        return corpus

    def first(count: int, stretch: Stretch) -> Mask:
        return np.cumsum(stretch.ids() >= 0) <= count

    def choices() -> Choices:
        left = n
        for stretch in corpus.stretches(_STRETCH):
            yield stretch, functools.partial(first, left)
            left -= len(stretch.tokens)
            if left <= 0:
                return

    return _part(corpus, digest(corpus.key, "first", n), choices, runtime)


def share(corpus: Corpus, fraction: float, seed: int, runtime: Runtime) -> Corpus:
    """That share of the sentences, drawn at random. For one seed, a larger share holds each smaller one."""
    if not 0 < fraction <= 1:
        raise UsageError(f"--share must be above 0 and at most 1, not {fraction}.")
    if fraction == 1:
        return corpus
    _require_text(corpus)
    if corpus.sentences * min(fraction, 1 - fraction) < 1:
        raise UnavailableError(
            f"Corpus {corpus.name!r} has too few sentences ({corpus.sentences:,}) to draw a share of "
            f"{fraction:g} from. Use --tokens instead."
        )

    def drawn(stretch: Stretch) -> Mask:
        lengths = np.diff(np.flatnonzero(stretch.ids() < 0), prepend=-1)
        random = np.random.default_rng([seed % 2**64, stretch.start])
        return np.repeat(
            random.permutation(len(lengths)) + random.random() < fraction * len(lengths), lengths
        )

    return _part(corpus, digest(corpus.key, "share", fraction, seed), lambda: _all(corpus, drawn), runtime)


def subspace(corpus: Corpus, words: Iterable[str], runtime: Runtime) -> Corpus:
    """The ten best documents for each word, by BM25: Kiela & Clark's sub-spaced corpus."""
    _require_text(corpus)
    queries = sorted(set(words))

    def choices() -> Choices:
        wanted = np.zeros(corpus.documents, bool)
        wanted[best_documents(corpus, queries, 10, runtime)] = True
        return _all(corpus, lambda stretch: wanted[stretch.documents])

    return _part(corpus, digest(corpus.key, "subspace", queries), choices, runtime)


def only_words(corpus: Corpus, n: int, runtime: Runtime) -> Corpus:
    """The tokens of the `n` most frequent forms, with the gaps closed. Those forms keep their ids."""
    _require_text(corpus)
    if n >= len(corpus.form.frequencies):
        return corpus
    key = digest(corpus.key, "only", n)
    return _part(corpus, key, lambda: _all(corpus, lambda s: s.ids() < n), runtime, first_forms=n)


def _require_text(corpus: Corpus) -> None:
    if corpus.counts is not None:
        raise UnavailableError(
            f"Corpus {corpus.name!r} holds ready counts, so no part of its text can be taken."
        )


def _all(corpus: Corpus, keep: Callable[[Stretch], Mask]) -> Choices:
    return ((stretch, keep) for stretch in corpus.stretches(_STRETCH))


def _part(
    corpus: Corpus, key: str, choices: Callable[[], Choices], runtime: Runtime, first_forms: int | None = None
) -> Corpus:
    """The chosen tokens. If they are those of the first forms, the forms need no new ranks."""
    ranked = [name for name in corpus.layers if name != "form" or first_forms is None]

    def build(folder: Path) -> None:
        sizes = _write(corpus, choices(), folder, runtime)
        if not sizes["sentences"]:
            raise UnavailableError(f"The chosen part of corpus {corpus.name!r} is empty.")
        (folder / "sizes.json").write_text(json.dumps(sizes), "ascii")
        for name in ranked:
            np.save(folder / f"{name}.npy", _rank(folder / name, corpus.layers[name], runtime))

    folder = runtime.store.folder("subsets", key, build)
    layers = {}
    for name, layer in corpus.layers.items():
        if name in ranked:
            old, frequencies = np.load(folder / f"{name}.npy")
            layers[name] = Layer(Column(folder / name), [layer.labels[i] for i in old.tolist()], frequencies)
        else:
            layers[name] = Layer(
                Column(folder / name), layer.labels[:first_forms], layer.frequencies[:first_forms]
            )
    heads = None if corpus.heads is None else Column(folder / "heads", corpus.heads.dtype)
    sizes = json.loads((folder / "sizes.json").read_bytes())
    return attrs.evolve(corpus, key=key, layers=layers, heads=heads, **sizes)


def _write(corpus: Corpus, choices: Choices, folder: Path, runtime: Runtime) -> dict[str, int]:
    """Write each column's chosen positions, with their old ids. Counts the sentences and documents."""
    sentences, documents, last = 0, 0, DOCUMENT_END
    with ExitStack() as stack:
        names = [*corpus.layers, *([] if corpus.heads is None else ["heads"])]
        files = {name: stack.enter_context((folder / name).open("wb")) for name in names}
        advance = stack.enter_context(runtime.progress("Taking part of the corpus", len(corpus.form.ids)))

        def end_document() -> int:
            for name in corpus.layers if last == SENTENCE_END else ():
                files[name].seek(-4, 1)
                files[name].write(np.int32(DOCUMENT_END).tobytes())
            return int(last == SENTENCE_END)

        for piece in runtime.map(lambda choice: _piece(choice[0], choice[1](choice[0])), choices):
            if piece.ends_earlier_document:
                documents, last = documents + end_document(), DOCUMENT_END
            for name, column in piece.columns.items():
                files[name].write(column.data)
            sentences += len(piece.marks)
            documents += int(np.count_nonzero(piece.marks == DOCUMENT_END))
            last = piece.marks[-1] if len(piece.marks) else last
            advance(piece.read)
        documents += end_document()
    return {"sentences": sentences, "documents": documents}


@attrs.frozen(eq=False)
class _Piece:
    columns: dict[str, NDArray]
    marks: NDArray[np.int32]
    ends_earlier_document: bool
    """Whether a document ended before the first sentence that stays."""
    read: int


def _piece(stretch: Stretch, keep: Mask) -> _Piece:
    """The kept tokens. An emptied sentence goes, and hands a document's end to the sentence before it."""
    ids = stretch.ids()
    ends = np.flatnonzero(ids < 0)
    keep[ends] = False
    staying = np.flatnonzero(np.logical_or.reduceat(keep, np.r_[0, ends[:-1] + 1]))
    keep[ends[staying]] = True
    marks = np.minimum.reduceat(ids[ends], staying)
    positions = np.flatnonzero(keep)
    columns = {name: stretch.ids(name).take(positions) for name in stretch.corpus.layers}
    new_ends = np.flatnonzero(columns["form"] < 0)
    for column in columns.values():
        column[new_ends] = marks
    if stretch.corpus.heads is not None:
        heads, moved = stretch.heads[positions], np.cumsum(keep)
        offsets = np.where((heads >= 0) & keep[heads], moved[heads] - moved[positions], 0)
        columns["heads"] = offsets.astype(stretch.corpus.heads.dtype)
    skipped = ends[: staying[0]] if len(staying) else ends
    return _Piece(columns, marks, DOCUMENT_END in ids[skipped], len(stretch))


def _rank(path: Path, layer: Layer, runtime: Runtime) -> NDArray[np.int64]:
    """Renumber the ids in this file by their new frequencies. Gives each new id's old id and frequency."""

    def blocks() -> Iterator[NDArray[np.int32]]:
        length = len(Column(path))
        for start in range(0, length, 4 * _STRETCH):
            runtime.check()
            yield np.memmap(path, np.int32, "r+", 4 * start, (min(4 * _STRETCH, length - start),))

    size = len(layer.frequencies)
    frequencies = np.zeros(size, np.int64)
    for block in blocks():
        frequencies += np.bincount(block + 2, minlength=size + 2)[2:]
    old = np.array(sorted(np.flatnonzero(frequencies).tolist(), key=layer.labels.__getitem__), np.int64)
    old = old[np.argsort(-frequencies[old], kind="stable")]
    new = np.zeros(size + 2, np.int32)
    new[old], new[-2:] = np.arange(len(old)), (DOCUMENT_END, SENTENCE_END)
    for block in blocks():
        block[:] = new[block]
    return np.array([old, frequencies[old]])
