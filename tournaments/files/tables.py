"""The table in a CSV file, a sheet or JSON Lines. It is read twice: for types, then values."""

from __future__ import annotations

import csv
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

from rings.text import storable
from tournaments.files import delimited
from tournaments.files.chunks import Packed, pack, unpack
from tournaments.files.columns import Column

MAX_COLUMNS = 500
_SAMPLE = 50
_TOTAL = re.compile(r"(?:grand )?(?:totals?|sum|summe|gesamt):?", re.IGNORECASE)
Lines = Callable[[], Iterable[str]]
Rows = Callable[[], Iterator[tuple[int, list[str]]]]  # each with its line


@dataclass
class Table:
    name: str
    columns: dict[str, str]  # name -> type. The first is the row's line in the file
    rows: int
    pieces: list[Packed]  # a JSON list a line

    def about(self) -> dict[str, Any]:
        return {"name": self.name, "columns": [*map(list, self.columns.items())], "rows": self.rows}


def sql_name(text: str, taken: Iterable[str] = ()) -> str:
    name = re.sub(r"\W+", "_", text.lower())[:60].strip("_") or "column"
    name, used = f"_{name}" if re.match(r"\d|sqlite_", name) else name, set(taken)
    names = (name if number == 1 else f"{name}_{number}" for number in range(1, len(used) + 2))
    return next(each for each in names if each not in used)


def of_csv(name: str, lines: Lines, notes: list[str], likely: str) -> list[Table]:
    def steadiness(separator: str) -> tuple[int, bool, int]:
        sample = csv.reader(islice(lines(), _SAMPLE), delimiter=separator)
        widths = Counter(len(cells) for cells in sample if len(cells) > 1)
        rows, width = max(((n, width) for width, n in widths.items()), default=(0, 0))
        return rows, separator == likely == "\t", width

    separator = max(delimited.SEPARATORS, key=steadiness)

    def rows(quote: str | None) -> Iterator[tuple[int, list[str]]]:
        return delimited.rows((f"{line}\n" for line in lines()), separator, quote=quote)

    try:
        return of_cells(name, partial(rows, '"'), notes, english=separator == ",")
    except delimited.StrayQuote:
        notes.append("A quote is out of place, so all quotes are read as ordinary characters.")
        return of_cells(name, partial(rows, None), notes, english=separator == ",")


def of_cells(name: str, rows: Rows, notes: list[str], english: bool = True) -> list[Table]:
    def filled() -> Iterator[tuple[int, list[str]]]:
        tidy = ((line, list(map(str.strip, cells))) for line, cells in rows())
        return ((line, cells) for line, cells in tidy if any(cells))

    if not (sample := list(islice(filled(), _SAMPLE))):
        return []
    above, header = _header(sample, notes)

    def body() -> Iterator[tuple[int, list[str]]]:
        return ((line, cells) for line, cells in filled() if line > above and cells != header)

    columns: list[Column] = []
    ragged, widest, last = 0, len(header), (0, [""])
    for row in body():
        _, cells = last = row
        if len(cells) > len(columns):
            widest = max(widest, len(cells))
            columns += [Column(english) for _ in cells[len(columns) : MAX_COLUMNS]]
        if len(cells) > len(header) > 0:
            ragged += any(cells[len(header) :])
        for column, cell in zip(columns, cells, strict=False):
            if column.open:
                column.see(cell)
    columns += [Column(english) for _ in header[len(columns) : MAX_COLUMNS]]
    if _TOTAL.fullmatch(next(filter(None, last[1]), "")):
        notes.append(f"Line {last[0]} looks like a total. Leave it out of sums and counts.")
    if ragged:
        notes.append(f"Rows with more cells than the header, whose columns may be off: {ragged:,}.")
    if widest > MAX_COLUMNS:
        notes.append(f"Its table has only the first {MAX_COLUMNS} columns.")
    types, kept = {"line": "integer"}, []
    for n, column in enumerate(columns):
        title = header[n] if n < len(header) else ""
        if title or column.filled:
            types[sql_name(title or f"column_{n + 1}", types)] = column.settle(title, notes)
            kept.append((n, column.reader))
    if any(column.could_hold(title) for column, title in zip(columns, header, strict=False)):
        notes.append(f"Line {above} is taken as its header, but may be data. It is in no row.")
    values = (
        [line, *[read(cells[n]) if n < len(cells) and cells[n] else None for n, read in kept]]
        for line, cells in body()
    )
    return [_table(name, types, values)]


def _header(sample: list[tuple[int, list[str]]], notes: list[str]) -> tuple[int, list[str]]:
    """Its line and its cells. A title above it is narrower than the rows below."""

    def width(cells: list[str]) -> int:
        filled = [n for n, cell in enumerate(cells, 1) if cell]
        return filled[-1] if filled[1:] else 1

    widths = [width(cells) for _, cells in sample]
    ((usual, _),) = Counter(reversed(widths)).most_common(1)
    least = usual if usual < 4 else usual - 1
    # The first cell of a two-column header can be empty too.
    heads = (
        n
        for n, (_, row) in enumerate(sample)
        if widths[n] >= least or (usual == 2 and any(row[1:]))
    )
    line, header = sample[first := next(heads)]
    if any(n > 1 for n in widths[:first]):
        notes.append(f"Its header is taken to be line {line}, and what is above it is left out.")
    if re.fullmatch(r"\d[\d.,:/TZ+ -]*", header[0]):
        notes.append("It seems to have no header, so its columns are numbered.")
        return line - 1, []
    return line, header


def renumber(table: Table, place: Callable[[int], int]) -> None:
    rows = (json.loads(row) for piece in table.pieces for row in unpack(piece.data))
    table.pieces = pack(json.dumps([place(line), *rest]) for line, *rest in rows)


def of_json(name: str, lines: Lines, notes: list[str]) -> list[Table]:
    def objects() -> Iterator[tuple[int, dict[str, Any] | None]]:
        for number, line in enumerate(lines(), 1):
            try:
                found = json.loads(line, parse_constant=str) if line.strip() else {}
            except (ValueError, RecursionError):
                found = None
            yield number, found if isinstance(found, dict) else None

    keys: dict[str, str] = {}
    types, others = {"line": "integer"}, 0
    for _, found in objects():
        others += found is None
        for key, value in (found or {}).items():
            if key.lower() not in keys and len(keys) < MAX_COLUMNS:
                keys[key.lower()] = sql_name(storable(key), types)
                types[keys[key.lower()]] = "number" if isinstance(value, int | float) else "text"
    if others and keys:
        notes.append(f"Lines that are no JSON object, and so not in its table: {others:,}.")

    def values(number: int, found: dict[str, Any]) -> list[object]:
        lowered = {key.lower(): value for key, value in found.items()}
        return [number, *(_flat(lowered.get(key)) for key in keys)]

    return [_table(name, types, (values(n, o) for n, o in objects() if o))] if keys else []


def _flat(value: object) -> object:
    too_large = isinstance(value, int) and abs(value) >= 2**63
    nested = isinstance(value, list | dict)
    return storable(json.dumps(value, ensure_ascii=False) if too_large or nested else value)


def _table(name: str, columns: dict[str, str], values: Iterable[list[Any]]) -> Table:
    table = Table(sql_name(name), columns, 0, [])

    def written() -> Iterator[str]:
        for row in values:
            table.rows += 1
            yield json.dumps(row)

    table.pieces = pack(written())
    return table
