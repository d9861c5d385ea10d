"""CSV and its kin, for files of tasks and for evidence alike."""

import csv
from collections.abc import Iterable, Iterator

SEPARATORS = ",;\t|"
csv.field_size_limit(2**31 - 1)  # A file's own limit bounds its cells.


class StrayQuote(Exception):
    def __init__(self, line: int) -> None:
        self.line = line


def read_rows(
    lines: Iterable[str], separator: str, *, first: int = 1, quote: str | None = '"'
) -> Iterator[tuple[int, list[str]]]:
    """Read each row, with the line that it starts on."""
    reader = csv.reader(
        lines, delimiter=separator, quotechar=quote, skipinitialspace=True, strict=True
    )
    line = first
    try:
        for cells in reader:
            yield line, cells
            line = first + reader.line_num
    except csv.Error:
        raise StrayQuote(line) from None
