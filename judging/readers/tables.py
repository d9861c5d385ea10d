"""The tables in a CSV file, a sheet or JSON Lines. Each is read twice: for types, then values."""

from __future__ import annotations

import csv
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, zip_longest
from typing import TYPE_CHECKING, Any

from judging.readers.sheets import delimited
from judging.readers.sheets.cells import Row
from rings.text import storable
from tournaments.files.chunks import pack, unpack
from tournaments.files.contents import Table, sql_name
from tournaments.text.lists import listed

if TYPE_CHECKING:  # They are slow to load, and every command imports this file.
    from judging.readers.sheets.body import Body
    from judging.readers.sheets.columns import Reader
    from judging.readers.sheets.headers import Spans

MAX_COLUMNS, MAX_CELLS = 500, 100_000_000
_SAMPLE, _MOST_SHAPES = 50, 1_000
_FORCED_TEXT = re.compile(r'(?<![^,;\t|])=("[^"]*")(?![^,;\t|])')
Lines = Callable[[], Iterable[str]]


def read_csv(name: str, lines: Lines, notes: list[str], likely: str) -> list[Table]:
    def steadiness(separator: str) -> tuple[int, bool, int]:
        sample = csv.reader(islice(lines(), _SAMPLE), delimiter=separator)
        widths = Counter(len(cells) for cells in sample if len(cells) > 1)
        rows, width = max(((n, width) for width, n in widths.items()), default=(0, 0))
        return rows, separator == likely == "\t", width

    separator = max(delimited.SEPARATORS, key=steadiness)

    def rows(quote: str | None) -> Iterator[Row]:
        return delimited.read_rows(map(_unforce, lines()), separator, quote=quote, joined=joined)

    joined: list[int] = []
    try:
        found = _read_tables(name, rows('"'), notes, separator == ",", None)
        notes += delimited.describe_joined(joined)
        return found
    except delimited.StrayQuote:
        notes.append("A quote is out of place, so all quotes are read as ordinary characters.")
        return _read_tables(name, rows(None), notes, separator == ",", None)


def _unforce(line: str) -> str:
    """Exports write ="0042" to keep Excel from dropping the zeros, and Excel shows 0042."""
    return (_FORCED_TEXT.sub(r"\1", line) if '="' in line else line) + "\n"


def read_sheet(name: str, rows: Iterable[Row], spans: Spans, notes: list[str]) -> list[Table]:
    return _read_tables(name, rows, notes, True, spans)


def _read_tables(
    name: str, rows: Iterable[Row], notes: list[str], english: bool, spans: Spans | None
) -> list[Table]:
    """Find the tables among some rows. Only a sheet has `spans`."""
    from judging.readers.sheets import layout
    from judging.readers.sheets.body import Body

    stripped = ((line, list(map(str.strip, row))) for line, row in rows)
    found, remarks = [], list[str]()
    areas = layout.find_areas(((line, row if any(row) else []) for line, row in stripped), remarks)
    bodies = [Body(area, spans or {}, english) for area in areas if area.is_filled()]
    for number, body in enumerate(bodies, 1):
        own = list(body.notes)
        found += _read_body(
            name if number == 1 else f"{name} {number}", body, own, spans is not None
        )
        remarks += [f"Table {number}: {note}" for note in own] if len(bodies) > 1 else own
    if len(bodies) > 1:
        places = ", ".join(body.corner for body in bodies)
        notes.append(f"It is read as {len(bodies)} tables, which start at {places}.")
    notes += remarks
    return found


def _read_body(name: str, body: Body, notes: list[str], typed: bool) -> list[Table]:
    from judging.readers.sheets import totals
    from judging.readers.sheets.columns import Column, find_unit

    titles = body.header.titles
    columns: list[Column] = []

    def widen(width: int) -> None:
        for n in range(len(columns), min(width, MAX_COLUMNS)):
            title = titles[n] if n < len(titles) else ""
            first = not any(titles[:n])
            columns.append(Column(title, english=body.english, typed=typed, first=first))

    widen(len(titles))
    ragged, widest, count = 0, len(titles), 0
    for batch in body.batches():
        longest = max(len(row) for _, row in batch)
        widen(widest := max(widest, longest))
        if longest > len(titles) > 0:
            ragged += sum(any(row[len(titles) :]) for _, row in batch)
        if (count := count + len(batch)) * len(columns) > MAX_CELLS:
            notes.append(
                f"It is given only as lines, since its table has over {MAX_CELLS:,} cells."
            )
            return []
        for column, cells in zip(columns, _transpose(batch), strict=False):
            column.see(cells)
    if ragged:
        notes.append(f"Rows with more cells than the header, whose columns may be off: {ragged:,}.")
    if widest > MAX_COLUMNS:
        notes.append(f"Its table has only the first {MAX_COLUMNS} columns.")
    proven = {column.proven for column in columns}
    types = {"line": "integer"}
    kept: list[tuple[int, Reader]] = []
    for n, column in enumerate(columns):
        if column.title or column.filled:
            column.title = column.title or f"column_{n + 1}"
            column.settle(proven, notes)
            types[sql_name(column.title, types)] = column.type
            kept.append((n, column.value))
            if column.mixed:
                types[sql_name(f"{column.title} unit", types)] = "text"
                kept.append((n, find_unit))
    if any(column.could_hold(title) for column, title in zip(columns, titles, strict=False)):
        notes.append(
            f"Line {body.header.line} is taken as its header, but may be data. It is in no row."
        )
    if body.possible_totals:
        types[sql_name(totals.MARK, types)] = "text"
    return [_pack_table(name, types, _read_values(body, kept))]


