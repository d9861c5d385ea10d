"""The cells of an xlsx file, as text."""

from __future__ import annotations

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time
from typing import Any

from rings.errors import BadInput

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


def check_unpacked(content: bytes, most: int) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as packed:
        if sum(part.file_size for part in packed.infolist()) > most:
            raise BadInput(f"Unpacked, it is over the limit of {most // 10**6:,} MB.")


@contextmanager
def readable(kind: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # of styles, which are not read
            yield
    except BadInput:
        raise
    except Exception as error:
        raise BadInput(f"This is not a readable {kind} file: {error}") from None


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
