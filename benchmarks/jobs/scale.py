"""Ten times the Wikipedia corpus (4.4 GB on disk), with a vocabulary that grows too."""

import collections
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Bench, Figure


def run(bench: Bench) -> Iterator[Figure]:
    def multiply(folder: Path) -> None:
        """In each copy, the words that occur once in their shard begin with a letter of the copy's own."""
        folder.mkdir(exist_ok=True)
        for shard in bench.wiki.iterdir():
            words = shard.read_bytes().split(b" ")
            seen = collections.Counter(words)
            marked = b" ".join(b"\0" + word if seen[word] == 1 and word.isalpha() else word for word in words)
            for copy in range(10):
                (folder / f"{copy}-{shard.name}").write_bytes(
                    marked.replace(b"\0", b"q%d" % copy if copy else b"")
                )

    large = bench.made("wiki-x10", multiply)
    for name, axes in (("one cell", ()), ("13 x 12 cells", ("--weight", "all", "--metric", "all"))):
        once, tenfold = (bench.vsmeval("run", "--corpus", corpus, *axes) for corpus in (bench.wiki, large))
        yield Figure(
            f"Ten times Wikipedia, {name}, cold",
            tenfold,
            "Wikipedia once",
            once,
            1 / 11,
            "Memory target: 4 GB.",
        )
