"""The XML edition of the British National Corpus."""

from vsmeval.builtin.readers.shared import elements, starts_like
from vsmeval.corpus.writer import CorpusWriter
from vsmeval.files import Source
from vsmeval.plugin.contracts import Reader


def bnc(source: Source, out: CorpusWriter) -> None:
    """BNC XML: words with lemmas and CLAWS5 tags."""
    for _, sentence in elements(source, ("s",)):
        words, lemmas, tags = [], [], []
        for element in sentence.iter():
            if element.tag in ("w", "c") and (word := " ".join((element.text or "").split())):
                words.append(word)
                lemmas.append(element.get("hw", "").strip())
                tags.append(element.get("c5", "").partition("-")[0])  # of two tags, the first is the likelier
        out.sentence(words, lemma=lemmas, pos=tags)


READERS = [Reader("bnc", bnc, recognises=starts_like(r"(?:\s*<[?!][^>]*>)*\s*<bncDoc\b"))]
