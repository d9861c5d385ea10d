"""From text placed on a page to its reading order: prose in columns, and tables in rows.

Geometry alone cannot tell two columns of prose from a table of long cells. The order in which the
text was drawn helps, but programs differ in it, so it is never trusted alone.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

GAP = 0.7  # of a line's height. A wider one parts cells or columns
_MOST_COLUMNS, _TALLEST_CELL = 8, 30
_MARKER = re.compile(r"\W|\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{2,5})[.)]")
_NUMBER = re.compile(r"\W*\d[\d\W]*")


class Span(NamedTuple):
    """Text on one line with no wide gap in it. `top` is less than `bottom`."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    order: int = 0

    @property
    def height(self) -> float:
        return self.bottom - self.top


Row = list[Span]


def lines(spans: Sequence[Span], drawn: bool = True) -> list[str]:
    """`drawn`: the spans are in the order in which the file draws them."""
    ordered = [span._replace(order=n if drawn else 0) for n, span in enumerate(spans)]
    return [line for block in _blocks(ordered, _MOST_COLUMNS) for line in _written(_rows(block))]


def _rows(spans: Sequence[Span]) -> list[Row]:
    rows: list[Row] = []
    for span in sorted(spans, key=lambda each: each.top + each.bottom):
        first = rows[-1][0] if rows else None
        shared = min(first.bottom, span.bottom) - max(first.top, span.top) if first else 0
        if first and shared > 0.6 * min(first.height, span.height):
            rows[-1].append(span)
        else:
            rows.append([span])
    return [sorted(row, key=lambda each: each.left) for row in rows]


def _blocks(spans: list[Span], cuts: int) -> Iterator[list[Span]]:
    """Cuts at the gutter that has most text beside it, and then cuts each part likewise."""
    rows = _rows(spans) if cuts else []
    edges = Counter(round(span.left) for span in spans)
    gutters = [edge - 2 for edge, count in edges.most_common(12) if count > 1]
    found = [
        (sum(map(len, run)), gutter, run)
        for gutter in gutters
        for run in _runs(rows, gutter)
        if _are_columns(run, gutter)
    ]
    if not found:
        yield spans
        return
    _, gutter, run = max(found, key=lambda each: each[:2])
    start = next(n for n, row in enumerate(rows) if row is run[0])
    above, below = rows[:start], rows[start + len(run) :]
    yield from _blocks([span for row in above for span in row], cuts - 1)
    for side in _sides(run, gutter):
        yield from _blocks(side, cuts - 1)
    yield from _blocks([span for row in below for span in row], cuts - 1)


def _runs(rows: list[Row], gutter: float) -> Iterator[list[Row]]:
    """Rows in succession that nothing crosses the gutter in, less a page's header and footer."""
    for crossed, group in groupby(rows, lambda row: any(s.left < gutter < s.right for s in row)):
        run = list(group)
        while run[1:] and _apart(run[0], run[1], 1.5):
            del run[0]
        while run[1:] and _apart(run[-2], run[-1], 1.5):
            del run[-1]
        if not crossed and run[2:]:
            yield run


def _apart(upper: Row, lower: Row, lines: float) -> bool:
    return lower[0].top - upper[0].bottom > lines * min(upper[0].height, lower[0].height)


def _sides(rows: list[Row], gutter: float) -> tuple[list[Span], list[Span]]:
    spans = [span for row in rows for span in row]
    return [s for s in spans if s.left < gutter], [s for s in spans if s.left >= gutter]


def _are_columns(rows: list[Row], gutter: float) -> bool:
    left, right = _sides(rows, gutter)
    if not left or not right:
        return False
    beside = [row[-1] for row in _rows(left)], [row[0] for row in _rows(right)]
    prose = [_is_prose(side) for side in beside]
    drawn = sorted(left + right, key=lambda span: span.order)
    turns = sum((a.left < gutter) != (b.left < gutter) for a, b in pairwise(drawn))
    if drawn[0].order != drawn[-1].order and turns <= 1 + len(drawn) / 15:
        # One side after the other. Beside prose there may be a figure, a list or a short end.
        narrow, wide = sorted(max(s.right - s.left for s in side) for side in beside)
        return all(prose) or (any(prose) and narrow > 0.4 * wide)
    # Line by line across the page. A table would have been drawn cell by cell.
    across = turns > min(map(len, beside)) or drawn[0].order == drawn[-1].order
    return all(prose) and across


