"""Cut a paper's plan down to the models that the given corpora can support."""

import attrs

from vsmeval.corpus.model import Corpus
from vsmeval.errors import UnavailableError, VsmevalError
from vsmeval.papers.record import BlockFacts, CorpusFacts, Record, model_id, part_of
from vsmeval.results.records import Model
from vsmeval.study.plan import Entry, Plan
from vsmeval.study.recipe import SUBSETS, Pantry, Recipe
from vsmeval.study.stages import Stages

NGRAMS = "figure-3-ngrams"
"""The one block for ready counts. They have no windows, so under any other they would be mislabelled."""


def supported(plan: Plan, pantry: Pantry, record: Record) -> Plan:
    """The plan less what a corpus lacks the annotation or the documents for. Fills in `record`."""
    stages, kept = Stages(pantry.runtime), []

    def corpus_of(model: Model) -> Corpus:
        recipe = Recipe(model, pantry)
        corpus: Corpus = pantry.once(("corpus", recipe.corpus_key), lambda: stages.corpus(recipe))
        facts = CorpusFacts(recipe.input("corpus").hash, {}, list(corpus.layers), corpus.counts is not None)
        record.corpora.setdefault(str(model["corpus"]), facts).tokens[part_of(model)] = corpus.tokens
        return corpus

    def blocks_for(entry: Entry) -> set[str]:
        if "corpus" not in entry.model:
            return entry.blocks
        whole = corpus_of({key: value for key, value in entry.model.items() if key not in SUBSETS})
        if whole.counts is not None:
            return entry.blocks & {NGRAMS}
        try:
            return entry.blocks - {NGRAMS} if _is_annotated(corpus_of(entry.model), entry.model) else set()
        except UnavailableError:
            return set()

    record.blocks.update({name: BlockFacts() for entry in plan.entries for name in sorted(entry.blocks)})
    for entry in plan.entries:
        if blocks := blocks_for(entry):
            kept.append(attrs.evolve(entry, blocks=blocks))
        for block in map(record.blocks.__getitem__, blocks):
            block.models.append(model_id(entry.model))
            for choice in entry.datasets:
                benchmark = pantry.benchmark(choice)
                if benchmark.info.name not in block.datasets:
                    block.datasets.append(benchmark.info.name)
                if benchmark.missing and benchmark.info.name not in record.missing:
                    record.missing.append(benchmark.info.name)
    if not kept:
        raise VsmevalError(
            f"No experiment in {record.study} can run on {', '.join(record.corpora)}. "
            "Add a corpus of running text with --corpus."
        )
    return attrs.evolve(plan, entries=kept)


def _is_annotated(corpus: Corpus, model: Model) -> bool:
    if model.get("context") == "dependency" and corpus.heads is None:
        return False
    return model.get("granularity") not in {"pos", "ccg"} - set(corpus.layers)
