import json
import re
import shutil

import numpy as np
import pytest
from click.testing import CliRunner

import vsmeval
from vsmeval.cli import cli
from vsmeval.papers.findings import Verdict
from vsmeval.papers.models import Models

WORDS = [a + b + "o" for a in "bcdfg" for b in "aeiouy"]
STUDY = """
metric = "cosine"
dataset = "pairs.tsv"
[[block]]
name = "figure-3"
context = ["window", "dependency"]
window = 1
[[block]]
name = "figure-3-ngrams"
context = "dependency"
max_contexts = 10_000
[[block]]
name = "figure-4"
granularity = ["form", "pos", "ccg"]
"""


def reproduce(*arguments):
    return CliRunner().invoke(cli, ["reproduce", *map(str, arguments)], catch_exceptions=False)


def verdicts(reproduction):
    return {(finding.claim.text, finding.corpus): finding.verdict for _, finding in reproduction.findings}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A text, the same with parses, n-grams, a dataset and a study file."""
    monkeypatch.chdir(tmp_path)
    random = np.random.default_rng(0)
    sentences = random.choice(WORDS, (200, 5)).tolist()
    pairs = random.choice(WORDS, (60, 2)).tolist()
    token = "{0}\t{1}\t{1}\t{2}\t{2}\t_\t{3}\tdep\t_\t_\n"
    files = {
        "text.txt": (" ".join(words) + "\n" for words in sentences),
        "parsed.conllu": (
            "".join(token.format(i + 1, w, "NV"[i % 2], min(i, 1)) for i, w in enumerate(words)) + "\n"
            for words in sentences
        ),
        "arcs.00-of-99": (f"{a}\t{b}/NN/nsubj/2 {a}/VB/ROOT/0\t14\t1950,14\n" for a, b, *_ in sentences),
        "pairs.tsv": (f"{a}\t{b}\t{random.random():.2f}\n" for a, b in pairs),
        "study.toml": STUDY,
    }
    for name, lines in files.items():
        (tmp_path / name).write_text("".join(lines))
    return tmp_path


def test_what_a_corpus_cannot_support_is_listed_and_is_no_failure(folder):
    done = reproduce("kiela-clark", "--study", "study.toml", "--corpus", "text.txt", "--out", "out")
    report = (folder / "out/report.md").read_text("utf-8")
    assert done.exit_code == 0
    for need in ("a parsed corpus", "a supertagged corpus", "syntactic n-grams", "no block named figure-1"):
        assert need in report
        assert need in " ".join(done.stdout.split())
    assert {row.status for row in vsmeval.load("out")} == {"ok"}


def test_each_corpus_runs_what_it_supports_and_a_second_run_resumes(folder):
    vsmeval.reproduce("kiela-clark", study="study.toml", corpus="text.txt", out="out")
    corpora = ["text.txt", "parsed.conllu", "arcs.00-of-99"]
    found = verdicts(vsmeval.reproduce("kiela-clark", study="study.toml", corpus=corpora, out="out"))
    tested = {key for key, verdict in found.items() if verdict is not Verdict.NOT_RUN}
    assert tested == {("The window beats dependencies", "parsed"), ("POS tags do not help", "parsed")}
    rows = vsmeval.load("out")
    assert [sum(row.model["corpus"] == name for row in rows) for name in ("text", "parsed", "arcs")] == [
        2,
        4,
        1,
    ]
    assert rows.standing("corpus=arcs").model["max_contexts"] == 10_000
    pictures = re.findall('src="(.*?)"', (folder / "out/report.md").read_text("utf-8"))
    assert [(folder / "out" / name).read_bytes()[1:4] for name in pictures] == [b"PNG"] * 2


def test_the_corpus_may_have_an_encoding_of_its_own(folder):
    (folder / "wide.txt").write_text((folder / "text.txt").read_text(), "utf-16")
    corpus = "--corpus", "wide.txt", "--corpus-encoding", "utf-16"
    assert reproduce("kiela-clark", "--study", "study.toml", *corpus, "--out", "out").exit_code == 0
    assert {row.status for row in vsmeval.load("out")} == {"ok"}


def test_the_report_needs_only_the_results_folder(folder):
    vsmeval.reproduce("kiela-clark", study="study.toml", corpus="parsed.conllu", out="out")
    first = (folder / "out/report.md").read_bytes()
    shutil.move("out", "moved")
    for name in ("parsed.conllu", "pairs.tsv", "study.toml", "moved/report.md"):
        (folder / name).unlink()
    done = reproduce("kiela-clark", "--report-only", "--out", "moved", "--format", "json")
    assert (folder / "moved/report.md").read_bytes() == first
    row = next(row for row in json.loads(done.stdout)["rows"] if row["contrast"] == "window - dependency")
    scores = {
        row.model["context"]: row.score for row in vsmeval.load("moved") if row.model.get("window") != 2
    }
    assert row["low"] < row["difference"] < row["high"]
    assert row["difference"] == pytest.approx(scores["window"] - scores["dependency"])

    max((folder / "moved").glob("*.parquet")).unlink()
    cut_short = vsmeval.reproduce("kiela-clark", out="moved", report_only=True)
    assert "1 of its 2 models are still to run" in cut_short.path.read_text("utf-8")


def test_a_missing_dataset_is_named_and_only_toefl_is_excused(folder):
    for dataset, status, words in [("toefl", 0, "without TOEFL"), ("men", 1, "without men")]:
        (folder / "study.toml").write_text(STUDY.replace('"pairs.tsv"', f'["pairs.tsv", "{dataset}"]'))
        done = reproduce("kiela-clark", "--study", "study.toml", "--corpus", "text.txt", "--out", dataset)
        assert done.exit_code == status
        assert words in (folder / dataset / "report.md").read_text("utf-8")


def test_a_verdict_says_which_dataset_it_is_without(folder):
    (folder / "rare.tsv").write_text("x\ty\t1\nx\tz\t2\ny\tz\t3\n")
    (folder / "study.toml").write_text(STUDY.replace('"pairs.tsv"', '["pairs.tsv", "rare.tsv"]'))
    done = reproduce("kiela-clark", "--study", "study.toml", "--corpus", "parsed.conllu", "--out", "out")
    assert re.search(r"The window beats dependencies +[a-z ]+\*", done.stdout)
    for text in done.stdout, (folder / "out/report.md").read_text("utf-8"):
        assert 'Without rare, for "The window beats dependencies"' in text


def test_the_printed_study_is_an_ordinary_one(folder):
    (folder / "copy.toml").write_bytes(reproduce("fanaeepour", "--print-study", "--full").stdout_bytes)
    assert "105 models" in vsmeval.dry_run("copy.toml", corpus="text.txt").caption


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("kiela-clark", 2, "--out DIR"),
        ("kiela-clark --full --out out", 2, "Leave out --full"),
        ("fanaeepour --full --study study.toml --out out", 2, "--study"),
        ("kiela-clark --report-only --out out", 1, "no reproduction.json"),
        ("kiela-clark --report-only --corpus text.txt --out out", 2, "--corpus has no effect"),
        ("fanaeepour --corpus arcs.00-of-99 --out out", 1, "running text"),
        ("kiela-clark --corpus text.txt --out text.txt", 2, "is a file"),
    ],
)
def test_a_wrong_command_is_refused(folder, arguments, status, words):
    done = reproduce(*arguments.split())
    assert done.exit_code == status
    assert words in done.stderr


def test_a_folder_holds_one_paper(folder):
    vsmeval.reproduce("kiela-clark", study="study.toml", corpus="text.txt", out="out")
    with pytest.raises(vsmeval.UsageError, match="a folder of its own"):
        vsmeval.reproduce("fanaeepour", corpus="text.txt", out="out")


@pytest.mark.extended
def test_the_whole_of_kiela_and_clark(shared, mirror, tmp_path):
    corpus = shared / "corpora/formats/en_ewt.conllu.xz"
    done = vsmeval.reproduce("kiela-clark", corpus=corpus, out=tmp_path)
    report = done.path.read_text("utf-8")
    assert not done.problems
    assert verdicts(done)["The window beats dependencies", "en_ewt"] is not Verdict.NOT_RUN
    assert re.search(r"\| posmi \| \S+ \(\.63, \.67\) \| \S+† \(\.66, \.70\)", report)
    assert "without TOEFL" in report
    row = next(row for row in vsmeval.load(tmp_path) if row.dataset == "ml10")
    for kind, score in row.details["types"].items():
        assert Models.of([row], ["ml10"]).on_phrases(kind).score == pytest.approx(score)


@pytest.mark.extended
def test_the_whole_of_fanaeepour(shared, mirror, tmp_path):
    corpus = shared / "corpora/formats/wikiextractor-doc.txt.xz"
    done = vsmeval.reproduce("fanaeepour", corpus=corpus, max_vocab=1000, set="swivel.epochs=2", out=tmp_path)
    report = done.path.read_text("utf-8")
    assert not done.problems
    assert len(list((tmp_path / "figures").iterdir())) == 6
    assert "| paper | 0.773 | 0.726 | 0.440 | 0.405 | 0.706 | 0.795 | 0.691 | 0.448 |" in report
    assert "| 10 | 200 | paper, S | 0.737 | 0.702 | 0.414 | 0.329 | 0.706 | 0.772 | 0.553 | 0.296 |" in report


def test_the_verdicts_come_with_a_warning_when_coverage_is_low(folder):
    arguments = ("kiela-clark", "--study", "study.toml", "--corpus", "parsed.conllu", "--out")
    assert "cover under" not in " ".join(reproduce(*arguments, "full").stdout.split())
    with (folder / "pairs.tsv").open("a") as stream:
        stream.writelines(f"{a}x\t{b}x\t0.5\n" for a in WORDS[:10] for b in WORDS[10:20])
    assert "cover under 50% of pairs" in " ".join(reproduce(*arguments, "thin").stdout.split())
