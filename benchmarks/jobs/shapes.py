"""Awkward inputs through the whole command, each beside a tenth of itself. Time should grow no faster."""

import functools
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from benchmarks.harness import Bench, Figure


def run(bench: Bench) -> Iterator[Figure]:
    text = bench.shard.read_text("utf-8")
    words = bench.tokenised(bench.shard).read_text("utf-8").split()
    random = np.random.default_rng(0)

    def lines(path: Path, tokens: list[str], length: int) -> None:
        path.write_text(
            "".join(" ".join(tokens[i : i + length]) + "\n" for i in range(0, len(tokens), length)), "utf-8"
        )

    def one_line(path: Path, n: int) -> None:
        lines(path, words[:n], n)

    def long_sentences(path: Path, n: int) -> None:
        lines(path, words[:n], 1000)

    def tiny_files(folder: Path, n: int) -> None:
        folder.mkdir(exist_ok=True)
        for number in range(n):
            (folder / f"{number}.txt").write_text(text[500 * number : 500 * (number + 1)], "utf-8")

    def many_types(path: Path, n: int) -> None:
        lines(path, [f"{word}x{i}" if i % 8 == 0 else word for i, word in enumerate(words[: 8 * n])], 20)

    def many_pairs(path: Path, n: int) -> None:
        chosen = random.choice(sorted(set(words[:300_000])), (n, 2))
        path.write_text("".join(f"{a}\t{b}\t{i % 97}\n" for i, (a, b) in enumerate(chosen)), "utf-8")

    def many_vectors(path: Path, n: int) -> None:
        known, rows = (
            list(dict.fromkeys(words)),
            [" ".join(f"{x:.4f}" for x in row) for row in random.normal(size=(9973, 100))],
        )
        with path.open("w", encoding="utf-8") as out:
            out.writelines(f"{known[i] if i < len(known) else f'w_{i}'} {rows[i % 9973]}\n" for i in range(n))

    shapes: list[tuple[str, int, Callable[..., None], tuple[object, ...]]] = [
        ("A corpus of {:,} tokens on one line", 9_000_000, one_line, ("--corpus",)),
        (
            "`--window sentence`, {:,} tokens in sentences of 1,000",
            9_000_000,
            long_sentences,
            ("--window", "sentence", "--corpus"),
        ),
        ("A corpus of {:,} tiny files", 50_000, tiny_files, ("--corpus",)),
        ("A corpus of over {:,} word types", 1_000_000, many_types, ("--weight", "tfidf", "--corpus")),
        ("A pair file of {:,} rows", 1_000_000, many_pairs, ("--corpus", bench.shard, "--dataset")),
        ("A text file of {:,} x 100 vectors", 2_000_000, many_vectors, ("--vectors",)),
    ]
    for job, size, make, options in shapes:
        inputs = (
            bench.made(f"{make.__name__}-{n}", functools.partial(make, n=n)) for n in (size, size // 10)
        )
        whole, tenth = (bench.vsmeval("run", *options, path) for path in inputs)
        yield Figure(job.format(size), whole, "a tenth of it", tenth, 1 / 10)
    whole, tenth = (
        bench.vsmeval("run", "--corpus", bench.wiki, "--metric", "all", "--max-contexts", n)
        for n in (500_000, 50_000)
    )
    yield Figure("Wikipedia with 500,000 contexts, twelve metrics", whole, "50,000 contexts", tenth, 1 / 10)
