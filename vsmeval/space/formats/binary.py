"""word2vec's binary format: a header, then each word, a space and its values as float32."""

import re
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from vsmeval.space.base import DenseSpace
from vsmeval.space.formats.rows import CHUNK, MAX_RECORD, MAX_WORD, Rows, quoted


def read_binary(rows: Rows) -> DenseSpace:
    """A line break may follow each vector."""
    rows.unit = "binary record"
    with rows.source.binary() as stream:
        promised, dim = map(int, stream.readline().split())
        rows.set_dim(dim)
        records = Records(stream, rows)
        with rows.runtime.progress(f"Reading {rows.source.name}", promised) as advance:
            for spellings, values in records.batches(b" ", 4 * dim):
                places = range(rows.seen + 1, rows.seen + 1 + len(values))
                words = rows.decode([word.lstrip(b"\n") for word in spellings], places, rows.source.encoding)
                if "\n" in "".join(words):
                    place, word = next((p, w) for p, w in zip(places, words, strict=True) if "\n" in w)
                    cause = f"{quoted(word)} is no word. The header's {dim:,} dimensions may be wrong, "
                    raise rows.error(cause + "or the word before it holds a space.", place)
                rows.add(words, values.view("<f4"), places)
                advance(len(words))
    if records.rest.strip():
        raise rows.error(
            f"the file ends inside this record. Its header promises {promised:,}.", rows.seen + 1
        )
    rows.check_count(promised)
    return rows.space()


class Records:
    """Splits a stream into records: a word, the byte that ends it, and a fixed number of bytes."""

    def __init__(self, stream: BinaryIO, rows: Rows) -> None:
        self._stream, self._rows = stream, rows
        self.rest = b""
        """What has been read beyond the last whole record."""

    def batches(
        self, mark: bytes, size: int, limit: int | None = None
    ) -> Iterator[tuple[list[bytes], NDArray]]:
        """The words, and the bytes after them as rows, for `limit` records or up to the end."""
        # The second branch takes what follows the last whole record, and passes for one that ends too late.
        record = re.compile(b"([^%b]*+(?=.{%d})|.+)(?:.{%d})?" % (mark, size + 1, size + 1), re.DOTALL)
        done = 0
        while done != limit and (chunk := self._stream.read(CHUNK)):
            content = self.rest + chunk
            words = record.findall(content)[: None if limit is None else limit - done]
            ends = np.cumsum(np.fromiter(map(len, words), np.intp, len(words)) + 1 + size)
            ends = ends[ends <= len(content)]
            if len(ends):
                windows = np.lib.stride_tricks.sliding_window_view(np.frombuffer(content, np.uint8), size)
                content, done = content[ends[-1] :], done + len(ends)
                yield words[: len(ends)], windows[ends - size]
            self.rest = content
            if len(self.rest) > MAX_RECORD:
                raise self._rows.error(f"the word is longer than {MAX_WORD:,} characters.", done + 1)

    def read(self, size: int) -> bytes:
        """Exactly that many of the bytes that follow the records."""
        content, self.rest = self.rest[:size], self.rest[size:]
        content += self._stream.read(size - len(content))
        if len(content) < size:
            raise self._rows.error("the model is cut off.")
        return content