def _transpose(batch: list[Row]) -> Iterator[tuple[str, ...]]:
    """Give a batch of rows column by column."""
    return zip_longest(*(row for _, row in batch), fillvalue="")


def _read_values(body: Body, kept: list[tuple[int, Reader]]) -> Iterator[Sequence[object]]:
    for batch in body.batches():
        down = list(islice(_transpose(batch), MAX_COLUMNS))
        values: list[Iterable[object]] = [[line for line, _ in batch]]
        for n, read in kept:
            cells = down[n] if n < len(down) else [""] * len(batch)
            values.append(map({cell: read(cell) for cell in set(cells)}.get, cells))
        if marked := body.possible_totals:
            values.append("true" if line in marked else "false" for line, _ in batch)
        yield from zip(*values, strict=True)


def renumber(table: Table, place: Callable[[int], int]) -> None:
    rows = (json.loads(row) for piece in table.pieces for row in unpack(piece.data))
    table.pieces = pack(json.dumps([place(line), *rest]) for line, *rest in rows)


def read_json(name: str, lines: Lines, notes: list[str]) -> list[Table]:
    def objects() -> Iterator[tuple[int, dict[str, Any] | None]]:
        for number, line in enumerate(lines(), 1):
            try:
                found = json.loads(line, parse_constant=str) if line.strip() else {}
            except (ValueError, RecursionError):
                found = None
            yield number, found if isinstance(found, dict) else None

    shapes: set[object] = set()  # Most lines have the keys and the types of an earlier one.
    held: dict[str, set[type]] = {}
    others, clash = 0, False
    for _, found in objects():
        others += found is None
        if not found or (shape := (tuple(found), tuple(map(type, found.values())))) in shapes:
            continue
        if len(shapes) < _MOST_SHAPES:
            shapes.add(shape)
        clash = clash or len(set(map(str.lower, found))) < len(found)
        for key, kind in zip(*shape, strict=True):
            if key in held or len(held) <= 2 * MAX_COLUMNS:
                held.setdefault(key, set()).add(kind)
    # "Level" and "level" are one column, unless an object has two such keys.
    fold: Callable[[str], str] = str if clash else str.lower
    keys: dict[str, set[type]] = {}
    for key, kinds in held.items():
        keys.setdefault(fold(key), set()).update(kinds - {type(None)})
    if len(keys) > MAX_COLUMNS:
        notes.append(f"Its table has only the first {MAX_COLUMNS} columns.")
        keys = dict(islice(keys.items(), MAX_COLUMNS))
    types, mixed = {"line": "integer"}, []
    for key, kinds in keys.items():
        column = sql_name(storable(key), types)
        types[column] = "number" if kinds and kinds <= {int, float, bool} else "text"
        if str in kinds and kinds & {int, float}:
            mixed.append(f"“{column}”")
    if mixed:
        notes.append(f"Columns with both numbers and text, each as written: {listed(mixed)}.")
    if others and keys:
        notes.append(f"Lines that are no JSON object, and so not in its table: {others:,}.")
    elif others:
        notes.append("It has no table, since no line of it is one whole JSON object.")

    def values(number: int, found: dict[str, Any]) -> list[object]:
        folded = {fold(key): value for key, value in found.items()}
        return [number, *(_flatten(folded.get(key)) for key in keys)]

    return [_pack_table(name, types, (values(n, o) for n, o in objects() if o))] if keys else []


def _flatten(value: object) -> object:
    too_large = isinstance(value, int) and abs(value) >= 2**63
    nested = isinstance(value, list | dict)
    return storable(json.dumps(value, ensure_ascii=False) if too_large or nested else value)


def _pack_table(name: str, columns: dict[str, str], values: Iterable[Sequence[object]]) -> Table:
    table = Table(sql_name(name), columns, 0, [])

    encode = json.JSONEncoder(check_circular=False).encode

    def written() -> Iterator[str]:
        for row in values:
            table.rows += 1
            yield encode(row)

    table.pieces = pack(written())
    return table
