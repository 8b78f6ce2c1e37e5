"""What several readers need."""

import functools
import html
import re
from collections.abc import Callable, Collection, Iterator
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from vsmeval.corpus.blocks import mostly
from vsmeval.errors import InputError
from vsmeval.files import Source

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

LONGEST_RECORD = 1 << 28
"""The most characters in a line that holds a whole document, or in one XML element."""

_TAG = r"""</?[a-zA-Z][a-zA-Z0-9]*(?:\s+[\w:-]+\s*=\s*(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+))*\s*/?>"""


def starts_like(pattern: str, most_lines: str = "") -> Callable[[str], bool]:
    """A reader's `recognises`, from regular expressions, which are compiled when they are first used.

    If a title or a heading could match `pattern` too, `most_lines` keeps the prose under it from being taken.
    """
    compiled = functools.cache(lambda: re.compile(pattern))
    return lambda start: bool(compiled().match(start)) and (not most_lines or mostly(most_lines, start))


def tokens_before(is_token: NDArray[np.bool_], is_end: NDArray[np.bool_]) -> NDArray[np.int64]:
    """In a file with one token a line, how many tokens stand before each of some other lines."""
    return np.searchsorted(np.flatnonzero(is_token), np.flatnonzero(is_end))


def unescape(text: str) -> str:
    """Unlike `html.unescape`, it leaves alone what lacks a semicolon, such as `this&notthat`."""
    return re.sub(r"&#?\w{1,32};", lambda match: html.unescape(match[0]), text) if "&" in text else text


def without_leftovers(text: str) -> str:
    """Less the HTML tags and the table rows that a wiki's parser could not pair up."""
    if "|" in text or "!" in text:
        text = re.sub(r"\n[ \t]*(?:\{\||[|!]).*", "", f"\n{text}")
    return re.sub(_TAG, "", re.sub(r"(?i)<br ?/?>", " ", text)) if "<" in text else text


def numbered_lines(source: Source) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, less the white space around them."""
    with source.text() as text:
        for number, line in enumerate(iter(lambda: text.readline(LONGEST_RECORD), ""), 1):
            if len(line) == LONGEST_RECORD:
                raise _too_long(source, "a line", number)
            if line := line.strip():
                yield number, line


def elements(source: Source, names: Collection[str]) -> Iterator[tuple[str, "Element"]]:
    """Each XML element with one of these local names, once it is whole. It is then dropped from the tree."""
    from xml.etree.ElementTree import ParseError, XMLPullParser

    parser: XMLPullParser = XMLPullParser(("start", "end"))
    open_: list[Element] = []
    held = 0
    try:
        with source.text() as text:
            while piece := text.read(1 << 16):
                parser.feed(piece)
                if (held := held + len(piece)) > LONGEST_RECORD:
                    raise _too_long(source, "an element")
                for event, element in parser.read_events():  # type: ignore[misc]
                    if event == "start":
                        open_.append(element)  # type: ignore[arg-type]
                    elif (name := (whole := open_.pop()).tag.rpartition("}")[2]) in names:
                        yield name, whole
                        held = 0
                        if open_:
                            del open_[-1][:]
        parser.close()
    except ParseError as error:
        cause = str(error).partition(":")[0]
        raise InputError(
            str(source), f"the XML is cut off or malformed ({cause}).", error.position[0]
        ) from None


def _too_long(source: Source, what: str, line: int | None = None) -> InputError:
    return InputError(
        str(source), f"{what} runs on for over {LONGEST_RECORD >> 20} MB, which is the limit.", line
    )
