"""Read analogies: four words a row, or a relation's pairs to combine as in BATS."""

import itertools
import re
from collections.abc import Iterator
from pathlib import Path

import attrs
import numpy as np

from vsmeval.builtin.tasks import composition_files, lookup
from vsmeval.builtin.tasks.lookup import Ids
from vsmeval.builtin.tasks.worded import Worded, is_section
from vsmeval.data.table import Row, filled, is_number, is_word, unpacked
from vsmeval.errors import InputError
from vsmeval.files import Source

MAX_RELATION = 2_000
"""The most pairs in one relation, whose questions grow as the square."""

_ROLES = {
    "given": r"[abc]|(word|w|term)[123abc]|[ab](star|prime)",
    "answer": r"d|(word|w|term)[4d]|target|answer|expected|gold",
    "section": r"section|type|category|relation",
    "prompt": r"prompt|question|stem",  # of multiple choice, whose options may be called a, b and c
}
_Question = tuple[str, str, str, tuple[str, ...], str]
"""a, b, c, the right answers and the section."""


@attrs.frozen(eq=False)
class Analogies:
    words: list[str]
    given: Ids
    """a, b and c of each question, as places in `words`."""
    answer: Ids
    """Each question's place in `answers`."""
    answers: list[Ids]
    """Sets of right answers, as places in `words`."""
    section: Ids
    sections: list[str]

    def __len__(self) -> int:
        return len(self.given)

    def quadruples(self) -> Ids:
        """a, b, c and the first right answer of each question."""
        return np.column_stack([self.given, np.array([words[0] for words in self.answers])[self.answer]])


def read(sources: list[Source]) -> Analogies:
    questions = [question for source in unpacked(sources) for question in _questions(source)]
    if not questions:
        raise InputError(str(sources[0]), "the file holds no questions.")
    a, b, c, right, section = zip(*questions, strict=True)
    answers, answer = lookup.numbered(right)
    words, ids = lookup.numbered([*a, *b, *c, *itertools.chain.from_iterable(answers)])
    given, listed = np.split(ids, [3 * len(questions)])
    sets = np.split(listed, np.cumsum([len(words) for words in answers[:-1]], dtype=np.intp))
    sections, numbers = lookup.numbered(lookup.respelt(section))
    return Analogies(words, given.reshape(3, -1).T, answer, sets, numbers, sections)


def recognises(sources: list[Source]) -> bool:
    """Sections, rows of four words, or BATS's file names."""
    source = unpacked(sources)[0]
    file = _open(source)
    named = _named(file)
    if len(named) == 4:
        holds_words = file.mostly(lambda row: sum(map(is_word, row)) >= 4)
        return holds_words and not file.columns["prompt"] and not composition_files.recognises(sources)
    if file.is_rated():
        return False
    if any(map(is_section, file.sample())) or re.match(r"[IDEL]\d\d[ _]", source.name):
        return True
    return not named and file.mostly(lambda row: len(row) == 4 + is_number(row[0]))


def _named(file: Worded) -> list[int]:
    return [*file.columns.get("given", ()), *file.columns.get("answer", ())]


def _open(source: Source) -> Worded:
    return Worded.read(source, lambda row: len(filled(row)) >= 2 and not is_section(row), _ROLES)


def _questions(source: Source) -> Iterator[_Question]:
    file = _open(source)
    named = _named(file)
    skip = int(len(named) != 4 and file.is_numbered())
    groups: dict[str, list[Row]] = {}
    section, width = "", 0
    for line, row in file:
        if is_section(row):
            section = " ".join(filled(row))[1:].strip()
            continue
        cells = file.pick(line, row, named) if len(named) == 4 else filled(row)[skip:]
        width = width or (2 if len(cells) == 2 else 4)
        if len(cells) != width:
            wanted = "a word and its answers" if width == 2 else "four words"
            cause = f"there should be {wanted}, but there are {len(cells)} cells. Start a title with #."
            raise file.table.error(cause, line)
        if file.columns.get("section"):
            section = file.pick(line, row, file.columns["section"][:1])[0]
        if width == 4:
            yield cells[0], cells[1], cells[2], (cells[3],), section
            continue
        pairs = groups.setdefault(section or Path(source.name).stem, [])
        pairs.append([cells[0], *filled([answer.strip() for answer in cells[1].split("/")])])
        if len(pairs[-1]) < 2:
            raise file.table.error("there is no answer.", line)
        if len(pairs) > MAX_RELATION:
            raise file.table.error(f"a relation may have {MAX_RELATION:,} pairs at most.", line)
    for section, pairs in groups.items():
        lines = [(pair[0], tuple(pair[1:])) for pair in pairs]
        for (a, forms), (c, answers) in itertools.permutations(lines, 2):
            yield a, forms[0], c, answers, section
