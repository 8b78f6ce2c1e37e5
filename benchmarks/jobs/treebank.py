"""A parsed corpus to dependency counts and scores, beside reading it with the `conllu` package."""

import lzma
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Bench, Figure

COPIES = 20
"""Of the English Web Treebank, which makes 5.1 million tokens."""

PEER = "import conllu, sys; print(sum(map(len, conllu.parse_incr(open(sys.argv[1], encoding='utf-8')))))"


def treebank(bench: Bench) -> Path:
    packed = bench.data / "corpora" / "formats" / "en_ewt.conllu.xz"
    return bench.made(
        "treebank.conllu", lambda path: path.write_bytes(lzma.decompress(packed.read_bytes()) * COPIES)
    )


def run(bench: Bench) -> Iterator[Figure]:
    corpus = treebank(bench)
    ours = bench.vsmeval("run", "--corpus", corpus, "--context", "dependency", repeat=3)
    theirs = bench.command(sys.executable, "-c", PEER, corpus)
    yield Figure("CoNLL-U to dependency scores, 5 million tokens", ours, "conllu, reading alone", theirs, 15)
