"""CSV and its kin, for files of tasks and for evidence alike."""

import csv
from collections.abc import Iterable, Iterator

from tournaments.text.lists import listed

SEPARATORS = ",;\t|"
csv.field_size_limit(2**31 - 1)  # A file's own limit bounds its cells.


class StrayQuote(Exception):
    def __init__(self, line: int) -> None:
        self.line = line


def read_rows(
    lines: Iterable[str],
    separator: str,
    *,
    first: int = 1,
    quote: str | None = '"',
    joined: list[int],
) -> Iterator[tuple[int, list[str]]]:
    """Read each row, with the line that it starts on. `joined` gets those that may hide rows."""
    reader = csv.reader(
        lines, delimiter=separator, quotechar=quote, skipinitialspace=True, strict=True
    )
    line, above = first, 0
    try:
        for cells in reader:
            after = first + reader.line_num
            if after > line + 1 and any(_joins(c, separator, len(cells), above) for c in cells):
                joined.append(line)
            yield line, cells
            line, above = after, len(cells)
    except csv.Error:
        raise StrayQuote(line) from None


def describe_joined(lines: list[int]) -> list[str]:
    said = "Quotes join several lines into one cell, so rows are missing if a quote is stray. See"
    return [f"{said} line{'s' * (len(lines) > 1)} {listed(lines)}."] if lines else []


def _joins(cell: str, separator: str, width: int, above: int) -> bool:
    """Say whether a cell's first and last lines complete rows as wide as its own, or the last."""
    n = [line.count(separator) for line in cell.split("\n") if line]
    return len(n) > 1 and all(n[1:-1]) and 0 < n[0] + n[-1] in (width - 1, 2 * above - width - 1)
