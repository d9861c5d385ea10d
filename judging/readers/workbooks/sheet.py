"""A sheet, whatever kind of workbook it came from."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from judging.readers.sheets import cells, spellings
from judging.readers.sheets.cells import Row
from judging.readers.workbooks import number_formats
from rings.errors import BadInput
from rings.text import storable

MAX_ROWS, MAX_COLUMNS = 1_048_576, 16_384  # Excel's own
MAX_CELLS = 20_000_000
_BETWEEN = "\x1f"
_SUM = re.compile(
    r"(?:SUM\(|AVERAGE\(|SUBTOTAL\(\d+,)(?:\$?([A-Z]+)\$?\d+[:,]\$?([A-Z]+)\$?\d+\)|\w*\[[^@\[#]+\]\))"
)


class Merge(NamedTuple):
    """Rows count from 1, and columns from 0. The last of each is included."""

    top: int
    left: int
    bottom: int
    right: int


@dataclass
class CellAllowance:
    """This is what a workbook may still take. A few bytes can claim millions of cells."""

    characters: int
    cells: int = MAX_CELLS

    def spend(self, cells: int, characters: int = 0) -> None:
        self.cells -= cells
        self.characters -= characters
        if self.cells < 0:
            raise BadInput(
                f"It has over {MAX_CELLS:,} cells, counting the empty ones between the others."
            )
        if self.characters < 0:
            raise BadInput("Its cells hold too much text. Split it into several files.")


@dataclass
class Sheet:
    name: str
    allowance: CellAllowance
    hidden: bool = False
    merges: list[Merge] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    comments: dict[tuple[int, int], str] = field(default_factory=dict)  # by row and column
    boxes: list[str] = field(default_factory=list)  # the text of each
    struck: list[str] = field(default_factory=list)  # the names of cells that are struck through
    stretched: list[str] = field(default_factory=list)  # and of numbers merged across columns
    unread: Counter[str] = field(default_factory=Counter)  # charts, pictures and the like
    rounded: bool = False
    uncalculated: int = 0
    width: int = 0
    _rows: dict[int, str] = field(default_factory=dict)

    def number(self, value: float, code: str, from_1904: bool) -> str:
        cell = number_formats.make_cell(value, code, from_1904)
        if not cell and value:
            self.unread["numbers that their format hides"] += 1
        self.rounded = self.rounded or cell.endswith(f"\0{cells.ROUNDED}")
        return cell

    def formula(self, written: str) -> str:
        """Make the cell of a formula that has no saved result."""
        self.uncalculated += 1
        shown = f"={clean_text(written)}"
        return cells.make_figure(shown, cells.FORMULA, shown)

    def put(self, number: int, row: list[str]) -> None:
        while row and not row[-1]:
            row.pop()
        if not row:
            return
        if not 0 < number <= MAX_ROWS or number in self._rows:
            raise ValueError(f"row {number} is out of place")
        self.allowance.spend(len(row), sum(map(len, row)))
        self._rows[number] = _BETWEEN.join(row)
        self.width = max(self.width, len(row))

    def rows(self) -> Iterator[Row]:
        """Give the rows that hold anything, hidden or not. A merged cell is in each of its rows."""
        waiting = sorted(self.merges, reverse=True)
        under_way: dict[int, tuple[Merge, str]] = {}
        for number in sorted(self._rows):
            row = self._rows[number].split(_BETWEEN)
            while waiting and waiting[-1].top <= number:
                merge = waiting.pop()
                if merge.top == number and merge.left < len(row):
                    under_way[merge.left] = merge, _repeat(row[merge.left])
                    if merge.right > merge.left and _is_amount(row[merge.left]):
                        self.stretched.append(cells.name_cell(number, merge.left))
            self.allowance.spend(len(under_way))
            edge = 0
            for left, (merge, cell) in sorted(under_way.items()):
                if merge.bottom < number or left < edge:
                    del under_way[left]
                    continue
                edge = merge.right + 1
                row[left + 1 : edge] = [""] * len(row[left + 1 : edge])
                if merge.top < number:
                    self.allowance.spend(max(0, left - len(row)), len(cell))
                    row += [""] * (left + 1 - len(row))
                    row[left] = cell
            yield number, row

    def used(self) -> set[int]:
        """Give the numbers of the rows that hold anything."""
        return set(self._rows)


def clean_text(written: str) -> str:
    if written.isascii() and written.isprintable():
        return written
    cleaned = storable(written).replace(_BETWEEN, " ").replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", cleaned)


def mark_if_total(cell: str, formula: str, column: int) -> str:
    """Mark a cell whose formula adds up its own column."""
    if "\0" not in cell or not (found := _SUM.fullmatch(formula)):
        return cell
    own_column = found[1] == found[2] and found[1] in (None, cells.name_column(column))
    return cells.add_role(cell, cells.TOTAL) if own_column else cell


def _is_amount(cell: str) -> bool:
    found = cells.split_figure(cell)
    return found.kind == cells.NUMBER and not spellings.YEAR.fullmatch(found.shown)


def _repeat(cell: str) -> str:
    found = cells.split_figure(cell)
    if found.kind == cells.NUMBER or (cell and spellings.read_number(cell) is not None):
        return cells.make_figure(
            *found._replace(shown=found.shown + cells.MERGED, role=cells.REPEAT)
        )
    return cell
