"""A real Dask scheduler with two worker processes, on loopback."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pytest
import toys
from toys import scores

import vsmeval

pytestmark = pytest.mark.extended
distributed = pytest.importorskip("distributed")

FATAL = """
import os, pathlib
def root(cells):
    if "IS_WORKER" in os.environ and not pathlib.Path({mark!r}).exists():
        pathlib.Path({mark!r}).write_text(str(os.getpid()))
        os._exit(1)
    return cells.f ** 0.5
"""


@pytest.fixture
def cluster(tmp_path):
    dask, file = [sys.executable, "-m", "dask"], tmp_path / "scheduler.json"
    common = [
        "--scheduler-file",
        file,
        "--host",
        "127.0.0.1",
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
    ]
    worker = [*dask, "worker", *common, "--nthreads", "1", "--no-nanny", "--local-directory", tmp_path]
    quiet = {"stderr": subprocess.DEVNULL, "cwd": tmp_path.parent, "env": {**os.environ, "IS_WORKER": "1"}}
    processes = [
        subprocess.Popen(words, **quiet)
        for words in ([*dask, "scheduler", *common, "--port", "0"], worker, worker)
    ]
    try:
        deadline = time.monotonic() + 120
        while not file.exists() and time.monotonic() < deadline:
            time.sleep(0.1)
        with distributed.Client(scheduler_file=file, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
            yield client, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_scores_equal_the_local_ones_though_a_worker_dies(cluster, toy, tmp_path, monkeypatch):
    client, workers = cluster
    toys.write_corpus("corpus.txt", count=12_000, vocabulary=3000)
    Path("fatal.py").write_text(FATAL.format(mark=str(tmp_path / "died")))
    options = {
        **toy,
        "plugin": "fatal.py",
        "weight": "tfidf,root,ltu",
        "metric": "cosine,lin",
        "window": [2, 5],
        "memory": "10MB",
    }
    with distributed.get_task_stream(client) as stream:
        remote = vsmeval.run(**options, scheduler=client.scheduler.address, out="results")
    assert [worker.poll() is not None for worker in workers].count(True) == 1
    assert any("count" in str(task["key"]) for task in stream.data), "row blocks ran as tasks of their own"
    monkeypatch.setenv("VSMEVAL_CACHE", str(tmp_path / "local"))
    assert scores(remote) == scores(vsmeval.run(**options)) == scores(vsmeval.load("results"))
    assert {row.status for row in remote} == {"ok"}
    trained = {**toy, "embedder": "svd", "dim": 4, "max_vocab": 200}
    remote = vsmeval.run(**trained, scheduler=client.scheduler.address)
    monkeypatch.setenv("VSMEVAL_CACHE", str(tmp_path / "third"))
    assert scores(remote) == scores(vsmeval.run(**trained))


def test_what_workers_lack_is_named(cluster, toy, tmp_path, monkeypatch):
    address = cluster[0].scheduler.address
    toys.install(tmp_path / "site", "vsmeval-local", toys.metric_source("local"))
    monkeypatch.syspath_prepend(tmp_path / "site")
    with pytest.raises(vsmeval.VsmevalError, match=r"Worker tcp://127\S+ lacks the plugin vsmeval-local"):
        vsmeval.run(**toy, metric="local", scheduler=address)
    with pytest.raises(vsmeval.UsageError, match="only in this program's memory"):
        vsmeval.run(**toy, metric=lambda u, v: u @ v, scheduler=address)
