"""Every plugin and command, from the command line and from Python, on a small input and on a large one.

Nothing has a peer here. A path that is far slower than its neighbours is the next one to profile.
"""

import functools
import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import attrs

import vsmeval
from benchmarks.harness import Bench, Figure, Timing
from benchmarks.jobs.comparison import made_up_study
from benchmarks.jobs.formats import samples

PYTHON = """
import json, sys, vsmeval
command, arguments, options = json.loads(sys.argv[1])
print(getattr(vsmeval, command)(*arguments, **options))
"""
SELECTIONS: list[dict[str, Any]] = [
    {"window": 10},
    {"window": "sentence"},
    {"window": 5, "set": "window.decay=harmonic"},
    {"window": 5, "set": "window.subsample=1e-5"},
    {"set": "window.marks=position"},
    {"context": "document"},
    {"granularity": "stem"},
    {"granularity": "lemma"},
    {"targets": "lemma"},
    {"tokenizer": "whitespace"},
    {"share": 0.5},
    {"subspace": "core"},
]
TASKS = ("simverb3500", "google", "bats", "ml10", "battig")


@attrs.frozen
class Call:
    command: str
    arguments: list[Any]
    options: dict[str, Any]

    def __str__(self) -> str:
        return " ".join(word.name if isinstance(word, Path) else str(word) for word in self.words)

    @property
    def words(self) -> list[Any]:
        flags = [(f"--{key.replace('_', '-')}", value) for key, value in self.options.items()]
        return [self.command, *self.arguments, *(word for flag in flags for word in flag)]

    def timings(self, bench: Bench) -> tuple[Timing, Timing]:
        given = json.dumps(attrs.astuple(self), default=str)
        return bench.vsmeval(*self.words), bench.command(sys.executable, "-c", PYTHON, given)


def _call(command: str, *arguments: object, **options: object) -> Call:
    return Call(command, list(arguments), options)


def calls(bench: Bench, large: bool, out: Path) -> Iterator[Call]:
    shard = max(bench.wiki.iterdir())
    tenth = bench.made(
        "tenth.txt", lambda path: path.write_text(shard.read_text("utf-8")[:5_000_000], "utf-8")
    )
    corpus, trained = (bench.wiki, shard) if large else (tenth, tenth)
    for kind, option in (("weighters", "weight"), ("metrics", "metric")):
        for row in json.loads(vsmeval.plugins(kind).render("json"))["rows"]:
            if row["package"] == "vsmeval":
                yield _call("run", corpus=corpus, **{option: row["name"]})
    for options in SELECTIONS:
        yield _call("run", corpus=corpus, **options)
    files = samples(bench, 300_000_000 if large else 30_000_000)
    for path in files.values():
        yield _call("run", corpus=path, dataset="ws353")
    yield _call("run", corpus=files["conllu"], context="dependency", granularity="pos")
    for embedder in ("svd", "swivel", "sgns", "cbow"):
        yield _call("run", corpus=trained, embedder=embedder, dim=100)
    options = {"corpus": trained, "embedder": "svd", "dim": 100, "min_count": 1, "max_contexts": 2000}
    vectors = bench.made(f"{trained.stem}.vec", lambda path: vsmeval.export(out=path, **options))
    for model, file in (({"corpus": trained}, "model.npz"), ({"vectors": vectors}, "model.bin")):
        for dataset in TASKS:
            yield _call("run", **model, dataset=dataset)
        yield _call("neighbours", "king", **model)
        yield _call("inspect", "men", **model)
        yield _call("export", **model, out=out / file)
    models = 5000 if large else 500
    results = bench.made(f"results-{models}", functools.partial(made_up_study, models=models))
    yield _call("compare", results)
    yield _call("leaderboard", results, out=out / "board.html")
    yield _call("plot", results, out=out / "figures")


def run(bench: Bench) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory(dir=bench.work) as out:
        for small, large in zip(*(calls(bench, size, Path(out)) for size in (False, True)), strict=True):
            note = "Small: {}; from Python {}".format(*small.timings(bench))
            typed, called = large.timings(bench)
            yield Figure(f"`{large}`", typed, "the same from Python", called, note=note)
