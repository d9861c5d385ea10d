"""The cells of an xlsx file, as text."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from datetime import datetime, time
from functools import partial
from typing import Any

from rings.errors import BadInput
from rings.text import storable
from tournaments.files import tables
from tournaments.files.guards import MAX_BYTES, TOO_LARGE, check_unpacked, readable

MAX_UNPACKED = 500_000_000
UNCALCULATED = "a formula that was never calculated"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
Rows = Iterator[tuple[int, list[str]]]


def is_one(content: bytes) -> bool:
    if content.startswith(_OLD_OFFICE):
        raise BadInput(
            "This is an old Office file, or has a password. Save it as plain xlsx or DOCX."
        )
    return content.startswith(b"PK\x03\x04")


def sheets(content: bytes, most: int = MAX_UNPACKED) -> Iterator[tuple[str, Rows]]:
    """Each visible sheet's name, and its rows with their numbers."""
    from openpyxl import load_workbook  # Slow to load, and seldom needed.

    with readable("xlsx"):
        check_unpacked(content, most)
        values, formulas = (
            load_workbook(io.BytesIO(content), read_only=True, data_only=only)
            for only in (True, False)
        )
    for sheet in values.worksheets:
        if sheet.sheet_state == "visible":
            yield sheet.title, _rows(sheet, formulas[sheet.title])


def lines(stem: str, content: bytes, found: list[tables.Table], notes: list[str]) -> Iterator[str]:
    """Each sheet is a table, and also lines with tabs between the cells, to be quoted from."""
    line = size = 0
    for title, numbered in sheets(content, MAX_BYTES):
        yield f"[Sheet {storable(title)}]"
        rows = []
        for number, cells in numbered:
            cells = [" ".join(storable(cell).split()) for cell in cells]
            if (size := size + len(cells) + sum(map(len, cells))) > MAX_BYTES:
                raise BadInput(TOO_LARGE)
            rows.append((line + 1 + number, "\t".join(cells).rstrip("\t")))
            yield rows[-1][1]
        line += 1 + len(rows)
        found += tables.of_cells(f"{stem} {title}", partial(_split, rows), notes)


def _split(rows: list[tuple[int, str]]) -> Iterator[tuple[int, list[str]]]:
    return ((number, row.split("\t")) for number, row in rows)


def _rows(values: Any, formulas: Any) -> Rows:
    # The stated size can be wrong either way.
    values.reset_dimensions(), formulas.reset_dimensions()
    both = enumerate(zip(values.rows, formulas.rows, strict=True), 1)
    while True:
        with readable("xlsx"):
            number, (cells, written) = next(both, (0, ((), ())))
        if not number:
            return
        yield number, list(map(_text, cells, written))


def _text(cell: Any, written: Any) -> str:
    value = cell.value
    if value is None:
        return UNCALCULATED if written.data_type == "f" and cell.data_type != "str" else ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return f"{value * 100:.12g}%" if "%" in cell.number_format else f"{value:.15g}"
    if isinstance(value, datetime):
        return str(value.date() if value.time() == time() else value)
    return re.sub(r"(?:_x000D_|\r)\n?", "\n", str(value))