def _is_prose(column: list[Span]) -> bool:
    """Its lines fill the column, and sentences run on from one to the next."""
    if len(column) < 3 or median(_words(span.text) for span in column) < 3:
        return False
    widths = sorted(span.right - span.left for span in column)
    full = sum(width > 0.75 * widths[len(widths) * 9 // 10] for width in widths)
    running = sum(_runs_on(above, below) for above, below in pairwise(column))
    # In a table in lower case every line seems to run on, but then none has a stop.
    stops = any(re.search(r"[.,;。，、،](?!\d)", span.text) for span in column)
    return stops and 2 * full >= len(column) and 3 * running >= len(column)


def _words(text: str) -> float:
    return len(text.split()) + len(re.findall("[\u3000-\u9fff]", text)) / 2


def _runs_on(above: Span, below: Span) -> bool:
    start = below.text[0]
    close = below.top - above.bottom < 1.2 * below.height
    return close and start.isalpha() and not start.isupper() and above.text[-1] not in ".!?。"


def _written(rows: list[Row]) -> Iterator[str]:
    rows = [_cells(row) for row in _unwrapped(rows)]
    for several, group in groupby(rows, key=lambda row: len(row) > 1):
        table = list(group)
        if several and table[1:]:
            yield from _aligned(table)
        else:
            yield from ("\t".join(span.text for span in row) for row in table)


def _cells(row: Row) -> Row:
    cells = row[:1]
    for span in row[1:]:
        last, gap = cells[-1], span.left - cells[-1].right
        height = min(last.height, span.height, last.right - last.left + span.right - span.left)
        marked = last is row[0] and len(row) == 2 and _MARKER.fullmatch(last.text)
        if marked or gap < GAP / 2 * height:
            space = "" if -0.3 < gap / max(height, 0.1) < 0.1 else " "
            cells[-1] = last._replace(text=last.text + space + span.text, right=span.right)
        else:
            cells.append(span)
    return cells


def _unwrapped(rows: list[Row]) -> Iterator[Row]:
    """A table's row with wrapped cells becomes one row. It shows by being drawn cell by cell."""
    start = 0
    while start < len(rows):
        end, last = start + 1, max(span.order for span in rows[start])
        for later in range(start + 1, min(start + _TALLEST_CELL, len(rows))):
            if _apart(rows[later - 1], rows[later], 1):
                break
            orders = [span.order for span in rows[later]]
            if min(orders) < last or (later == end and _hangs(rows[start:end], rows[later], last)):
                end, last = later + 1, max(last, *orders)
        cells = _stacks(rows[start:end])
        if end > start + 1 and _is_one_row(cells):
            yield [_as_one(cell) for cell in cells]
        else:
            yield from rows[start:end]
        start = end


def _hangs(above: list[Row], row: Row, last: int) -> bool:
    """The last cell's further lines, which are drawn after all the rest of its row."""
    if len(row) > 1 or row[0].order != last + 1 or _apart(above[-1], row, 0.6):
        return False
    cells = _stacks(above)
    under = cells[1:] and cells[-2][0].right < row[0].left < cells[-1][-1].right
    return bool(under) and len(cells[-1][-1].text) > 8 and not _NUMBER.fullmatch(cells[-1][-1].text)


def _stacks(rows: list[Row]) -> list[list[Span]]:
    stacks: list[list[Span]] = []
    reach = float("-inf")
    for span in sorted((span for row in rows for span in row), key=lambda span: span.left):
        if span.left > reach:
            stacks.append([])
        stacks[-1].append(span)
        reach = max(reach, span.right)
    return [[span for row in _rows(stack) for span in row] for stack in stacks]


def _is_one_row(cells: list[list[Span]]) -> bool:
    """Or else it is a whole table, drawn column by column."""
    if len(cells) < 2 or any(sum(bool(_NUMBER.fullmatch(s.text)) for s in c) > 1 for c in cells):
        return False
    if any(a.order > b.order for a, b in pairwise(span for cell in cells for span in cell)):
        return False
    wrapped = any(" " in a.text and _runs_on(a, b) for cell in cells for a, b in pairwise(cell))
    heights = sorted(map(len, cells))
    return heights[0] == 1 or (wrapped and heights[0] < heights[-1]) or heights[-1] == 2 * wrapped


def _as_one(cell: list[Span]) -> Span:
    left, right = min(span.left for span in cell), max(span.right for span in cell)
    return cell[0]._replace(text=" ".join(span.text for span in cell), left=left, right=right)


def _aligned(table: list[Row]) -> Iterator[str]:
    """An empty cell keeps its place, or the next value would seem to be in its column."""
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
        placed = {column_of(span): span.text for span in row} if len(row) < most <= 60 else {}
        if len(placed) == len(row):
            yield " | ".join(placed.get(n, "") for n in range(most)).strip()
        else:
            yield " | ".join(span.text for span in row)
