"""Text at a place on a page, from a PDF or from text recognition."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

GAP = 0.7  # of a line's height. A wider one parts cells or columns


class Span(NamedTuple):
    """This is text on one line with no wide gap in it. `top` is less than `bottom`."""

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


def group_rows(spans: Sequence[Span]) -> list[Row]:
    rows: list[Row] = []
    for span in sorted(spans, key=lambda each: each.top + each.bottom):
        first = rows[-1][0] if rows else None
        shared = min(first.bottom, span.bottom) - max(first.top, span.top) if first else 0
        if first and shared > 0.6 * min(first.height, span.height):
            rows[-1].append(span)
        else:
            rows.append([span])
    return [sorted(row, key=lambda each: each.left) for row in rows]


def are_apart(upper: Row, lower: Row, lines: float) -> bool:
    return lower[0].top - upper[0].bottom > lines * min(upper[0].height, lower[0].height)


def runs_on(above: Span, below: Span) -> bool:
    start = below.text[0]
    close = below.top - above.bottom < 1.2 * below.height
    return close and start.isalpha() and not start.isupper() and above.text[-1] not in ".!?。"
