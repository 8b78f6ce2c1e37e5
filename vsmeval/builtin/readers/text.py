"""Plain text."""

from typing import Annotated

from vsmeval.corpus.writer import CorpusWriter
from vsmeval.files import Source
from vsmeval.plugin.contracts import Reader

Wrapped = Annotated[bool, "the prose is hard-wrapped, so only a blank line ends a paragraph"]


def text(source: Source, out: CorpusWriter, *, wrapped: Wrapped = False) -> None:
    """Plain text: a line break ends a sentence, and a blank line ends a document."""
    out.text_file(source, wrapped=wrapped)


READERS = [Reader("text", text)]
