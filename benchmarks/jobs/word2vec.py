"""From raw text to good dense vectors: Swivel and the presets, beside gensim's SGNS. It is slow."""

import json
import sys
from collections.abc import Iterator

from benchmarks.harness import Bench, Figure, Timing

WORDS, DIM = 65_536, 200
SCORING = "--dataset", "ws353,men,simlex999,google", "--format", "json"

# max_final_vocab would cut at a count, and so keep fewer words than ours.
GENSIM = """
import collections, os, sys
from gensim.models import Word2Vec
text, out, words, dim = sys.argv[1], sys.argv[2], int(sys.argv[3]), int(sys.argv[4])
counts = collections.Counter()
with open(text, encoding="utf-8") as lines:
    for sentences, line in enumerate(lines, 1):
        counts.update(line.split())
model = Word2Vec(sg=1, vector_size=dim, window=5, workers=os.cpu_count())
model.build_vocab_from_freq(dict(counts.most_common(words)))
model.train(corpus_file=text, total_examples=sentences, total_words=counts.total(), epochs=5)
model.wv.save_word2vec_format(out, binary=True)
"""


def run(bench: Bench) -> Iterator[Figure]:
    text, vectors = bench.tokenised(bench.wiki), bench.work / "gensim-sgns.bin"
    theirs = bench.command(sys.executable, "-c", GENSIM, text, vectors, WORDS, DIM)
    their_scores = _scores(bench.vsmeval("run", "--vectors", vectors, *SCORING))
    swivel = "--embedder", "swivel", "--max-vocab", WORDS, "--dim", DIM
    models = {f"Wikipedia to {WORDS:,} x {DIM} Swivel vectors, cold": (swivel, 8)}
    models |= {
        f"Wikipedia, `--preset {name}`, cold": (("--preset", name), 5)
        for name in ("similarity", "relatedness")
    }
    for job, (options, target) in models.items():
        ours = bench.vsmeval("run", "--corpus", bench.wiki, *options, *SCORING)
        note = f"Ours: {_scores(ours)}. gensim: {their_scores}."
        yield Figure(job, ours, "gensim's SGNS, from tokenised text", theirs, target, note)


def _scores(run: Timing) -> str:
    return ", ".join(f"{row['dataset']} {row['score']:.3f}" for row in json.loads(run.output)["results"])
