"""A word and its values on each line: word2vec's text, GloVe, fastText's .vec and Swivel's TSV."""

import codecs
import itertools
from collections.abc import Iterator
from typing import Any

import attrs
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from vsmeval.errors import counted
from vsmeval.space.base import DenseSpace
from vsmeval.space.formats.detection import ACCEPTED, HEADER, NUMBER
from vsmeval.space.formats.rows import CHUNK, MAX_RECORD, Rows, quoted

_POOL = pa.system_memory_pool()  # Arrow's own holds on to tens of megabytes for each thread
_THREADS = 8  # more would only hold memory while they wait for the one that keeps the rows


@attrs.frozen(eq=False)
class _Lines:
    """Whole lines of UTF-8."""

    content: bytes
    bounds: NDArray[np.int32]
    first: int
    """The first one's number in the file."""

    @classmethod
    def of(cls, content: bytes, first: int) -> "_Lines":
        ends = np.flatnonzero(np.frombuffer(content, np.uint8)[:-1] == ord("\n")) + 1
        return cls(content, np.concatenate([[0], ends, [len(content)]], dtype=np.int32), first)

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __getitem__(self, i: int) -> bytes:
        return self.content[self.bounds[i] : self.bounds[i + 1]]

    def after(self, i: int) -> "_Lines":
        return _Lines.of(self.content[self.bounds[i + 1] :], self.first + i + 1)


def read_text(rows: Rows) -> DenseSpace:
    """Fields are separated by ASCII white space. A first line of two whole numbers is a header."""
    chunks = itertools.dropwhile(lambda lines: not lines.content.strip(), _chunks(rows))
    top, promised = next(chunks, None), None
    if top is not None:
        i = next(i for i in range(len(top)) if top[i].strip())
        if top[i].strip().count(b"\r"):
            raise rows.error("lines must end in LF or CRLF, not in CR alone.", top.first + i)
        if header := HEADER.fullmatch(top[i]):
            promised = int(header[1])
            rows.set_dim(int(header[2]), top.first + i)
            top = top.after(i)
        elif i + 1 < len(top) and _names_columns(top[i], top[i + 1]):
            rows.set_dim(_first_dim(top[i + 1], top.first + i + 1, rows), top.first + i + 1)
            top = top.after(i)
        else:
            rows.set_dim(_first_dim(top[i], top.first + i, rows), top.first + i)
        runtime = attrs.evolve(rows.runtime, jobs=min(rows.runtime.jobs, _THREADS))
        parsed = runtime.map(lambda lines: _parse(lines, rows), itertools.chain([top], chunks))
        with runtime.progress(f"Reading {rows.source.name}", promised) as advance:
            for words, vectors, places in parsed:
                if not rows.seen and len(words) > 1:
                    _require_words(words, places[0], rows)
                rows.add(words, vectors, places)
                advance(len(words))
    rows.check_count(promised)
    return rows.space()


def _chunks(rows: Rows) -> Iterator[_Lines]:
    source, number = rows.source, 1
    stream: Any
    with source.binary() if source.is_utf8 else source.text(newline="\n") as stream:
        while content := stream.read(CHUNK):
            rows.runtime.check()
            content += stream.readline(MAX_RECORD + 1)
            if isinstance(content, str):
                content = content.encode(errors="replace")
            lines = _Lines.of(content.removeprefix(codecs.BOM_UTF8) if number == 1 else content, number)
            number += len(lines)
            if lines.bounds[-1] - lines.bounds[-2] > MAX_RECORD:
                raise rows.error(f"the line is longer than {MAX_RECORD >> 20} MB. {ACCEPTED}", number - 1)
            yield lines


def _names_columns(line: bytes, following: bytes) -> bool:
    """Whether it is `0 1 2 3 ...` above fractions, perhaps after a name, as pandas heads a table."""
    names, values = line.split(), following.split()[1:]
    numbering = [b"%d" % column for column in range(len(values))]
    return len(values) > 3 and numbering in (names, names[1:]) and b"." in b"".join(values)


