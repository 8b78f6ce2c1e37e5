"""Plain text."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from vsmeval.files import Source
from vsmeval.plugin.contracts import Reader

if TYPE_CHECKING:
    from vsmeval.corpus.writer import CorpusWriter

Wrapped = Annotated[bool, "the prose is hard-wrapped, so only a blank line ends a paragraph"]


def text(source: Source, out: CorpusWriter, *, wrapped: Wrapped = False) -> None:
    """Plain text: a line break ends a sentence, and a blank line ends a document."""
    out.text_file(source, wrapped=wrapped)


READERS = [Reader("text", text)]
