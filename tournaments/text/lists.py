"""Long lists, in few words."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import groupby


def listed(items: Sequence[object], most: int = 12) -> str:
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(str, items[:most])) + more


def stretches(numbers: Iterable[int]) -> list[list[int]]:
    """Those that follow each other, together: 1, 2, 5 gives [1, 2] and [5]."""
    grouped = groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0])
    return [[number for _, number in group] for _, group in grouped]


def from_to(stretch: Sequence[int]) -> str:
    return f"{stretch[0]} to {stretch[-1]}" if len(stretch) > 1 else str(stretch[0])
