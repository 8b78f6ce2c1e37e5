"""From paragraphs to CoNLL-U, in one process or several."""

from __future__ import annotations

import functools
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import TYPE_CHECKING

from click import ClickException

from vsmeval_spacy.text import Batch

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Span


@functools.cache
def pipeline(model: str) -> Language:
    import spacy

    try:
        nlp = spacy.load(model, exclude=["ner"])
    except OSError:
        raise ClickException(
            f"spaCy has no model {model!r}. Install it with: python -m spacy download {model}"
        ) from None
    if not any("token.dep" in nlp.get_pipe_meta(name).assigns for name in nlp.pipe_names):
        raise ClickException(f"Model {model!r} has no dependency parser. Choose another with --model.")
    return nlp


def parse(model: str, batch: Batch) -> str:
    """The batch in CoNLL-U."""
    documents = pipeline(model).pipe(paragraph.text for paragraph in batch.paragraphs)
    lines: list[str] = []
    for paragraph, document in zip(batch.paragraphs, documents, strict=True):
        if paragraph.starts_document:
            lines.append("# newdoc")
        for sentence in document.sents:
            lines += _rows(sentence)
    return "\n".join(lines) + "\n"


def _rows(sentence: Span) -> Iterator[str]:
    yield f"# text = {sentence.text}"
    for number, token in enumerate(sentence, 1):
        head, relation = (
            (0, "root") if token.head == token else (token.head.i - sentence.start + 1, token.dep_)
        )
        joined = not token.whitespace_ and token.i + 1 < len(token.doc)
        fields = (
            number, token.text, token.lemma_, token.pos_, token.tag_, token.morph, head, relation, "",
            "SpaceAfter=No" if joined else "",
        )  # fmt: skip
        yield "\t".join(str(field) or "_" for field in fields)
    yield ""


def parse_all(model: str, batches: Iterable[Batch], jobs: int) -> Iterator[tuple[Batch, str]]:
    """Each batch with its CoNLL-U, in order, reading only a few batches ahead."""
    if jobs == 1:
        yield from ((batch, parse(model, batch)) for batch in batches)
        return
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _start_worker)
    pending: deque[tuple[Batch, Future[str]]] = deque()
    try:
        for batch in batches:
            pending.append((batch, pool.submit(parse, model, batch)))
            if len(pending) > 2 * jobs:
                oldest, parsed = pending.popleft()
                yield oldest, parsed.result()
        yield from ((batch, parsed.result()) for batch, parsed in pending)
    except BrokenProcessPool:
        raise ClickException(
            "A parsing process died, perhaps for lack of memory. Run again with fewer --jobs to resume."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    """Leave Ctrl-C to the parent, and end with it even if it is killed."""

    def follow_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()
