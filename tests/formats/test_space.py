"""A space that was read from a file behaves as gensim's does."""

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


def test_to_gensim(both):
    ours, theirs = both[0].to_gensim(), both[1]
    assert ours.index_to_key == theirs.index_to_key
    assert_array_equal(ours.vectors, theirs.vectors)
    assert ours.most_similar("fire") == theirs.most_similar("fire")
