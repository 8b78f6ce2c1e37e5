"""Corpus formats."""

from vsmeval.builtin.readers import bnc, ccg, conllu, counts, documents, mediawiki, ngrams, text, vertical
from vsmeval.plugin.contracts import Reader
from vsmeval.plugin.hooks import hookimpl


@hookimpl
def vsmeval_readers() -> list[Reader]:
    modules = (text, documents, mediawiki, conllu, vertical, bnc, ccg, ngrams, counts)
    return [reader for module in modules for reader in module.READERS]
