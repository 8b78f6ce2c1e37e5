"""From raw text to scores with count models, beside hyperhyper and, if `Rscript` has it, quanteda."""

import shutil
import sys
import tempfile
from collections.abc import Iterator

from benchmarks.harness import Bench, Figure, Timing

HYPERHYPER = """
import sys, hyperhyper
corpus = hyperhyper.Corpus.from_file(sys.argv[1])
pairs = dict(window=2, dynamic_window=None, subsample=None, delete_oov=False)
hyperhyper.Bunch(sys.argv[2], corpus).pmi(cds=1, pair_args=pairs)
"""

QUANTEDA = """
suppressMessages(library(quanteda)); quanteda_options(threads = parallel::detectCores())
lines <- readLines(commandArgs(TRUE)[1], encoding = "UTF-8")
cat(system.time(fcm(tokens(lines, what = "fastestword"), context = "window", window = 2))[["elapsed"]])
"""


def run(bench: Bench) -> Iterator[Figure]:
    text, matrix = bench.tokenised(bench.shard), ("--weight", "all", "--metric", "all")
    bench.vsmeval("run", "--corpus", bench.shard, *matrix)  # compiles
    ours, job = bench.vsmeval("run", "--corpus", bench.shard, repeat=3), "A shard to scores, one cell, cold"
    with tempfile.TemporaryDirectory(dir=bench.work) as folder:
        hyperhyper = bench.command(sys.executable, "-c", HYPERHYPER, text, f"{folder}/bunch")
    yield Figure(job, ours, "hyperhyper", hyperhyper, 12)
    if shutil.which("Rscript"):
        counting = bench.command("Rscript", "-e", QUANTEDA, text)
        yield Figure(job, ours, "quanteda, counting alone", Timing(float(counting.output)), 4)
    ours, job = (
        bench.vsmeval("run", "--corpus", bench.wiki, *matrix, repeat=2),
        "Wikipedia, 13 x 12 cells, cold",
    )
    yield Figure(job, ours, "hyperhyper on one shard", hyperhyper, 2, "Memory target: 1.5 GB.")
    yield Figure(
        job, ours, "our own single cell", bench.vsmeval("run", "--corpus", bench.wiki, repeat=2), 1 / 1.25
    )
    every_row = bench.vsmeval("run", "--corpus", bench.wiki, "--weight", "tfidf", repeat=2)
    yield Figure(job, ours, "our own single cell with `tfidf`, which needs every row", every_row)
    packed = bench.vsmeval("run", "--corpus", bench.data / "corpora" / "wiki", *matrix)
    yield Figure("The same from xz files", packed, "hyperhyper on one shard", hyperhyper)
