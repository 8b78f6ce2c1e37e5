"""Awkward corpora, and the ways of cutting the work that must change nothing."""

import numpy as np
import pytest
import toys
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

import vsmeval
from vsmeval.api.models import open_model
from vsmeval.counts import matrix, window
from vsmeval.space import weighted


def cells(folder, *texts, **options):
    for number, text in enumerate(texts):
        (folder / f"{number}.txt").write_bytes(text)
    with open_model(corpus=folder, stopwords="none", **{"window": 1, **options}) as opened:
        counts = opened.counts()
        table = counts.rows(np.arange(len(counts.words))).toarray()
        assert_array_equal(counts.row_sums, table.sum(axis=1))
        assert_array_equal(counts.column_sums, table.sum(axis=0))
        assert counts.total == table.sum()
        return {
            counts.words[i] + counts.contexts[j]: table[i, j] for i, j in zip(*table.nonzero(), strict=True)
        }


def test_a_corpus_on_one_line(tmp_path, monkeypatch):
    monkeypatch.setattr(window, "STRETCH_POSITIONS", 4001)
    monkeypatch.setattr(window, "MARGIN_POSITIONS", 3001)
    assert cells(tmp_path, b"x " * 20000 + b"a b\n") == {"xx": 39_998, "xa": 1, "ax": 1, "ab": 1, "ba": 1}


@pytest.mark.parametrize("texts", [[b"a b\nc d"], [b"a b", b"c d"], [b"a b. c d"]])
def test_a_window_never_crosses_a_line_or_a_file(tmp_path, texts):
    assert cells(tmp_path, *texts, window=5) == {"ab": 1, "ba": 1, "cd": 1, "dc": 1}


def test_a_count_past_float32_is_exact(tmp_path):
    assert cells(tmp_path, b"a " * 2_000_000, window=10) == {"aa": 39_999_890}


def test_counts_and_their_products_do_not_wrap_at_32_bits(tmp_path):
    text = b"a " * 70_000 + b"\n" + b"b c\n" * 40_000
    assert cells(tmp_path, text, window="sentence")["aa"] == 70_000 * 69_999 > 2**32
    weights = vsmeval.build(corpus=tmp_path, window="sentence", stopwords="none", weight="lin98a")
    assert weights.rows([0])[0, 0] == pytest.approx(1 + 80_000 / (70_000 * 69_999), rel=1e-12)


def test_the_diagonal_is_counted_from_both_sides(tmp_path):
    assert cells(tmp_path, b"a a b\n") == {"aa": 2, "ab": 1, "ba": 1}


def test_a_sentence_window_is_refused_where_there_are_no_sentences(tmp_path):
    with pytest.raises(vsmeval.UnavailableError, match="no sentence boundaries"):
        cells(tmp_path, b"x " * 20000 + b"a b\n", window="sentence")


SHAPES = [
    {"window": 3},
    {"window": "sentence"},
    {"window": "sentence", "set": {"window.decay": "harmonic", "window.marks": "direction"}},
    {"window": 4, "set": {"window.decay": "linear", "window.marks": "position", "window.subsample": 0.02}},
]


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_rows_and_blocks_agree_however_the_work_is_cut(shape, monkeypatch):
    def spaces(**more):
        options = {"corpus": toys.sentences(), "max_contexts": 30, **shape, **more}
        return [vsmeval.build(**options, weight=weight) for weight in ("none", "atc")]

    wholes = [space.rows(np.arange(40)).toarray() for space in spaces(jobs=1)]
    for name, size in {
        "STRETCH_POSITIONS": 211,
        "MARGIN_POSITIONS": 97,
        "TASK_EVENTS": 300,
        "OUTPUT_CELLS": 1,
    }.items():
        monkeypatch.setattr(window, name, size)
    monkeypatch.setattr(matrix, "BLOCK_CELLS", 100)
    monkeypatch.setattr(matrix, "FORMULA_CELLS", 1)
    monkeypatch.setattr(weighted, "BLOCK_CELLS", 50)
    for space, whole, tolerance in zip(spaces(jobs=3), wholes, (0, 1e-13), strict=True):
        starts, blocks = zip(*space.blocks(), strict=True)
        assert len(blocks) > 3
        assert list(starts) == np.cumsum([0, *(block.shape[0] for block in blocks[:-1])]).tolist()
        assert_allclose(sparse.vstack(blocks).toarray(), whole, rtol=tolerance)
        assert_allclose(space.rows([31, 0, 31]).toarray(), whole[[31, 0, 31]], rtol=tolerance)
        assert sum(block.shape[0] for _, block in space.blocks(17)) == 17
        assert all(block.has_canonical_format for block in blocks)


def test_positions_past_32_bits_are_reached(tmp_path):
    from vsmeval.corpus.model import Column

    path, far = tmp_path / "ids", 2**31 + 5
    with path.open("wb") as stream:  # a sparse file
        stream.seek(4 * far)
        stream.write(np.array([7, -2], np.int32).tobytes())
    assert (len(Column(path)), Column(path).read(far).tolist()) == (far + 2, [7, -2])
    path.unlink()
