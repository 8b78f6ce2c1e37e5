"""Read tables whose rows are only words. Their header can be told from the data by its names alone."""

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence

import attrs

from vsmeval.data.table import Row, Table, filled, is_number, named
from vsmeval.files import Source

_TITLE_ROWS = 10
_SAMPLE = 100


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
            names = {role: named(row, pattern) for role, pattern in roles.items()}
            is_top = len(filled(row)) > widest or line > previous + 1
            if is_top and sum(map(bool, names.values())) >= 2:
                return cls(table, names, line + 1)
            widest, previous = max(widest, len(filled(row))), line
        untitled = (line for line, row in rows if len(filled(row)) > 1 or is_section(row))
        return cls(table, {}, next(untitled, 1))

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
        firsts = [row[0].rstrip(".") for row in self.sample() if not is_section(row)][1:]
        return bool(firsts) and all(map(str.isdecimal, firsts)) and len(set(firsts)) == len(firsts)


def is_section(row: Row) -> bool:
    """Whether it is a line such as `: family`."""
    first = row[0] or next(filter(None, row), "")
    return first == ":" or first.startswith(": ") or (first.startswith(":") and len(filled(row)) == 1)
