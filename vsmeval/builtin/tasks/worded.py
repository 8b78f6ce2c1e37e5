"""Read tables whose rows are only words. Their header can be told from the data by its names alone."""

import itertools
import re
from collections.abc import Callable, Iterator, Mapping, Sequence

import attrs

from vsmeval.data.table import Row, Table, aligned, are_row_numbers, filled, is_number, label, named
from vsmeval.files import Source

_TITLE_ROWS = 10
_SAMPLE = 100
_NUMBERED_NAMES = re.compile(r"^([^\W\d]+)1 \1[2]$|\b([^\W\d]+)1 \2[2] \2[3]\b")


@attrs.frozen
class Worded:
    """A table, with the rows above its data told apart. Iterating gives the data's lines and rows."""

    table: Table
    columns: Mapping[str, list[int]]
    """For each role, the columns that the header gives it. Empty if there is no header."""
    start: int

    @classmethod
    def read(cls, source: Source, fits: Callable[[Row], bool], roles: Mapping[str, str]) -> "Worded":
        """`roles` has a pattern for the names of each kind of column."""
        table = Table.read(source, fits)
        rows = table.sample()
        widest, previous = 0, 0
        for line, row in rows[:_TITLE_ROWS]:
            if is_section(row):
                break
            below = [other for number, other in rows if number > line and not is_section(other)]
            header = aligned(row, below)
            names = {role: named(header, pattern) for role, pattern in roles.items()}
            is_top = len(filled(row)) > widest or line > previous + 1
            if is_top and sum(map(bool, names.values())) >= 2:
                return cls(table, names, line + 1)
            widest, previous = max(widest, len(filled(row))), line
        untitled = ((line, row) for line, row in rows if len(filled(row)) > 1 or is_section(row))
        line, row = next(untitled, (1, []))
        return cls(table, {}, line + _enumerates(row))

    def __iter__(self) -> Iterator[tuple[int, Row]]:
        return ((line, row) for line, row in self.table if line >= self.start)

    def sample(self) -> list[Row]:
        """The filled cells of the first rows of data."""
        return [filled(row) for _, row in itertools.islice(self, _SAMPLE)]

    def mostly(self, test: Callable[[Row], bool]) -> bool:
        rows = self.sample()
        return 2 * sum(map(test, rows)) > len(rows)

    def is_rated(self) -> bool:
        """Whether the rows hold a number that does not just count them."""
        return self.mostly(lambda row: any(map(is_number, row[1:])))

    def pick(self, line: int, row: Row, columns: Sequence[int]) -> Row:
        """Those cells, none of which may be empty."""
        cells = [row[column] if column < len(row) else "" for column in columns]
        if "" in cells:
            raise self.table.error(f"column {columns[cells.index('')] + 1} is empty.", line)
        return cells

    def is_numbered(self) -> bool:
        """Whether every row but perhaps the first starts with a number of its own."""
        return are_row_numbers([row[0] for row in self.sample() if not is_section(row)][1:])


def _enumerates(row: Row) -> bool:
    """Whether it is a header of numbered names, in any language: `V1 V2`, or `Frage Wahl1 Wahl2 Wahl3`."""
    names = " ".join(map(label, filled(row)))
    return bool(_NUMBERED_NAMES.search(names))


def is_section(row: Row) -> bool:
    """Whether it is a line such as `: family`."""
    first = row[0] or next(filter(None, row), "")
    return first == ":" or first.startswith(": ") or (first.startswith(":") and len(filled(row)) == 1)
