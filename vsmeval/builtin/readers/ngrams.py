"""Google's syntactic n-grams."""

import numpy as np

from vsmeval.builtin.readers.shared import starts_like
from vsmeval.corpus.spans import ReadyCounts, Spans
from vsmeval.corpus.writer import CorpusWriter
from vsmeval.files import Source
from vsmeval.plugin.contracts import Reader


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
        ready_counts=True,
        recognises=starts_like(r"\s*+\S++\t(?>[^\s/]*/\S*/\S*/\d+[ \t])+\d+\t\d+,\d"),
    ),
]
