"""The list of plugins, as wrapped text in a terminal and as a table elsewhere."""

import itertools
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

import attrs

from vsmeval.report.tables import Report, Table, printable

_INDENT = " " * 22


@attrs.frozen(eq=False, repr=False)
class Listing(Report):
    table: Table
    """Its columns are kind, name, aliases, package, summary and parameters, one a line."""

    def tables(self) -> Sequence[Table]:
        return [self.table]

    def to_json(self) -> Any:
        return self.table.to_json()

    def render(self, format: str = "table", width: int | None = 80) -> str:
        return (
            "\n".join(self._lines(width or 80)) if format == "table" else Report.render(self, format, width)
        )

    def __repr__(self) -> str:
        return str(self)

    def _lines(self, width: int) -> Iterator[str]:
        rows = ([str(cell.value) for cell in row] for row in self.table.rows)
        for (kind, package), group in itertools.groupby(rows, lambda row: (row[0], row[3])):
            yield printable(f"{kind.capitalize()}s" + (f" from {package}" if package else ""))
            for _, name, aliases, _, summary, parameters in group:
                text = f"{summary} [also {aliases}]" if aliases else summary or "-"
                yield _wrapped(text, f"  {name} ".ljust(len(_INDENT)), _INDENT, width)
                yield from (
                    _wrapped(line, _INDENT, _INDENT + "  ", width) for line in parameters.splitlines()
                )
            yield ""


def _wrapped(text: str, first: str, rest: str, width: int) -> str:
    line = printable(first + text)
    if len(line) <= width:
        return line
    return textwrap.fill(line, max(width, 40), subsequent_indent=rest, break_on_hyphens=False)