def _first_dim(line: bytes, number: int, rows: Rows) -> int:
    """Without a header, the first line gives the dimensions: its values start at a tab, or at a number."""
    values = line.strip().partition(b"\t")[2].split()
    values = values or list(itertools.dropwhile(lambda field: not NUMBER.fullmatch(field), line.split()[1:]))
    if not any(map(NUMBER.fullmatch, values)):
        found = _shown(line.strip())
        raise rows.error(
            f"expected a word and its numbers, with spaces between, not {found}. {ACCEPTED}", number
        )
    return len(values)


def _parse(lines: _Lines, rows: Rows) -> tuple[list[str], NDArray[np.float32], NDArray[np.intp]]:
    dim = rows.dim
    buffers = [None, pa.py_buffer(lines.bounds), pa.py_buffer(lines.content)]
    trimmed = pc.ascii_trim_whitespace(
        pa.Array.from_buffers(pa.string(), len(lines), buffers), memory_pool=_POOL
    )
    split = pc.ascii_split_whitespace(trimmed, memory_pool=_POOL)
    filled = np.flatnonzero(np.diff(_offsets(trimmed)))
    starts, stops, places = _offsets(split)[filled], _offsets(split)[filled + 1], filled + lines.first
    fields, bounds = split.values, _offsets(split.values)
    content = memoryview(fields.buffers()[2] or b"")
    words = [
        bytes(content[a:b]) for a, b in zip(bounds[starts].tolist(), bounds[starts + 1].tolist(), strict=True)
    ]
    for i in np.flatnonzero(stops - starts != dim + 1):
        words[i] = _unusual_word(lines[filled[i]], places[i], rows)

    # Marking the words as null lets one cast convert all the numbers where they lie.
    edges = np.append(np.column_stack([stops - dim, stops]), len(fields))
    is_value = np.repeat(np.arange(len(edges)) % 2 == 1, np.diff(edges, prepend=0))
    buffers = [pa.py_buffer(np.packbits(is_value, bitorder="little")), *fields.buffers()[1:]]
    try:
        values = pc.cast(
            pa.Array.from_buffers(pa.string(), len(fields), buffers), pa.float32(), memory_pool=_POOL
        )
    except (pa.ArrowInvalid, UnicodeError):
        found = ((field, lines.first + i) for i in filled.tolist() for field in lines[i].split()[-dim:])
        field, place = next(pair for pair in found if not NUMBER.fullmatch(pair[0]))
        raise rows.error(f"{_shown(field)} is not a number.", place) from None
    vectors = np.frombuffer(values.buffers()[1], np.float32, len(fields))[is_value].reshape(-1, dim)
    return rows.decode(words, places, "utf-8"), vectors, places


def _unusual_word(line: bytes, number: int, rows: Rows) -> bytes:
    """The word of a line with too many fields or too few, if it is plain what it is."""
    fields, dim = line.split(), rows.dim
    if len(fields) == dim and line[:1].isspace():  # a tokeniser let an empty token through
        return b""
    before_tab, _, after_tab = line.strip().partition(b"\t")
    if len(after_tab.split()) == dim:
        return before_tab.rstrip()
    if len(fields) > dim and not after_tab and not any(map(NUMBER.fullmatch, fields[1:-dim])):
        return line.rsplit(None, dim)[0].lstrip()
    found = counted(len(fields) - 1, "value")
    cause = f"{_shown(fields[0])} has {found} instead of {dim:,}, which the first line gives."
    if len(fields) > dim and not after_tab:
        cause += " If a number is part of the word, join it on with an underscore."
    raise rows.error(cause, number)


def _require_words(words: list[str], number: int, rows: Rows) -> None:
    """Whole numbers may be the names of a graph's nodes, but fractions are a matrix without its words."""
    if all(NUMBER.fullmatch(word.encode(errors="replace")) for word in words) and "." in "".join(words):
        raise rows.error("the rows hold only numbers. Each must start with its word.", number)
    if all(len(word) > 2 and word[0] == word[-1] == '"' for word in words):
        raise rows.error("every word is in quotes. Write the file without them (in R, quote=FALSE).", number)


def _offsets(array: Any) -> NDArray[np.int32]:
    return np.frombuffer(array.buffers()[1], np.int32, len(array) + 1)


def _shown(field: bytes) -> str:
    return quoted(field.decode(errors="replace"))
