"""What sharing stages saves."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Bench, Figure


def run(bench: Bench) -> Iterator[Figure]:
    wiki = "run", "--corpus", bench.wiki
    one, ten = bench.vsmeval(*wiki, repeat=2), bench.vsmeval(*wiki, "--window", "1,2,3,4,5,6,7,8,9,10")
    yield Figure("Wikipedia, windows 1 to 10, cold", ten, "our own single window", one, 1 / 4)
    with tempfile.TemporaryDirectory(dir=bench.work) as folder:
        study = *wiki, "--weight", "all", "--out", Path(folder, "results"), "--metric", "cosine,correlation"
        cold, again = (bench.vsmeval(*study, cache=Path(folder)) for _ in range(2))
        added = bench.vsmeval(*study, "--metric", "lin", cache=Path(folder))
    yield Figure("A finished study of 26 models, run again", again, "its first run", cold)
    yield Figure("The same with one metric added", added, "its first run", cold)
