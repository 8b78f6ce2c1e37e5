"""Each format in columns to token ids, beside as many bytes of plain text."""

import functools
import itertools
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Bench, Figure, Timing, timed
from benchmarks.jobs.treebank import treebank
from vsmeval.builtin.readers import vsmeval_readers
from vsmeval.corpus.build import read_corpus
from vsmeval.corpus.tokenizing import Tokenizing
from vsmeval.files import Source
from vsmeval.plugin.readers import pick_reader
from vsmeval.runtime import Runtime
from vsmeval.store import Store

# A sentence and a token in each format. The token's fields are those of CoNLL-U.
LAYOUTS = {
    "ukWaC": ("<s>\n{}</s>\n", "{1}\t{4}\t{2}\n"),
    "PukWaC": ("<s>\n{}</s>\n", "{1}\t{2}\t{4}\t{0}\t{6}\t{7}\n"),
    "C&C": ("{}\n", "{1}|X{3}|(S\\NP)/{3} "),
    "PMB": ("{}\n", "{1}\t{1}\t{2}\t{3}\t(s\\np)/{4}\tO\t[]\n"),
    "n-grams": ("{}", "{1}\t{1}/{4}/{7}/2 {2}/NN/ROOT/0\t12\t1950,4\t1987,3\t1999,5\n"),
    "counts": ("{}", "{1}\t{2}\t{0}\n"),
}


def _write(path: Path, source: Path, layout: tuple[str, str], size: int) -> None:
    with source.open(encoding="utf-8") as lines:
        blocks = "".join(itertools.islice(lines, 300_000)).split("\n\n")[:-1]
    sentences = [[line.split("\t") for line in block.split("\n")] for block in blocks]
    text = "".join(
        layout[0].format("".join(layout[1].format(*row) for row in rows if row[0].isdecimal()))
        for rows in sentences
    ).encode()
    path.write_bytes(text * round(size / len(text)))


def _reading(bench: Bench, path: Path) -> Timing:
    source = Source(path)
    parts = [(source, pick_reader(source, vsmeval_readers()).function)]

    def read() -> None:
        with tempfile.TemporaryDirectory(dir=bench.work) as cache:
            read_corpus(path.name, "key", parts, Tokenizing(), Runtime(store=Store(Path(cache))))

    return timed(read, repeat=3)


def run(bench: Bench) -> Iterator[Figure]:
    size = bench.shard.stat().st_size
    plain = _reading(bench, bench.shard).seconds / size
    files = {"CoNLL-U": treebank(bench)}
    for number, (name, layout) in enumerate(LAYOUTS.items()):
        write = functools.partial(_write, source=files["CoNLL-U"], layout=layout, size=size)
        files[name] = bench.made(f"format-{number}", write)
    for name, path in files.items():
        ours, length = _reading(bench, path), path.stat().st_size
        note = f"{length / ours.seconds / 1e6:.0f} MB a second"
        yield Figure(f"Read {name}", ours, "as much plain text", Timing(plain * length), 0.5, note)
