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


def make_figure(shown: str, kind: str, value: str, unit: str = "", role: str = "") -> str:
    return f"{shown}\0{kind}\0{value}\0{unit}\0{role}"


def split_figure(cell: str) -> Figure:
    return Figure._make(cell.split("\0")) if "\0" in cell else Figure(cell, TEXT, cell)


def get_shown(cell: str) -> str:
    return cell.partition("\0")[0]


def add_role(cell: str, role: str) -> str:
    return make_figure(*split_figure(cell)._replace(role=role))


def name_column(column: int) -> str:
    """Give a sheet's letters for a column, counting from 0."""
    before, last = divmod(column, 26)
    return (name_column(before - 1) if before else "") + chr(ord("A") + last)


def name_cell(row: int, column: int) -> str:
    """Give a sheet's name for a cell, such as B7."""
    return f"{name_column(column)}{row}"


def count_filled(row: Sequence[str]) -> int:
    return len(row) - row.count("")


def find_filled(row: Sequence[str]) -> list[int]:
    return [n for n, cell in enumerate(row) if cell]
