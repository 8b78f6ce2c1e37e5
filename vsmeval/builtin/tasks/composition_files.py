"""Read ratings of pairs of two-word phrases, one rating a row."""

import re

import attrs
import numpy as np
from numpy.typing import NDArray

from vsmeval.builtin.tasks import lookup
from vsmeval.builtin.tasks.lookup import Ids
from vsmeval.builtin.tasks.rated import Rated
from vsmeval.data.table import is_word, unpacked
from vsmeval.errors import InputError
from vsmeval.files import Source

_PHRASE = re.compile(r"phrase[12ab]")
_LEMMA = re.compile(r"s[12]lemma[12]")
_WORD = re.compile(r"(word|w)[1-4]")
_TYPE = re.compile(r"(phrase)?type")


@attrs.frozen(eq=False)
class PhrasePairs:
    words: list[str]
    phrases: Ids
    """Two places in `words` for each phrase, in the order in which they are spoken."""
    pairs: Ids
    """Two places in `phrases` for each item."""
    type: Ids
    types: list[str]
    rated: Ids
    """The item that each of `ratings` is for."""
    ratings: NDArray[np.float64]

    def __len__(self) -> int:
        return len(self.pairs)

    def mean_ratings(self) -> NDArray[np.float64]:
        """Rounded, so that the order of the rows breaks no tie."""
        return (np.bincount(self.rated, self.ratings) / np.bincount(self.rated)).round(10)


def read(sources: list[Source]) -> PhrasePairs:
    files = [_rows(source) for source in unpacked(sources)]
    columns = zip(*(row for rows, _ in files for row in rows), strict=True)
    items, rated = lookup.numbered(list(zip(*map(lookup.respelt, columns), strict=True)))
    types, type_ = lookup.numbered([item[0] for item in items])
    phrases, pairs = lookup.numbered([phrase for item in items for phrase in (item[1:3], item[3:])])
    words, ids = lookup.numbered(lookup.untagged([word for phrase in phrases for word in phrase]))
    ratings = np.concatenate([ratings for _, ratings in files])
    return PhrasePairs(words, ids.reshape(-1, 2), pairs.reshape(-1, 2), type_, types, rated, ratings)


def recognises(sources: list[Source]) -> bool:
    """A header that names two phrases or four words."""
    try:
        file = Rated.read(unpacked(sources)[0])
    except InputError:
        return False
    return len(file.named(_PHRASE)) == 2 or len(file.named(_LEMMA) or file.named(_WORD)) == 4


def _rows(source: Source) -> tuple[list[tuple[str, ...]], NDArray[np.float64]]:
    """The type and the four words of each row, and the ratings."""
    file = Rated.read(source)
    score, types, lemmas = file.score_column(), file.named(_TYPE)[:1], file.named(_LEMMA)
    unnamed = [column for column in file.columns(is_word) if column not in types]
    columns = file.named(_PHRASE) or lemmas or file.named(_WORD) or unnamed
    if len(columns) not in (2, 4):
        cause = "it is unclear which columns hold the phrases. Call them `phrase1` and `phrase2` in a header."
        raise file.table.error(cause, file.start)
    cells, ratings, lines = file.take([*types, *columns], score)
    rows, width = [], len(types) + len(columns)
    for start, line in zip(range(0, len(cells), width), lines, strict=True):
        type_, words = cells[start] if types else "all", cells[start + len(types) : start + width]
        if len(words) == 2:
            first, second = (phrase.replace("_", " ").split() for phrase in words)
            if len(first) != 2 or len(second) != 2:
                raise file.table.error("each phrase must be two words.", line)
            words = first + second
        if lemmas and type_ == "verbobjects":  # Mitchell & Lapata's file has the noun first
            words = [words[1], words[0], words[3], words[2]]
        rows.append((type_, *words))
    return rows, ratings
