"""One way of reading for a whole column: the one that fits every cell, or else as text."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from functools import partial

from judging.readers.sheets import cells, codes, spellings
from tournaments.text.lists import listed

Reader = Callable[[str], object]  # None: the cell does not fit
_POINT, _COMMA = "with a decimal point", "with a decimal comma"
_READERS: dict[str, Reader] = {
    _POINT: spellings.read_number,
    _COMMA: partial(spellings.read_number, comma=True),
    "day first": spellings.read_day_first,
    "month first": spellings.read_month_first,
    "as true or false": spellings.read_truth,
}
_TYPES = {_POINT: "number", _COMMA: "number", "day first": "date", "month first": "date"}
_DATE_TITLE = re.compile(r"(?<![a-z])(?:date|datum|day|when)(?![a-z])|_at$", re.IGNORECASE)
_DAY_NUMBER = re.compile(r"[2-5]\d{4}(?:[.,]\d+)?")  # from 1954 to 2064
_RECENT_DAY_NUMBER = re.compile(r"4[0-8]\d{3}(?:[.,]\d+)?")  # from 2009 to 2034
_SAMPLE, _MOST_UNITS = 100, 50


class Column:
    def __init__(self, title: str, *, english: bool, typed: bool, first: bool) -> None:
        """With `english`, "1,234" and "1.234" are read as in English, unless cells object."""
        self.title, self.english = title, english
        self.filled = False
        self.type = "text"
        self.units: dict[str, None] = {}
        self._readers = dict(_READERS)
        self._reader: Reader | None = None
        self._clues = codes.Clues(title, typed, first)
        self._sample: list[str] = []
        self._doubt = ""  # a cell that the readers left in the running read differently
        self._odd = self._error = self._repeat = ""
        # A merged order number belongs to each of its rows. A merged amount was paid only once.
        self._key = codes.names_things(title) or title.lower() in ("year", "week", "month")
        self._first = first and not codes.measures_things(title)

    @property
    def _undecided(self) -> bool:
        """Further cells could still change how the column is read, or what is said of it."""
        return bool(self._readers) or len(self._sample) < _SAMPLE

    def see(self, column: Iterable[str]) -> None:
        for cell in dict.fromkeys(column):
            if not self._undecided:
                return
            if cell:
                self.filled = True
                if "\0" in cell:
                    self._see_figure(cell)
                else:
                    self._see_text(cell)

    @property
    def proven(self) -> str:
        """Name the only way of reading that fits the column, if there is one."""
        return next(iter(self._readers)) if len(self._readers) == 1 and self._sample else ""

    def settle(self, proven: set[str], notes: list[str]) -> None:
        """Choose how to read the column. `proven` has the ways in which others are written."""
        usual = [way for way in self._readers if way in proven]
        if self._doubt and len(self._readers) > len(usual) == 1:
            if not (self.english and usual[0] == _POINT):
                notes.append(f"“{self.title}” is read {usual[0]}, as other columns are written.")
            self._readers = {usual[0]: self._readers[usual[0]]}
        ways = list(self._readers) if self._sample else []
        kind = _TYPES.get(ways[0], "text") if ways else ""
        if self._clues.is_code() and kind != "date":
            return
        if why := self._find_obstacle(ways, kind):
            notes.append(f"“{self.title}” stays text: {why}.")
        elif ways:
            self._reader, self.type = self._readers[ways[0]], kind
            notes += self._write_remarks()

    @property
    def mixed(self) -> bool:
        """The settled column has numbers in several units."""
        return self.type == "number" and len(self.units.keys() - {""}) > 1

    def value(self, cell: str) -> object:
        if "\0" not in cell:
            return (self._reader(cell) if self._reader else cell) if cell else None
        found = cells.split_figure(cell)
        if not self._reader:
            if found.role == cells.ROUNDED and not found.unit:
                return found.value
            return found.shown.removesuffix(cells.MERGED) or None
        if found.role == cells.REPEAT and not self._key:
            return None
        if found.kind == cells.NUMBER:
            return int(found.value) if found.value.lstrip("-").isdigit() else float(found.value)
        return self._reader(found.value)

    def could_hold(self, title: str) -> bool:
        """Say whether the settled column's title may be data. Years are usual as titles."""
        return bool(
            self._reader and not spellings.YEAR.fullmatch(title) and self._reader(title) is not None
        )

    def _see_figure(self, cell: str) -> None:
        found = cells.split_figure(cell)
        if found.role == cells.REPEAT:
            self._repeat = found.value
            self._key = self._key or (self._first and found.value.isdigit() and not found.unit)
        if found.kind != cells.NUMBER:
            self._see_text(found.value)
            return
        if len(self._sample) < _SAMPLE:
            self._sample.append(found.value)
        if self._readers.keys() - {_POINT, _COMMA}:
            self._readers = {way: _READERS[way] for way in (_POINT, _COMMA) if way in self._readers}
            self._odd = found.shown
        if found.value != "0":
            self._see_unit(found.unit)
        self._clues.see(cell)

    def _see_text(self, cell: str) -> None:
        if cell.lower() in spellings.EMPTY:
            return
        if cell[0] == "#" and spellings.ERROR.fullmatch(cell):
            self._error = cell
            return
        if len(self._sample) < _SAMPLE:
            self._sample.append(cell)
        values = [read(cell) for read in self._readers.values()]
        if None in values:
            kept = zip(self._readers.items(), values, strict=True)
            self._readers = dict(reader for reader, value in kept if value is not None)
            self._odd, values = cell, [value for value in values if value is not None]
        if len(values) > 1 and values[0] != values[1]:
            self._doubt = self._doubt or cell
        if values and not isinstance(values[0], str):
            self._see_unit(spellings.read_unit(cell))
            if not cell.isdigit():
                self._clues.see(cell)
        elif not values:
            self._clues.see(cell)

    def _see_unit(self, unit: str) -> None:
        if len(self.units) < _MOST_UNITS:
            self.units[unit] = None

    def _find_obstacle(self, ways: list[str], kind: str) -> str:
        if kind == "number" and "%" in self.units and len(self.units) > 1:
            return "only some of its numbers are percentages"
        if len(ways) > 1 and self._doubt and not (kind == "number" and self.english):
            return f"“{self._doubt}” can be read {' or '.join(ways)}"
        if ways:
            return self._clues.doubt() if ways[0] == _POINT else ""
        if spellings.SHORT_DATE.fullmatch(self._odd):
            return f"“{self._odd}” has a year of two digits, and its century is not known"
        fitting = max(sum(read(c) is not None for c in self._sample) for read in _READERS.values())
        if fitting and 2 * fitting >= len(self._sample) and not self._odd.isdigit():
            return f"“{self._odd[:40]}” is unlike its other cells"
        return ""

    def _write_remarks(self) -> Iterable[str]:
        name = f"“{self.title}”"
        if self._error:
            yield f"{name} has errors such as {self._error}, which are NULL in the table."
        if self.type != "number":
            return
        units = [unit for unit in self.units if unit]
        if self.mixed:
            yield (
                f"{name} mixes {listed(units)}, so do not add it up whole. "
                "The table has each number's unit in the next column."
            )
        elif units and not spellings.is_sign(units[0]):
            some = "partly " if "" in self.units else ""
            yield f"{name} is {some}in {units[0]}, and the table holds the numbers alone."
        if self._repeat and self._key:
            yield f"{name} has merged cells. The table repeats their numbers in each row."
        elif self._repeat:
            yield f"{name} has merged cells. Their numbers count once, in the first of their rows."
        days = _DAY_NUMBER if _DATE_TITLE.search(self.title) else _RECENT_DAY_NUMBER
        named = codes.measures_things(self.title) or codes.names_things(self.title)
        if all(map(days.fullmatch, self._sample)) and (days is _DAY_NUMBER or not (named or units)):
            yield f"{name} may hold dates as a spreadsheet numbers them: days since 1899-12-30."


def find_unit(cell: str) -> str | None:
    found = cells.split_figure(cell)
    if found.kind == cells.NUMBER or not found.value:
        return found.unit or None
    return spellings.read_unit(found.value) or None
