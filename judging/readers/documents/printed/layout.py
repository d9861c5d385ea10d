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

from judging.readers.documents.printed.page_tables import write_rows
from judging.readers.documents.printed.spans import Row, Span, are_apart, group_rows, runs_on

_MOST_COLUMNS = 8
_LEADER = re.compile(r"(?: ?\.){5,} ?")  # the dots in a list of contents


def arrange_lines(spans: Sequence[Span], drawn: bool = True) -> list[str]:
    """Put spans in reading order. `drawn` says that they come in the order of their drawing."""
    kept = (span for span in spans if not re.fullmatch(r"\.[. ]+", span.text))
    ordered = [
        span._replace(text=_LEADER.sub(" … ", span.text).strip(), order=n if drawn else 0)
        for n, span in enumerate(kept)
    ]
    return [
        line
        for block in _cut_columns(ordered, _MOST_COLUMNS)
        for line in write_rows(group_rows(block))
    ]


def _cut_columns(spans: list[Span], cuts: int) -> Iterator[list[Span]]:
    """Cut at the gutter that has most text beside it, and then cut each part likewise."""
    rows = group_rows(spans) if cuts else []
    edges = Counter(round(span.left) for span in spans)
    gutters = [edge - 2 for edge, count in edges.most_common(12) if count > 1]
    found = [
        (sum(map(len, run)), gutter, run)
        for gutter in gutters
        for run in _find_runs(rows, gutter)
        if _are_columns(run, gutter)
    ]
    if not found:
        yield spans
        return
    _, gutter, run = max(found, key=lambda each: each[:2])
    start = next(n for n, row in enumerate(rows) if row is run[0])
    above, below = rows[:start], rows[start + len(run) :]
    yield from _cut_columns([span for row in above for span in row], cuts - 1)
    for side in _split_sides(run, gutter):
        yield from _cut_columns(side, cuts - 1)
    yield from _cut_columns([span for row in below for span in row], cuts - 1)


def _find_runs(rows: list[Row], gutter: float) -> Iterator[list[Row]]:
    """Find successive rows in which nothing crosses the gutter, less a header and footer."""
    for crossed, group in groupby(rows, lambda row: any(s.left < gutter < s.right for s in row)):
        run = list(group)
        while run[1:] and are_apart(run[0], run[1], 1.5):
            del run[0]
        while run[1:] and are_apart(run[-2], run[-1], 1.5):
            del run[-1]
        if not crossed and run[2:]:
            yield run


def _split_sides(rows: list[Row], gutter: float) -> tuple[list[Span], list[Span]]:
    spans = [span for row in rows for span in row]
    return [s for s in spans if s.left < gutter], [s for s in spans if s.left >= gutter]


def _are_columns(rows: list[Row], gutter: float) -> bool:
    left, right = _split_sides(rows, gutter)
    if not left or not right:
        return False
    beside = [row[-1] for row in group_rows(left)], [row[0] for row in group_rows(right)]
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
    """The lines of prose fill their column, and sentences run on from one to the next."""
    if len(column) < 3 or median(_count_words(span.text) for span in column) < 3:
        return False
    widths = sorted(span.right - span.left for span in column)
    full = sum(width > 0.75 * widths[len(widths) * 9 // 10] for width in widths)
    running = sum(runs_on(above, below) for above, below in pairwise(column))
    # In a table in lower case every line seems to run on, but then none has a stop.
    stops = any(re.search(r"[.,;。，、،](?!\d)", span.text) for span in column)
    return stops and 2 * full >= len(column) and 3 * running >= len(column)


def _count_words(text: str) -> float:
    return len(text.split()) + len(re.findall("[\u3000-\u9fff]", text)) / 2
