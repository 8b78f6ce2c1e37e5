"""Counts that were made elsewhere."""

import csv
import functools
import math
import re

import numpy as np
from numpy.typing import NDArray

from vsmeval.builtin.readers.shared import starts_like
from vsmeval.corpus.blocks import head
from vsmeval.corpus.spans import ReadyCounts, Spans
from vsmeval.corpus.writer import CorpusWriter
from vsmeval.files import Source
from vsmeval.plugin.contracts import Reader

_HEADER = r'(?i).+[\t,; ]"?(?:counts?|freq|frequency|n|f|weight)"?'
_LAST_FIELD = r'([\t,; ]) *"?\d[\d.eE+-]*"?$'
_FIELD = r'(?:"(?:[^"]|"")*"|[^\s,;]+)'
_ROW = rf'(?:[^\t]+\t[^\t]+\t|\S+ +\S+ +|{_FIELD}([,;]) ?{_FIELD}\1 ?)"?\d[\d.eE+-]*"?'


def counts(source: Source, out: CorpusWriter) -> None:
    """Ready counts: a word, a context and a count on each line."""
    lines = _first_lines(head(source)) or [""]
    header = lines.pop(0) if re.fullmatch(_HEADER, lines[0]) else None
    row = lines[0] if lines else ""
    last = re.search(_LAST_FIELD, row)
    separator = "\t" if "\t" in row or not last else ";" if row.count(";") == 2 else last[1]
    quoted = separator in ",;" or row.count('"') >= 4
    out.columns(source, functools.partial(_triples, separator=separator, quoted=quoted, header=header))


def _first_lines(start: str) -> list[str]:
    return [line for line in (line.strip(" \t") for line in re.split(r"[\r\n]", start)) if line.strip(",;")]


def _are_triples(start: str) -> bool:
    if not any(line.rstrip('\r\t "')[-1:].isdigit() for line in start.split("\n", 5)):
        return False  # as most text does, quickly
    lines = _first_lines(start)[:30]
    has_header = bool(re.fullmatch(_HEADER, lines[0]))
    rows = lines[has_header:]
    fitting = sum(bool(re.fullmatch(_ROW, row)) for row in rows)
    if "\t" in lines[0]:
        return bool(rows and re.fullmatch(_ROW, rows[0]))
    return fitting > max(0 if has_header else 2, 0.7 * len(rows))


def _triples(lines: Spans, separator: str, quoted: bool, header: str | None) -> ReadyCounts:
    lines = lines.strip()
    lines = lines.without(separator * 2, header or separator * 2)
    rows = lines[lines.lengths > 0]
    cause = "{} is not a word, a context and a count."
    if quoted and (rows.data == ord('"')).any():
        texts = rows.joined().decode().split("\n")[:-1]
        records = [next(csv.reader([text], delimiter=separator, skipinitialspace=True)) for text in texts]
        rows.require(np.array([len(record) == 3 for record in records], np.bool_), cause)
        words, contexts, numbers = (Spans.of([record[i] for record in records]).strip() for i in range(3))
    else:
        fields = rows.split(separator, runs=separator == " ")
        rows.require(fields.counts == 3, cause)
        words, contexts, numbers = (fields[column].strip() for column in range(3))
    values = _numbers(numbers)
    rows.require((words.lengths > 0) & (contexts.lengths > 0), cause)
    rows.require((values >= 0) & (values < 2**53), "the count in {} is not a number from 0 up to 2^53.")
    return ReadyCounts(words, contexts, values)


def _numbers(column: Spans) -> NDArray[np.float64]:
    values = column.integers().astype(np.float64)
    others = values < 0
    texts = column[others].joined().split(b"\n")[:-1]
    try:
        values[others] = list(map(float, texts))
    except ValueError:
        values[others] = [_number(text) for text in texts]
    return values


def _number(text: bytes) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def ngrams(source: Source, out: CorpusWriter) -> None:
    """Google's syntactic n-grams (arcs), as ready counts of dependency contexts."""
    out.columns(source, _arcs)


def _arcs(lines: Spans) -> ReadyCounts:
    lines = lines.strip()
    rows = lines[lines.lengths > 0]
    fields = rows.split("\t")
    rows.require(fields.counts >= 3, "{} is not a head word, an n-gram and a count, with tabs between them.")
    totals = fields[2].integers()
    fields[2].require(totals >= 0, "the count {} is not a whole number.")
    tokens = fields[1].split(" ")
    parts = tokens.all.split("/")
    cause = "the token {} is not word/POS/relation/head."
    tokens.all.require(parts.counts >= 4, cause)
    words, relations, heads = parts.before(-3), parts[-2], parts[-1].integers()
    tokens.all.require((words.lengths > 0) & (relations.lengths > 0) & (heads >= 0), cause)
    row = np.repeat(np.arange(len(rows)), tokens.counts)
    tokens.all.require(heads <= tokens.counts[row], "the head of {} is outside its n-gram.")
    dependents = np.flatnonzero(heads)
    governors = tokens.first[row[dependents]] + heads[dependents] - 1
    names = relations[dependents].joined()
    arcs = np.arange(len(dependents))
    return ReadyCounts(
        words[np.column_stack([governors, dependents]).ravel()],
        words[np.column_stack([dependents, governors]).ravel()],
        np.repeat(totals[row[dependents]], 2).astype(np.float64),
        Spans.lines(names + names.replace(b"\n", b"^-1\n"))[
            np.column_stack([arcs, arcs + len(arcs)]).ravel()
        ],
    )


READERS = [
    Reader(
        "ngrams",
        ngrams,
        patterns=("arcs.*-of-*",),
        recognises=starts_like(r"\s*+\S++\t(?:[^\s/]*/\S*/\S*/\d+[ \t])+\d+\t\d+,\d"),
    ),
    Reader("counts", counts, patterns=("*.counts",), recognises=_are_triples),
]
