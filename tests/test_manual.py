"""The manual's examples run, and what it lists is what exists."""

import json
import re
import shlex
from pathlib import Path

import pytest
from toys import command, install, rows

import vsmeval
from vsmeval.cli import COMMANDS, cli

ROOT = Path(__file__).parents[1]
PAGES = [
    *ROOT.glob("*.md"),
    *ROOT.glob("docs/*.md"),
    *ROOT.glob("plugins/*/README.md"),
    ROOT / "datasets/README.md",
]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text("utf-8"), re.M | re.S)


@pytest.fixture
def sample(tmp_path, monkeypatch, tmp_path_factory):
    """An empty working folder, and one cache for all the examples, so that the sample is read once."""
    pytest.importorskip("gensim", reason="it ships the sample corpus")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("VSMEVAL_CACHE", str(tmp_path_factory.getbasetemp() / "manual"))


def test_the_tutorial(sample, tmp_path, monkeypatch):
    quick, packaged = blocks("tutorial.md", "python")
    package = ROOT / "plugins" / "vsmeval-hellinger"
    assert packaged == (package / "vsmeval_hellinger.py").read_text("utf-8")
    assert blocks("tutorial.md", "toml") == [(package / "pyproject.toml").read_text("utf-8")]
    Path("mine.py").write_text(quick)
    install(tmp_path / "site", "vsmeval-hellinger", packaged)
    monkeypatch.syspath_prepend(tmp_path / "site")
    for line in "".join(blocks("tutorial.md", "sh")).splitlines():
        done = command(*shlex.split(line)[1:])
        assert done.exit_code == 0 and done.stdout, done.output


@pytest.mark.parametrize("page", ["run.md", "plugins.md"])
def test_the_python_examples(sample, page):
    scope = {}
    for block in blocks(page, "python"):
        exec(block, scope)
        statuses = {row.status for row in scope["results"]}
        assert "ok" in statuses and "failed" not in statuses, block


def test_the_example_task_and_operator(sample, mirror):
    (block,) = [block for block in blocks("plugins.md", "python") if "def triplets" in block]
    Path("mine.py").write_text(f"import numpy as np\nimport vsmeval\n{block}")
    Path("odd.txt").write_text("war battle acid\nwar war book\nwar qqqq book\n")
    triplets, phrases = rows(
        "--plugin", "mine.py", "--dataset", "triplets:odd.txt,ml10", "--operator", "weighted"
    )
    assert (triplets["covered"], triplets["total"], phrases["status"]) == (2, 3, "ok")


def test_the_example_study(sample):
    Path("study.toml").write_text(blocks("studies.md", "toml")[0])
    assert "36 cells: 18 models" in command("run", "study.toml", "--dry-run").stdout


def test_the_notebook(sample):
    cells = json.loads((ROOT / "examples" / "quick-idea.ipynb").read_text("utf-8"))["cells"]
    scope = {}
    for cell in cells:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), scope)
    assert "ruzicka" in scope["results"]._repr_html_()


def test_the_api_page_lists_exactly_the_public_names():
    firsts = re.findall(r"^\| (`.*?) \|", (ROOT / "docs" / "api.md").read_text("utf-8"), re.M)
    assert sorted(re.findall(r"`(\w+)`", " ".join(firsts))) == sorted(vsmeval.__all__)
    assert all(getattr(vsmeval, name).__doc__ for name in vsmeval.__all__)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere_and_commands_have_their_options(page):
    text = page.read_text("utf-8")
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", text):
        assert (page.parent / target).exists(), target
    for name, rest in re.findall(rf"\bvsmeval ({'|'.join(COMMANDS)})\b([^`\n|&]*)", text):
        known = {option for parameter in cli.get_command(None, name).params for option in parameter.opts}
        assert set(re.findall(r" (--[a-z-]+)", rest)) <= known | {"--help"}, rest
