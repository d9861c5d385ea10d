"""Where one table ends and the next begins: below empty rows, or beyond an empty column."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, groupby, islice

from judging.readers.sheets import cells, headers, spellings
from judging.readers.sheets.cells import Row
from judging.readers.sheets.spool import Spool
from tournaments.text.lists import listed, stretches

MAX_STACKED, MAX_SIDE_BY_SIDE = 50, 10
_HEAD, _OPENING, _DEPTH = 200, 8, 3


@dataclass
class Area:
    rows: Spool
    column: int  # the first, from 0

    def is_filled(self) -> bool:
        return any(row for _, row in self.rows)


def find_areas(
    rows: Iterable[Row], notes: list[str], column: int = 0, depth: int = 0
) -> list[Area]:
    rows = iter(rows)
    head = list(islice(rows, _HEAD))
    rows = chain(head, rows)
    starts = _find_band_starts([row for row in head if row[1]]) if depth < _DEPTH else [0]
    if len(starts) > 1:
        whole = Spool(rows)
        return [
            area
            for start, end in zip(starts, [*starts[1:], None], strict=True)
            for area in find_areas(_cut_band(whole, start, end), notes, column + start, depth + 1)
        ]
    stacked = _split_stacked(rows, notes)
    if len(stacked) == 1 or depth:
        return [Area(spool, column) for spool in stacked]
    return [area for spool in stacked for area in find_areas(spool, [], column, _DEPTH - 1)]


def _cut_band(rows: Spool, start: int, end: int | None) -> Iterator[Row]:
    for line, row in rows:
        yield line, row[start:end] if any(row[start:end]) else []


def _find_band_starts(head: list[Row]) -> list[int]:
    runs = stretches(sorted(_find_used_columns(head)))
    starts, left = [0], runs[0] if runs else []
    for run in runs[1 : 4 * MAX_SIDE_BY_SIDE]:
        if len(starts) < MAX_SIDE_BY_SIDE and _are_apart(
            _cut_part(head, left), _cut_part(head, run)
        ):
            starts, left = [*starts, run[0]], run
        else:
            left = left + run
    return starts


def _find_used_columns(rows: list[Row]) -> set[int]:
    return {n for _, row in rows for n in cells.find_filled(row)}


def _cut_part(head: list[Row], columns: list[int]) -> list[Row]:
    cut = ((line, row[columns[0] : columns[-1] + 1]) for line, row in head)
    return [row for row in cut if _is_wide(row[1])]


def _are_apart(left: list[Row], right: list[Row]) -> bool:
    """An empty column may also be a mere space within one table."""
    if len(left) < 2 or len(right) < 2:
        return False
    if [cell for cell in left[0][1] if cell] == [cell for cell in right[0][1] if cell]:
        return True
    values = headers.find_value_columns(right[1:])
    same_rows = [line for line, _ in left] == [line for line, _ in right]
    if 0 in values:  # More figures about the same things, unless it has rows of its own.
        return (
            right[-1][0] != left[-1][0] and headers.could_be_one(right[0][1]) and _is_solid(right)
        )
    return not same_rows or bool(values and headers.find_value_columns(left[1:]))


def _is_solid(rows: list[Row]) -> bool:
    return rows[-1][0] - rows[0][0] < len(rows) and any(map(spellings.is_word, rows[1][1]))


def _is_wide(row: list[str]) -> bool:
    return cells.count_filled(row) > 1


def _split_stacked(rows: Iterator[Row], notes: list[str]) -> list[Spool]:
    spools = [Spool()]
    start: list[Row] = []  # the first wide rows of the table under way
    held: list[Row] = []  # empty rows and titles, which go with what follows them
    unsure: list[int] = []
    for filled, run in groupby(rows, key=lambda row: bool(row[1])):
        if not filled:
            held += islice(run, 2)
            continue
        opening = list(islice(run, _OPENING))
        wide = [row for row in opening if _is_wide(row[1])]
        if not wide and len(opening) + len(held) < _OPENING:
            held += opening
            continue
        if start and len(wide) > 1:
            between = held + opening[: opening.index(wide[0])]
            apart = _starts_a_table(start, between, wide)
            if apart and len(spools) == 1 and _is_preamble(start, wide):
                notes.append(headers.describe_start(wide[0][0]))
                spools, start = [Spool()], []
            elif apart and len(spools) < MAX_STACKED:
                spools, start = [*spools, Spool()], []
            elif apart is not False:
                unsure.append(wide[0][0])
        start += wide[: _OPENING - len(start)]
        spools[-1].extend(chain(held, opening, run))  # noqa: B031 (the rest of the run)
        held = []
    spools[-1].extend(held)
    if unsure:
        notes.append(f"Lines that may start another table, but are in one: {listed(unsure)}.")
    return spools


def _starts_a_table(above: list[Row], between: list[Row], below: list[Row]) -> bool | None:
    """Say whether the rows below are another table, or give None if that cannot be told."""
    head = below[0][1]
    if len(above) < 2 or not headers.could_be_one(head):
        return False
    titled = any(row for _, row in between)
    if any(head == row for _, row in above[:2]):
        return titled
    heads = {n for n, cell in enumerate(head) if cell.lower() not in spellings.EMPTY}
    before, after = headers.find_value_columns(above[1:]), headers.find_value_columns(below[1:])
    if heads & (before | after) or heads - _find_used_columns(above):
        return True
    if (
        not before
        and headers.has_usual_titles(head)
        and not any(headers.has_usual_titles(row) for _, row in above[1:] + below[1:])
    ):
        return True
    if not titled and len(between) < 2:
        return False
    return before.isdisjoint(after) if before else None


def _is_preamble(above: list[Row], below: list[Row]) -> bool:
    """Say whether the rows above are details of an export, such as its date and its source."""
    pairs = [[cell for cell in row if cell] for _, row in above]
    if any(len(pair) > 2 for pair in pairs) or len(above) == _OPENING:
        return False
    if all(pair[0].endswith(":") for pair in pairs):
        return True
    tabular = headers.could_be_one(pairs[0]) and all(spellings.is_value(p[1]) for p in pairs[1:])
    return not tabular and len(above) < 4 and cells.count_filled(below[0][1]) > 2
