"""Whether copied rows are rows of a query's output.

Each copied cell has to be a whole cell, and all the cells of a copied row have to come from one
row. Columns may be left out. They keep their order, unless the copy names them.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from judging.evidence import copies
from judging.evidence.copies import Entry
from judging.evidence.index import BadQuery
from judging.evidence.outputs import ReadOutput
from tournaments.protocol.quotes import Quotable, plain
from tournaments.protocol.replies import Evidence, clip

_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d*)(?:\.\d+)?(?:e[-+]?\d{1,3})?")
# As SQL's numbers are printed. Any other cell, such as "007" or "1.10", is text.
_PRINTED = re.compile(r"-?(?:0|[1-9]\d*)(?:\.0|\.\d*[1-9])?(?:e[-+]\d{1,3})?")
_FLOAT_DIGITS, _FLOAT_NOISE = 16, ".12g"
_NAMED = re.compile(r"(.+?)\s?[=:]\s?(.+)")
_COUNTERS = ("#", "", "row", "no", "no.", "rank")
_DEEPEST = 3


class _Cell(NamedTuple):
    text: str
    name: str = ""  # of its column, if the copy gives one


# The rows that a copied row fits, each with the columns that it takes from that row.
_Fits = dict[int, tuple[int, ...]]


def find_rows(copy: str, output: ReadOutput) -> Evidence:
    """Raise `BadQuery` with the first copied row that is not in the output."""
    table, lines = _Table(output), copies.lines_of(copy)
    whole = copies.literal("\n".join(lines)) if len(lines) > 1 else None
    matched = [fits for entry in ([whole] if whole else lines) for fits in table.match(entry)]
    if not matched:
        return Evidence(mark="uncopied")
    # Cells that are copied one to a line make up one row or one column.
    single = [fits for fits in matched if all(len(taken) == 1 for taken in fits.values())]
    if len(single) > 1:
        if shared := set.intersection(*map(set, single)):
            matched = [f for f in matched if f not in single] + [dict.fromkeys(shared, ())]
        elif not set.intersection(*(set(fits.values()) for fits in single)):
            raise BadQuery(f"“{clip(' | '.join(lines), 80)}” is not one row of the output.")
    unsure = any(len({output.rows[n].cells for n in fits}) > 1 for fits in matched)
    return Evidence(
        mark="several" if unsure else "rows",
        columns=output.columns,
        rows=tuple(output.rows[n] for n in sorted({min(fits) for fits in matched})),
        total=len(output.rows),
    )


class _Table:
    def __init__(self, output: ReadOutput) -> None:
        self._rows = [[_tidy(cell) for cell in row.cells] for row in output.rows]
        self._names = [_name(column) for column in output.columns]
        self._heading: list[str] = []  # the copy's own, once it has been read

    def match(self, entry: Entry, depth: int = 0) -> list[_Fits]:
        """Match each row that an entry holds. A heading holds none."""
        for cells in self._readings(entry):
            if fits := self._fits(cells):
                return [fits]
        if isinstance(entry, str) and (fits := self._fits_as_written(entry)):
            return [fits]
        if isinstance(entry, str) and (literal := copies.literal(copies.spellings(entry)[-1])):
            return self.match(literal, depth + 1)
        if self._take_heading(entry):
            return []
        if depth < _DEEPEST and (parts := copies.parts(entry)):
            try:
                return [fits for part in parts for fits in self.match(part, depth + 1)]
            except BadQuery:
                if isinstance(entry, list) and not isinstance(parts[0], str):
                    raise  # It names the row, where this entry is the whole table.
        written = " | ".join(map(copies.as_cell, entry)) if isinstance(entry, list) else str(entry)
        raise BadQuery(f"“{clip(written, 80)}” is not a row of the output.")

    def _fits_as_written(self, line: str) -> _Fits:
        """Match a whole row whose own cells hold bars, so that the copy cannot be split."""
        whole = (n for n, row in enumerate(self._rows) if " | ".join(row) == _tidy(line))
        return {place: tuple(range(len(self._names))) for place in whole}

    def _take_heading(self, entry: Entry) -> bool:
        for cells in _ways_to_split(entry):
            names = [_name(cell) for cell in cells]
            titled = names[1:] if names[0] in _COUNTERS else names
            if titled and all(name in self._names for name in titled):
                self._heading = names
                return True
        if isinstance(entry, copies.Heading):
            self._heading = [_name(cell) for cell in entry.strip("|").split("|")]
        return isinstance(entry, copies.Heading)

    def _readings(self, entry: Entry) -> Iterator[list[_Cell]]:
        if isinstance(entry, dict):
            if all(_name(str(name)) in self._names for name in entry):
                yield [_Cell(copies.as_cell(v), _name(str(name))) for name, v in entry.items()]
            return
        for texts in _ways_to_split(entry):
            if len(texts) == len(self._heading):
                cells = [
                    _Cell(text, name if name in self._names else "")
                    for text, name in zip(texts, self._heading, strict=True)
                ]
                counted = self._heading[0] in _COUNTERS and not cells[0].name
                yield cells[1:] if counted and texts[0].strip().isdigit() else cells
                continue
            yield [_Cell(text) for text in texts]
            yield [self._named(text) for text in texts]
            if len(texts) == len(self._names) + 1 and self._is_counted(texts):
                yield [_Cell(text) for text in texts[1:]]

    def _named(self, text: str) -> _Cell:
        found = _NAMED.fullmatch(text.strip())
        known = found and _name(found[1]) in self._names
        return _Cell(found[2], _name(found[1])) if found and known else _Cell(text)

    def _is_counted(self, texts: Sequence[str]) -> bool:
        """Tell whether a whole row follows its own number."""
        places = self._fits([_Cell(text) for text in texts[1:]])
        return any(texts[0].strip() == str(place + 1) for place in places)

    def _fits(self, cells: Sequence[_Cell]) -> _Fits:
        if not any(cell.text.strip() for cell in cells):
            return {}
        cells = [cell for cell in cells if cell.text.strip() not in ("...", "…")]
        found = ((place, self._columns(cells, row)) for place, row in enumerate(self._rows))
        return {place: taken for place, taken in found if taken}

    def _columns(self, cells: Sequence[_Cell], row: Sequence[str]) -> tuple[int, ...]:
        taken: list[int] = []
        after = 0
        for cell in cells:
            columns: Sequence[int] = range(after, len(row))
            if cell.name:
                columns = [n for n, name in enumerate(self._names[: len(row)]) if name == cell.name]
            column = next((n for n in columns if n not in taken and _same(cell.text, row[n])), None)
            if column is None:
                return ()
            taken.append(column)
            after = after if cell.name else column + 1
        return tuple(taken)


def _ways_to_split(entry: Entry) -> list[list[str]]:
    if isinstance(entry, str):
        return [list(cells) for cells in dict.fromkeys(map(tuple, copies.splits(entry))) if cells]
    return [[copies.as_cell(value) for value in entry]] if entry and isinstance(entry, list) else []


@lru_cache(maxsize=1024)
def _tidy(cell: str) -> str:
    return " ".join(plain(cell).replace(r"\|", "|").split())


def _name(column: str) -> str:
    return _tidy(copies.unwrapped(column)).lower()


def _same(copied: str, cell: str) -> bool:
    if cell in (_tidy(copied), f"{_tidy(copied)}..."):
        return True
    copied = _tidy(copies.unwrapped(copied))
    if _NUMBER.fullmatch(copied) and _PRINTED.fullmatch(cell):
        # A sum of floats ends in noise, as 0.30000000000000004 does.
        is_noisy = "." in cell and len(cell) >= _FLOAT_DIGITS
        values = [cell, format(float(cell), _FLOAT_NOISE)] if is_noisy else [cell]
        return Decimal(copied.replace(",", "")) in map(Decimal, values)
    return copied == cell or ("..." in copied and _abridges(copied, cell))


def _abridges(copied: str, cell: str) -> bool:
    """Tell whether a copy is the cell with an ellipsis wherever it leaves something out."""
    start, *_, end = (part.strip(" []") for part in copied.split("..."))
    fits = cell.lstrip("[").startswith(start) and cell.rstrip("]").endswith(end)
    return fits and Quotable(cell).find(copied) is not None
