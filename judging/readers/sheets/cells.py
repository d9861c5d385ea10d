"""A cell is a string. A figure is a cell that holds more than it shows.

A figure's parts are joined by NULs, which no text from outside contains. So millions of cells can
be packed, compared and put in sets at the speed of plain strings.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

Row = tuple[int, list[str]]  # with its line. An empty row has no cells

NUMBER, TEXT, FORMULA = "n", "t", "f"  # A formula is one that was never calculated.
ROUNDED, TOTAL, REPEAT = "r", "s", "m"  # A repeat is covered by a merged cell above it.
MERGED = " (merged)"  # is shown after a repeated number


class Figure(NamedTuple):
    shown: str
    kind: str
    value: str
    unit: str = ""
    role: str = ""


def figure(shown: str, kind: str, value: str, unit: str = "", role: str = "") -> str:
    return f"{shown}\0{kind}\0{value}\0{unit}\0{role}"


def parts(cell: str) -> Figure:
    return Figure._make(cell.split("\0")) if "\0" in cell else Figure(cell, TEXT, cell)


def shown(cell: str) -> str:
    return cell.partition("\0")[0]


def with_role(cell: str, role: str) -> str:
    return figure(*parts(cell)._replace(role=role))


def letters(column: int) -> str:
    """A sheet's name for a column. The first is 0."""
    before, last = divmod(column, 26)
    return (letters(before - 1) if before else "") + chr(ord("A") + last)


def name(row: int, column: int) -> str:
    """Such as B7."""
    return f"{letters(column)}{row}"


def count_filled(row: Sequence[str]) -> int:
    return len(row) - row.count("")


def filled_columns(row: Sequence[str]) -> list[int]:
    return [n for n, cell in enumerate(row) if cell]
