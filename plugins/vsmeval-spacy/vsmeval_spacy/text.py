"""Cut plain text into batches of paragraphs."""

import io
import re
import zlib
from collections.abc import Iterable, Iterator
from lzma import LZMAError
from pathlib import Path
from typing import NamedTuple

from click import ClickException
from xopen import xopen

BATCH = 30_000
LONGEST_PARAGRAPH = 10_000
"""Both in characters. The parser's memory grows with a paragraph's length."""

_MARKUP = re.compile(
    r"""<\?xml|<!doctype|<(?:html|doc|text|s)>|<\w+ [\w:-]+=["']|\[? ?\{ ?"[^"]*" ?:|# (?:newdoc|\w+ = )""",
    re.IGNORECASE,
)


class Paragraph(NamedTuple):
    text: str
    starts_document: bool


class Batch(NamedTuple):
    paragraphs: list[Paragraph]
    position: int
    """How many bytes of the files have been read, up to its end."""


def files(paths: Iterable[Path]) -> list[Path]:
    """The files, and the files in the folders in order of name, less hidden ones."""
    found = []
    for path in paths:
        inside = sorted(path.rglob("*")) if path.is_dir() else [path]
        found += [
            p for p in inside if p.is_file() and not any(n[0] == "." for n in p.relative_to(path).parts)
        ]
    return found


def batches(paths: Iterable[Path], encoding: str, wrapped: bool) -> Iterator[Batch]:
    batch: list[Paragraph] = []
    size = done = 0
    for path in paths:
        try:
            with path.open("rb") as raw, xopen(raw, "rb", threads=0) as stream:
                for number, paragraph in enumerate(_paragraphs(io.TextIOWrapper(stream, encoding), wrapped)):
                    if "\0" in paragraph.text:
                        raise UnicodeError
                    if number == 0 and _MARKUP.match(paragraph.text):
                        raise ClickException(
                            f"{path}: this starts like markup, JSON or CoNLL-U, which would be parsed as "
                            "words. Give plain text."
                        )
                    batch.append(paragraph)
                    size += len(paragraph.text)
                    if size >= BATCH:
                        yield Batch(batch, done + (0 if raw.closed else raw.tell()))
                        batch, size = [], 0
        except UnicodeError:
            raise ClickException(
                f"{path}: this cannot be decoded. If it is text, name its encoding with --encoding."
            ) from None
        except (OSError, EOFError, LZMAError, zlib.error) as error:
            raise ClickException(f"{path}: cannot be read ({error}).") from error
        done += path.stat().st_size
    if batch:
        yield Batch(batch, done)


def _paragraphs(stream: io.TextIOWrapper, wrapped: bool) -> Iterator[Paragraph]:
    """A line is a paragraph, and a blank line ends a document; if `wrapped`, it ends only a paragraph."""
    pending, fresh, mid_line = "", True, False
    while True:
        piece = stream.readline(LONGEST_PARAGRAPH)
        blank = not piece.strip() and not mid_line
        mid_line = not piece.endswith("\n")
        pending += piece
        cut = len(pending) if not piece or blank or not (wrapped or mid_line) else 0
        if not cut and len(pending) >= LONGEST_PARAGRAPH:
            cut = pending.rfind(". ") + 1 or pending.rfind(" ") + 1 or len(pending)
        text, pending = " ".join(pending[:cut].split()), pending[cut:]
        if text:
            yield Paragraph(text, fresh)
            fresh = False
        if not piece:
            return
        fresh |= blank and not wrapped
