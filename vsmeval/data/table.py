"""Rows of a small table, as spreadsheets and editors save them."""

import csv
import io
import itertools
import re
import statistics
from collections.abc import Callable, Iterator, Sequence

import attrs
import numpy as np
from numpy.typing import NDArray

from vsmeval.errors import InputError
from vsmeval.files import Source

Row = list[str]

MAX_CHARACTERS = 1 << 28
_SEPARATORS = ("\t", ";", ",", "|", ":", " ")
_SAMPLE = 200
_NUMBER = re.compile(r"[-+−]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
_COMMENT = re.compile(r"(?m)^#(?![,;|]|\t.*\t).*")
"""A `#` that is a cell of its own heads a column of row numbers."""
_HASHTAG = re.compile(r"(?m)^#\w.*")
_NOTES = re.compile(r"metadata\.json|(readme|licen[sc]e)(\.md|\.txt)?", re.IGNORECASE)
_WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")


def is_number(cell: str) -> bool:
    """Whether it is a decimal number, with a point or a comma. `infinity` and `nan` are words."""
    return bool(_NUMBER.fullmatch(cell))


def is_word(cell: str) -> bool:
    return bool(cell) and not is_number(cell)


def filled(row: Row) -> Row:
    return [cell for cell in row if cell]


def label(cell: str) -> str:
    """A column's name without case, spaces or punctuation: `word1` for `Word 1`."""
    return re.sub(r"[\W_]+", "", cell.lower())


def named(header: Row, pattern: str | re.Pattern[str]) -> list[int]:
    """The columns whose labels match, in order of label: `word1` before `word2`, wherever they stand."""
    return [
        i for name, i in sorted((label(c), i) for i, c in enumerate(header)) if re.fullmatch(pattern, name)
    ]


def are_row_numbers(cells: Sequence[str]) -> bool:
    """Whether they are whole numbers, each different."""
    numbers = [cell.rstrip(".") for cell in cells]
    return bool(numbers) and all(map(str.isdecimal, numbers)) and len(set(numbers)) == len(numbers)


def width(row: Row) -> int:
    """How many cells it has, up to the last that is filled."""
    return max(i for i, cell in enumerate(row) if cell) + 1


def aligned(header: Row, rows: Sequence[Row]) -> Row:
    """The names over their columns. R gives row numbers no name, and a `#` may name no column."""
    surplus = statistics.mode([width(row) - width(header) for row in rows[:20]] or [0])
    if header[0] == "#":
        return header[1:] if surplus == -1 else header
    names_numbers = re.fullmatch(r"|id|no|nr|number|index", label(header[0]))
    is_short = surplus == 1 and not names_numbers and are_row_numbers([row[0] for row in rows])
    return ["", *header] if is_short else header


def unpacked(sources: Sequence[Source]) -> list[Source]:
    """The files of a benchmark, with each archive's members in its place, less notes about them."""
    files = [member for source in sources for member in source.members() or [source]]
    return [file for file in files if not _NOTES.fullmatch(file.name)] or files


def uncommented(text: str) -> str:
    """With comment lines emptied."""
    return _COMMENT.sub("", text) if "#" in text else text


def read_text(source: Source) -> str:
    if source.name.lower().endswith(_WORKBOOKS):
        raise InputError(str(source), "this is a workbook. Save the sheet as CSV (UTF-8).")
    with source.text() as stream:
        text = "".join(itertools.islice(iter(lambda: stream.read(1 << 20), ""), (MAX_CHARACTERS >> 20) + 1))
    if len(text) > MAX_CHARACTERS:
        raise InputError(str(source), f"a benchmark may hold {MAX_CHARACTERS:,} characters at most.")
    if "\0" in text:
        raise source.undecodable(text.count("\n", 0, text.index("\0")) + 1)
    return text


@attrs.frozen(slots=False)
class Table:
    """Iterating gives each row that is not empty, with the number of its line. Cells are trimmed."""

    source: Source
    text: str = attrs.field(repr=False)
    separator: str
    """A space stands for any run of spaces and tabs."""

    @classmethod
    def read(cls, source: Source, fits: Callable[[Row], bool], separator: str | None = None) -> "Table":
        """The file under the separator that makes its rows look like those that `fits` accepts."""
        whole = read_text(source)
        text = uncommented(whole)
        if not text or text.isspace():
            note = " A line that starts with # is a comment: quote such a word." if text != whole else ""
            raise InputError(str(source), f"the file holds no items.{note}")
        if separator is None:
            lines = [line[0] for line in itertools.islice(re.finditer(r".*\S.*", text[: 1 << 20]), _SAMPLE)]
            counts = [sum(fits(_split(line, s)) for line in lines) for s in _SEPARATORS]
            # Spaces come last and need a clear lead, or a row that lacks a cell could pass as whole.
            separator = next(s for s, n in zip(_SEPARATORS, counts, strict=True) if 2 * n >= max(counts))
        table = cls(source, text, separator)
        if text != whole:
            table._refuse_hashtags(whole, fits)
        return table

    def _refuse_hashtags(self, whole: str, fits: Callable[[Row], bool]) -> None:
        """A row such as `#love,love,9` may be an item, or one that was commented out."""
        rows = {line: row for line, row in self.sample() if fits(row)}
        widths, top, line, place = set(map(width, rows.values())), min(rows, default=0), 1, 0
        for found in _HASHTAG.finditer(whole):
            line, place = line + whole.count("\n", place, found.start()), found.start()
            row = _split(found[0], self.separator)
            if fits(row) and width(row) in widths and (line > top or any(map(is_number, row))):
                remedy = "Quote the word if it is an item, or put a space after the # if it is a comment."
                raise self.error(f"the row starts with {row[0]!r}. {remedy}", line)

    def __iter__(self) -> Iterator[tuple[int, Row]]:
        lines = itertools.chain.from_iterable(map(io.StringIO, self._pieces()))
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True)
        line = 1
        try:
            for cells in reader:
                if reader.line_num > line and self._swallows_rows(cells):
                    raise self.error("a quotation mark is not closed.", line)
                row = list(map(str.strip, cells))
                if any(row):
                    yield line, row
                line = reader.line_num + 1
        except csv.Error as error:
            raise self.error(
                f"a quotation mark is not closed, or a cell is too long ({error}).", line
            ) from None

    def _pieces(self) -> Iterator[str]:
        """The text in runs of whole lines, so that looking at the first rows copies little."""
        start = 0
        while start < len(self.text):
            stop = self.text.find("\n", start + (1 << 16)) + 1 or len(self.text)
            yield self.text[start:stop].replace("\t", " ") if self.separator == " " else self.text[start:stop]
            start = stop

    def _swallows_rows(self, cells: Row) -> bool:
        """Whether a cell of several lines is rows after a stray quotation mark, and not a note."""
        several = (cell for cell in cells if "\n" in cell)
        return any(
            cell.endswith("\n") or cell.partition("\n")[2].count(self.separator) > 1 for cell in several
        )

    def sample(self) -> list[tuple[int, Row]]:
        """The first rows: enough to tell the layout by."""
        return list(itertools.islice(self, _SAMPLE))

    def error(self, cause: str, line: int | None = None) -> InputError:
        return InputError(str(self.source), cause, line)

    def numbers(self, cells: Sequence[str], lines: Sequence[int]) -> NDArray[np.float64]:
        """A column of scores. It may use decimal points or decimal commas, but not both."""
        joined = "\0".join(cells)
        if "," in joined and "." in joined:
            line = max(next(n for n, c in zip(lines, cells, strict=True) if mark in c) for mark in ".,")
            raise self.error("the scores mix decimal points and commas. Use one of them.", line)
        try:
            values = np.array(list(map(float, joined.replace(",", ".").replace("−", "-").split("\0"))))
            if np.isfinite(values).all() and "_" not in joined:
                return values
        except ValueError:
            pass
        for line, cell in zip(lines, cells, strict=True):
            if not is_number(cell):
                raise self.error(
                    f"the score {cell!r} is not a number." if cell else "there is no score.", line
                )
        raise self.error("a score is too large.", lines[int(np.isinf(values).argmax())])


def _split(line: str, separator: str) -> Row:
    line = line[:10_000].replace("\t", " ") if separator == " " else line[:10_000]
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]
