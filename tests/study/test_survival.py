"""A study that is killed, interrupted, out of disk or run twice at once loses nothing."""

import errno
import json
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
import toys
from toys import VSMEVAL, command, scores

import vsmeval

WORDS = [
    "run",
    "--corpus",
    "corpus.txt",
    "--dataset",
    "pairs.tsv",
    "--window",
    "1,2,3,4,5",
    "--weight",
    "all",
    "--metric",
    "cosine,lin",
    "--out",
    "results",
]
posix = pytest.mark.skipif(sys.platform == "win32", reason="it sends POSIX signals")


@pytest.fixture
def want(toy, monkeypatch, tmp_path):
    with monkeypatch.context() as patch:
        patch.setenv("VSMEVAL_CACHE", str(tmp_path / "reference"))
        return scores(vsmeval.run(**toy, window="1,2,3,4,5", weight="all", metric="cosine,lin"))


def wait_for(condition, process):
    deadline = time.monotonic() + 120
    while not condition() and process.poll() is None:
        assert time.monotonic() < deadline
        time.sleep(0.002)


def saved():
    return len(list(Path("results").glob("[!.]*.parquet")))


@pytest.mark.extended
def test_killed_at_random_moments_it_keeps_what_was_finished_and_resumes(want):
    chance, kept = random.Random(0), {}
    for _ in range(8):
        with subprocess.Popen([*VSMEVAL, *WORDS], stdout=subprocess.DEVNULL) as process:
            goal = saved() + chance.randrange(6)
            wait_for(lambda goal=goal: saved() >= goal, process)
            time.sleep(chance.random() * (0.01 if saved() else 0.8))
            process.kill()
        now = scores(vsmeval.load("results")) if saved() else {}
        assert kept.items() <= now.items() <= want.items()
        kept = now
    assert kept
    assert command(*WORDS).exit_code == 0
    assert scores(vsmeval.load("results")) == want


@posix
def test_ctrl_c_ends_a_run_that_is_stuck_in_a_plugin(toy):
    Path("slow.py").write_text(
        "import pathlib, time\ndef slow(cells):\n    pathlib.Path('stuck').touch()\n    time.sleep(600)\n"
    )
    words = [*VSMEVAL, *WORDS[:5], "--plugin", "slow.py", "--weight", "posmi,slow", "--out", "results"]
    default_handler = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True, preexec_fn=default_handler) as process:
        wait_for(lambda: Path("stuck").exists() and saved(), process)
        process.send_signal(signal.SIGINT)
        try:
            said = process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert process.returncode == 130 and "Interrupted" in said and "Traceback" not in said
    assert [row.model["weight"] for row in vsmeval.load("results")] == ["posmi"]


@pytest.mark.parametrize("room", [0, 3, 40])
def test_out_of_disk_it_stops_with_one_line_and_resumes(want, monkeypatch, room):
    writes, original = iter(range(room)), Path.write_bytes

    def write_bytes(path, content):
        if next(writes, None) is None:
            original(path, content[: len(content) // 2])
            raise OSError(errno.ENOSPC, "No space left on device")
        return original(path, content)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", write_bytes)
        done = command(*WORDS)
    assert done.exit_code == 1 and "No space left" in done.stderr and done.stdout == ""
    assert command(*WORDS).exit_code == 0
    assert scores(vsmeval.load("results")) == want


@pytest.mark.extended
def test_two_processes_share_a_cache_and_a_folder(want):
    processes = [
        subprocess.Popen([*VSMEVAL, *WORDS, "--format", "json"], stdout=subprocess.PIPE) for _ in "ab"
    ]
    first, second = (json.loads(process.communicate()[0])["results"] for process in processes)
    assert first == second
    assert scores(row for row in vsmeval.load("results") if not row.stale) == want
    assert toys.command("compare", "results").exit_code == 0
