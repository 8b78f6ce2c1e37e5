"""A space that was read from a file behaves as gensim's does."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import vsmeval

WORDS = ["the", "government", "Australia", "fire"]


@pytest.fixture
def both(gensim_data):
    from gensim.models import KeyedVectors

    path = gensim_data / "lee_fasttext.vec"
    return vsmeval.build(vectors=path), KeyedVectors.load_word2vec_format(path)


def test_similarity(both):
    ours, theirs = both
    pairs = [(a, b) for a in WORDS for b in WORDS]
    assert_allclose([ours.similarity(*p) for p in pairs], [theirs.similarity(*p) for p in pairs], atol=1e-6)


def test_neighbours(both):
    for word in WORDS:
        ours, theirs = dict(both[0].neighbours(word, 8)), dict(both[1].most_similar(word, topn=8))
        assert list(ours) == list(theirs)
        assert ours == pytest.approx(theirs, abs=1e-6)


def test_neighbours_are_exact_among_near_ties_and_extreme_lengths():
    random = np.random.default_rng(0)
    vectors = random.normal(size=(1000, 5))
    vectors[:60] = vectors[0] + 1e-4 * random.normal(size=(60, 5))
    vectors[::7] *= 10.0 ** random.integers(-35, 35, (143, 1))
    vectors[[3, 500]], vectors[900] = 0, vectors[1]
    vectors = vectors.astype(np.float32)
    space = vsmeval.build(vectors=([f"w{i}" for i in range(1000)], vectors))
    for word in ("w1", "w3", "w7", "w14", "w600"):
        pairs = [(other, space.similarity(word, other)) for other in space if other != word]
        for count in (1, 7, 40, 2000):
            assert space.neighbours(word, count) == sorted(pairs, key=lambda pair: -pair[1])[:count]


def test_to_gensim(both):
    ours, theirs = both[0].to_gensim(), both[1]
    assert ours.index_to_key == theirs.index_to_key
    assert_array_equal(ours.vectors, theirs.vectors)
    assert ours.most_similar("fire") == theirs.most_similar("fire")
