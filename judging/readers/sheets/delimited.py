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
    line = first
    try:
        for cells in reader:
            after = first + reader.line_num
            if after > line + 1 and any(_holds_rows(c, separator, len(cells)) for c in cells):
                joined.append(line)
            yield line, cells
            line = after
    except csv.Error:
        raise StrayQuote(line) from None


def describe_joined(lines: list[int]) -> list[str]:
    said = "Quotes join several lines into one cell, so rows are missing if a quote is stray. See"
    return [f"{said} line{'s' * (len(lines) > 1)} {listed(lines)}."] if lines else []


def _holds_rows(cell: str, separator: str, width: int) -> bool:
    """Say whether a cell's first and last lines could end and start rows, with rows between."""
    counts = [line.count(separator) for line in cell.split("\n") if line.strip()]
    return len(counts) > 1 and all(counts[1:-1]) and counts[0] + counts[-1] >= max(width - 1, 1)
