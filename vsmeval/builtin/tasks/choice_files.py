"""Read multiple-choice questions: a table, or TOEFL's pair of `.qst` and `.ans` files."""

import itertools
import statistics
from collections.abc import Iterator
from pathlib import Path

import attrs
import numpy as np

from vsmeval.builtin.tasks import analogy_files, lookup
from vsmeval.builtin.tasks.lookup import Ids
from vsmeval.builtin.tasks.worded import Worded
from vsmeval.data.table import Row, filled, is_word, read_text, uncommented, unpacked
from vsmeval.errors import InputError
from vsmeval.files import Source

_ROLES = {
    "prompt": r"prompt|question|target|stem|word|problem",
    "answer": r"answer|correct|correctanswer|right|key|solution|synonym",
    "option": r"(option|choice|distractor|distract|other|wrong|foil|alternative)\w?|[a-h]",
}
_LETTERS = {letter: place for place, letter in enumerate("abcdefgh")}


@attrs.frozen(eq=False)
class Questions:
    words: list[str]
    pairs: Ids
    """A prompt and one of its options, as places in `words`."""
    starts: Ids
    """Each question's first row of `pairs`, which holds its right answer."""

    def __len__(self) -> int:
        return len(self.starts)


def read(sources: list[Source]) -> Questions:
    files = unpacked(sources)
    if any(map(_is_split, files)):
        questions = list(_from_two_files(*(_with_suffix(files, suffix) for suffix in (".qst", ".ans"))))
    else:
        questions = [question for file in files for question in _from_table(file)]
    if not questions:
        raise InputError(str(sources[0]), "the file holds no questions.")
    cells = [word for prompt, *options in questions for option in options for word in (prompt, option)]
    words, ids = lookup.numbered(lookup.untagged(cells))
    return Questions(words, ids.reshape(-1, 2), np.cumsum([0, *(len(q) - 1 for q in questions[:-1])]))


def recognises(sources: list[Source]) -> bool:
    """TOEFL's two files, a header that names a prompt, or rows of five words or more."""
    files = unpacked(sources)
    if any(map(_is_split, files)):
        return True
    file = _open(files[0])
    is_named = bool(file.columns.get("prompt") and file.columns["option"])
    is_wide = file.mostly(lambda row: sum(map(is_word, row)) >= 5) and not file.is_rated()
    return (is_named or is_wide) and not analogy_files.recognises(sources)


def _is_split(file: Source) -> bool:
    return file.name.lower().endswith((".qst", ".ans"))


def _with_suffix(files: list[Source], suffix: str) -> Source:
    found = [file for file in files if file.name.lower().endswith(suffix)]
    if len(found) != 1:
        file = next(filter(_is_split, files))
        cause = (
            f"it needs one {Path(file.name).stem}{suffix} with it. Put the two in a folder, and name that."
        )
        raise InputError(str(file), cause)
    return found[0]


def _from_two_files(questions: Source, answers: Source) -> Iterator[Row]:
    """Blocks of five `label word` lines, and a line for each whose fourth field is a letter."""
    blocks = [
        list(block)
        for is_text, block in itertools.groupby(_fields(questions), lambda row: bool(row[1]))
        if is_text
    ]
    keys = [(line, fields) for line, fields in _fields(answers) if fields]
    for block, (line, fields) in zip(blocks, keys, strict=False):
        if len(block) != 5 or any(len(cells) < 2 for _, cells in block):
            raise InputError(
                str(questions), "a question is five lines, each a label and a word.", block[0][0]
            )
        place = _LETTERS.get("".join(fields[3:4]).lower(), 4)
        if place > 3:
            raise InputError(str(answers), "the fourth field should be a letter from a to d.", line)
        prompt, *options = (" ".join(cells[1:]) for _, cells in block)
        yield [prompt, options.pop(place), *options]
    if len(blocks) != len(keys):
        raise InputError(str(answers), f"there are {len(keys)} answers for {len(blocks)} questions.")


def _fields(source: Source) -> Iterator[tuple[int, Row]]:
    return enumerate((line.split() for line in uncommented(read_text(source)).split("\n")), 1)


def _open(source: Source) -> Worded:
    return Worded.read(source, lambda row: len(filled(row)) >= 3, _ROLES)


def _from_table(source: Source) -> Iterator[Row]:
    """The prompt, the right answer and the other options of each row."""
    file = _open(source)
    rows = dict(
        _by_names(file) if file.columns.get("prompt") and file.columns["option"] else _by_places(file)
    )
    repeated = any(row[1] in row[2:] for row in rows.values())
    lettered = not repeated and all(row[1].lower() in _LETTERS for row in rows.values())
    for line, (prompt, right, *options) in rows.items():
        if lettered and _LETTERS[right.lower()] < len(options):
            right = options[_LETTERS[right.lower()]]
        elif lettered or right.isdecimal() or (repeated and right not in options):
            raise file.table.error(f"the answer {right!r} is neither an option nor the letter of one.", line)
        if not set(options) - {right}:
            raise file.table.error("a question needs two options or more.", line)
        yield [prompt, right, *(option for option in options if option != right)]


def _by_names(file: Worded) -> Iterator[tuple[int, Row]]:
    prompt, answer, options = (file.columns[role] for role in _ROLES)
    right, *others = answer[:1] + options
    for line, row in file:
        yield (
            line,
            file.pick(line, row, [prompt[0], right]) + filled([row[i] for i in others if i < len(row)]),
        )


def _by_places(file: Worded) -> Iterator[tuple[int, Row]]:
    """The answer follows the prompt, unless the last column is a key to the options."""
    numbered = file.is_numbered()
    rows = [(line, filled(row)) for line, row in file]
    if numbered and not rows[0][1][0].rstrip(".").isdecimal():
        del rows[0]  # a header, as it has no number
    keyed = file.mostly(
        lambda row: row[-1].lower() in _LETTERS or row[-1].isdecimal() or row[-1] in row[1:-1]
    )
    width = max(3, statistics.mode([len(row) - numbered for _, row in rows] or [0]))
    for line, row in rows:
        prompt, *options = row[numbered:] or [""]
        if len(options) != width - 1:
            raise file.table.error(f"there should be {width} cells, but there are {len(options) + 1}.", line)
        yield line, [prompt, options[-1], *options[:-1]] if keyed else [prompt, *options]
