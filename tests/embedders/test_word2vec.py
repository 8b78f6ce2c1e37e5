import sys

import attrs
import numpy as np
import pytest
from numpy.testing import assert_array_equal

from vsmeval.builtin.embedders.word2vec import LONGEST, Feed, cbow, sgns
from vsmeval.errors import UnavailableError, VsmevalError
from vsmeval.runtime import Cancelled


@pytest.fixture
def gensim():
    return pytest.importorskip("gensim")


def test_feeds_every_sentence_whole(corpus_of):
    rng = np.random.default_rng(0)
    sizes = [*rng.integers(1, 400, 400), LONGEST - 1, LONGEST, 1]
    sentences = [[f"w{i}" for i in rng.integers(50, size=size)] for size in sizes]
    corpus, done = corpus_of("\n".join(map(" ".join, sentences))), []
    assert list(Feed(corpus, done.append)) == sentences
    assert sum(done) == len(corpus.form.ids)


def test_learns_from_the_end_of_a_very_long_line(gensim, corpus_of, runtime):
    corpus = corpus_of("x " * 20_000 + "a b")
    assert [len(piece) for piece in Feed(corpus, lambda amount: None)] == [LONGEST, LONGEST, 2]
    space = sgns(corpus, runtime, dim=4, min_count=1, subsample=0, epochs=1, negative=1)
    assert space.words == ["x", "a", "b"]
    assert space.parts["context"].any(axis=1).all()


@pytest.mark.parametrize("embedder", [sgns, cbow])
def test_learns_topics(gensim, topics, runtime, finds_topics, embedder):
    assert finds_topics(embedder(topics, runtime, dim=10, subsample=0, epochs=10))


def test_one_thread_repeats_and_can_add_context_vectors(gensim, topics, runtime):
    alone = attrs.evolve(runtime, jobs=1)
    plain, summed = (sgns(topics, alone, dim=4, max_vocab=12, add_context=add) for add in (False, True))
    assert list(plain.words) == list(topics.form.labels[:12])
    assert_array_equal(summed.vectors, plain.vectors + plain.parts["context"])
    assert not np.allclose(plain.vectors, sgns(topics, alone, dim=4, max_vocab=12, seed=1).vectors)


@pytest.mark.parametrize("embedder", [sgns, cbow])
def test_the_highest_rate_gives_finite_vectors_and_more_is_refused(gensim, corpus_of, runtime, embedder):
    corpus = corpus_of("a b c d e f g h i j\n" * 50)
    assert np.isfinite(embedder(corpus, runtime, learning_rate=1, subsample=0).vectors).all()
    with pytest.raises(VsmevalError, match=r"before epoch 1: .* Lower the rate"):
        embedder(corpus, runtime, learning_rate=1e30)


def test_vectors_that_are_not_finite_are_never_returned(gensim, topics, runtime, monkeypatch):
    monkeypatch.setattr(gensim.models.Word2Vec, "train", lambda model, *_, **__: model.syn1neg.fill(np.inf))
    with pytest.raises(VsmevalError, match=r"diverged in epoch 1\. Lower the learning rate"):
        sgns(topics, runtime)


def test_never_returns_untrained_vectors(gensim, corpus_of, runtime):
    with pytest.raises(UnavailableError, match="reaches count 5"):
        sgns(corpus_of("a b c"), runtime)
    with pytest.raises(UnavailableError, match="Subsampling left no pair"):
        sgns(corpus_of("a b c"), runtime, min_count=1, subsample=1e-9)


def test_stops_within_an_epoch(gensim, corpus_of, runtime, watcher):
    stopper = watcher(lambda count: runtime.cancelled.set())
    with pytest.raises(Cancelled):
        sgns(corpus_of("a b c d e\n" * 10_000), attrs.evolve(runtime, display=stopper), dim=4)
    assert stopper.notes == ["epoch 1 of 5"]


def test_says_how_to_get_gensim(topics, runtime, monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim.models", None)
    with pytest.raises(UnavailableError, match="pip install gensim"):
        cbow(topics, runtime)
