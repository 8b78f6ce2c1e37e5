"""A stranger's machine: vsmeval from a wheel or a git URL, outside the checkout, with generated plugins."""

import json
import os
import shutil
import site
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from vsmeval.api.new import KINDS

pytestmark = pytest.mark.extended
ROOT = Path(__file__).parents[1]


def call(*words, cwd):
    done = subprocess.run(list(map(str, words)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wheel(folder):
    call(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT, cwd=folder)
    return next(folder.glob("*.whl"))


def git_url(folder):
    for name in call("git", "ls-files", "-zco", "--exclude-standard", cwd=ROOT).split("\0")[:-1]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    identity = "-c", "user.name=test", "-c", "user.email=test@example.invalid"
    for words in (["init"], ["add", "."], [*identity, "commit", "-m", "Copy"]):
        call("git", *words, cwd=folder)
    return f"git+{folder.as_uri()}"


def environment(folder):
    """A new environment that borrows this one's libraries, but nothing of vsmeval, so it needs no network."""
    venv.create(folder, with_pip=True)
    scripts = folder / ("Scripts" if os.name == "nt" else "bin")
    packages = Path(
        call(scripts / "python", "-c", "import site; print(site.getsitepackages()[-1])", cwd=folder).strip()
    )
    for library in Path(site.getsitepackages()[-1]).iterdir():
        if (
            "vsmeval" not in library.name
            and library.suffix != ".pth"
            and not (packages / library.name).exists()
        ):
            (packages / library.name).symlink_to(library)
    return scripts


@pytest.mark.parametrize("source", [wheel, git_url])
def test_a_clean_install_runs_and_takes_generated_plugins(source, tmp_path):
    (tmp_path / "source").mkdir()
    scripts = environment(tmp_path / "env")
    offline = "--no-index", "--no-build-isolation"

    def pip(*words):
        return call(scripts / "python", "-m", "pip", *words, cwd=tmp_path)

    def vsmeval(*words):
        return call(scripts / "vsmeval", *words, cwd=tmp_path)

    def listed():
        return {row["name"] for row in json.loads(vsmeval("list", "--format", "json"))["rows"]}

    pip("install", *offline, source(tmp_path / "source"))
    assert "ws353" in vsmeval("run", "--weight", "posmi", "--metric", "correlation")
    assert Path(
        call(scripts / "python", "-c", "import vsmeval; print(vsmeval.__file__)", cwd=tmp_path)
    ).is_relative_to(tmp_path)
    names = {kind: f"my-{kind}" for kind in KINDS}
    packages = [f"vsmeval-{name}" for name in names.values()]
    for kind, name in names.items():
        vsmeval("new", kind, name)
    pip("install", *offline, *(f"./{package}" for package in packages))
    assert set(names.values()) <= listed()
    vsmeval("check", *packages)
    assert " passed" in call(
        scripts / "python", "-m", "pytest", "--import-mode=importlib", *packages, cwd=tmp_path
    )
    options = [
        word for kind, name in names.items() for word in (f"--{kind.replace('weighter', 'weight')}", name)
    ]
    printed = vsmeval("run", *options, "--embedder", "explicit", "--metric", "cosine", "--format", "json")
    statuses = [row["status"] for row in json.loads(printed)["results"]]
    assert statuses == ["undefined", "ok", "ok", "ok"]  # the new metric needs non-negative vectors
    pip("uninstall", "-y", *packages)
    assert not set(names.values()) & listed()
