"""Start-up, beside importing the libraries that any such tool needs."""

import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

from benchmarks.harness import Bench, Figure


def run(bench: Bench) -> Iterator[Figure]:
    light = bench.command(sys.executable, "-c", "import numpy, rich.table", repeat=9)
    for word in ("--help", "list"):
        yield Figure(
            f"`vsmeval {word}`", bench.vsmeval(word, repeat=9), "`import numpy, rich.table`", light, 1 / 2
        )
    heavy = bench.command(sys.executable, "-c", "import scipy.stats", repeat=5)
    with tempfile.TemporaryDirectory(dir=bench.work) as cache:
        again = bench.vsmeval("run", cache=Path(cache), repeat=6)
        yield Figure("The first command, run again", again, "`import scipy.stats`", heavy, 1 / 3)
        with mock.patch.dict(os.environ, NUMBA_CACHE_DIR=cache):
            first, compiled = bench.vsmeval("run"), bench.vsmeval("run")
    yield Figure("The first command, compiling", first, "the same, compiled", compiled, note="Target: 15 s.")
