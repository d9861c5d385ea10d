"""The rows of one column of a page as lines, with the cells of any table told apart."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from judging.readers.documents.printed.spans import GAP, Row, Span, are_apart, group_rows, runs_on

_TALLEST_CELL, _WIDEST = 30, 60
_MARKER = re.compile(r"\W|\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{2,5})[.)]")
_NUMBER = re.compile(r"\W*\d[\d\W]*")


def write_rows(rows: list[Row]) -> Iterator[str]:
    table: list[Row] = []
    for row in map(_join_cells, _unwrap(rows)):
        if table and not _continues(table, row):
            yield from _align(table)
            table = []
        table.append(row)
    if table:
        yield from _align(table)


def _continues(table: list[Row], row: Row) -> bool:
    """Two cells over or under one mean that the columns have changed."""
    if len(row) == 1 or len(table[0]) == 1:
        return False
    return not any(_straddles(row, each) or _straddles(each, row) for each in table[-3:])


def _straddles(row: Row, other: Row) -> bool:
    gaps = [(a.right, b.left) for a, b in pairwise(other[:_WIDEST])]
    return any(s.left < start and end < s.right for s in row[:_WIDEST] for start, end in gaps)


def _join_cells(row: Row) -> Row:
    cells, stretched = row[:1], _is_stretched(row)
    for span in row[1:]:
        last, gap = cells[-1], span.left - cells[-1].right
        height = min(last.height, span.height, last.right - last.left + span.right - span.left)
        marked = last is row[0] and len(row) == 2 and _MARKER.fullmatch(last.text)
        if marked or stretched or gap < GAP / 2 * height:
            space = "" if -0.3 < gap / max(height, 0.1) < 0.1 else " "
            cells[-1] = last._replace(text=last.text + space + span.text, right=span.right)
        else:
            cells.append(span)
    return cells


def _is_stretched(row: Row) -> bool:
    """A line is justified if its spaces are all equally wide."""
    gaps = [b.left - a.right for a, b in pairwise(row)]
    even = len(gaps) > 1 and max(gaps) - min(gaps) < 0.3 and max(gaps) < 2 * row[0].height
    return even and any(span.text.islower() for span in row) and " " not in row[1].text


def _unwrap(rows: list[Row]) -> list[Row]:
    """Make one row of a table's row with wrapped cells, which shows by being drawn cell by cell."""
    found: list[Row] = []
    start = 0
    while start < len(rows):
        end, last = start + 1, max(span.order for span in rows[start])
        for later in range(start + 1, min(start + _TALLEST_CELL, len(rows))):
            if are_apart(rows[later - 1], rows[later], 1):
                break
            orders = [span.order for span in rows[later]]
            if min(orders) < last or (later == end and _hangs(rows[start:end], rows[later], last)):
                end, last = later + 1, max(last, *orders)
        cells = _stack(rows[start:end])
        if end > start + 1 and _is_one_row(cells):
            # Cells that are centred start at different heights.
            while found and _leads(found[-1], cells[0][0]):
                cells[0].insert(0, found.pop()[0])
            found.append([_merge(cell) for cell in cells])
        else:
            found += rows[start:end]
        start = end
    return found


def _leads(row: Row, first: Span) -> bool:
    return len(row) == 1 and row[0].order + 1 == first.order and runs_on(row[0], first)


def _hangs(above: list[Row], row: Row, last: int) -> bool:
    """The last cell's further lines are drawn after all the rest of its row."""
    if len(row) > 1 or row[0].order != last + 1 or are_apart(above[-1], row, 0.6):
        return False
    cells = _stack(above)
    under = cells[1:] and cells[-2][0].right < row[0].left < cells[-1][-1].right
    return bool(under) and len(cells[-1][-1].text) > 8 and not _NUMBER.fullmatch(cells[-1][-1].text)


def _stack(rows: list[Row]) -> list[list[Span]]:
    stacks: list[list[Span]] = []
    reach = float("-inf")
    for span in sorted((span for row in rows for span in row), key=lambda span: span.left):
        if span.left > reach:
            stacks.append([])
        stacks[-1].append(span)
        reach = max(reach, span.right)
    return [[span for row in group_rows(stack) for span in row] for stack in stacks]


def _is_one_row(cells: list[list[Span]]) -> bool:
    """Tell one row of wrapped cells from a whole table that is drawn column by column."""
    if len(cells) < 2 or any(sum(bool(_NUMBER.fullmatch(s.text)) for s in c) > 1 for c in cells):
        return False
    if any(a.order > b.order for a, b in pairwise(span for cell in cells for span in cell)):
        return False
    wrapped = any(" " in a.text and runs_on(a, b) for cell in cells for a, b in pairwise(cell))
    heights = sorted(map(len, cells))
    sentence = any(cell[-1].text.endswith(".") for cell in cells)
    return heights[0] == 1 or (wrapped and (sentence or heights[0] < heights[-1]))


def _merge(cell: list[Span]) -> Span:
    left, right = min(span.left for span in cell), max(span.right for span in cell)
    return cell[0]._replace(text=" ".join(span.text for span in cell), left=left, right=right)


def _align(table: list[Row]) -> Iterator[str]:
    """An empty cell keeps its place, or the next value would seem to be in its column."""
    if len(table) == 1:
        yield "\t".join(span.text for span in table[0])
        return
    most = max(map(len, table))
    fullest = [row for row in table if len(row) == most]
    columns = [
        (min(span.left for span in column), max(span.right for span in column))
        for column in zip(*fullest, strict=True)
    ]

    def column_of(span: Span) -> int:
        shared = [min(right, span.right) - max(left, span.left) for left, right in columns]
        return shared.index(max(shared))

    for row in table:
        placed = {column_of(span): span.text for span in row} if len(row) < most <= _WIDEST else {}
        if len(placed) == len(row):
            yield " | ".join(placed.get(n, "") for n in range(most)).strip()
        else:
            yield " | ".join(span.text for span in row)
