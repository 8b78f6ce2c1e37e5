"""A small made-up corpus and benchmarks, and the command line run in this process."""

import json
import os
import sys
from pathlib import Path

import numpy as np
from click.testing import CliRunner

from vsmeval.cli import cli
from vsmeval.cli.display import terminal

VSMEVAL = [sys.executable, "-m", "vsmeval"]


def sentences(seed=0, count=300, vocabulary=40):
    random = np.random.default_rng(seed)
    chances = 1 / np.arange(1, vocabulary + 1)
    sizes = random.integers(1, 12, count)
    return [[f"w{n}" for n in random.choice(vocabulary, size, p=chances / chances.sum())] for size in sizes]


def pairs(seed=0, count=40, vocabulary=40):
    random = np.random.default_rng(seed)
    chosen = (random.choice(vocabulary, 2, replace=False) for _ in range(count))
    return [(f"w{a}", f"w{b}", float(random.integers(100)) / 10) for a, b in chosen]


def write_corpus(path, seed=0, **size):
    Path(path).write_text("".join(" ".join(sentence) + "\n" for sentence in sentences(seed, **size)), "utf-8")
    return Path(path)


def write_pairs(path, seed=0, **size):
    Path(path).write_text("".join(f"{a}\t{b}\t{rating}\n" for a, b, rating in pairs(seed, **size)), "utf-8")
    return Path(path)


def command(*words):
    terminal.cache_clear()
    return CliRunner().invoke(cli, [os.fspath(word) for word in words], catch_exceptions=False)


def rows(*words, status=0):
    done = command("run", *words, "--format", "json")
    assert done.exit_code == status, done.output
    return json.loads(done.stdout)["results"]


def scores(results):
    return {(json.dumps(row.model, sort_keys=True), row.dataset): (row.status, row.score) for row in results}


def install(folder, name, source, version="1.0"):
    """A package with a vsmeval entry point, as pip would leave it in `folder`."""
    module = name.replace("-", "_")
    record = Path(folder, f"{module}-{version}.dist-info")
    record.mkdir(parents=True, exist_ok=True)
    (record / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n")
    (record / "entry_points.txt").write_text(f"[vsmeval]\n{name} = {module}\n")
    Path(folder, f"{module}.py").write_text(source)
    sys.modules.pop(module, None)
    return Path(folder, f"{module}.py")


def metric_source(name, body="float(u @ v)"):
    return (
        "import vsmeval\n"
        f"def f(u, v):\n    'A metric.'\n    return {body}\n"
        f"@vsmeval.hookimpl\ndef vsmeval_metrics():\n    return [vsmeval.Metric({name!r}, f)]\n"
    )
