"""What the judges measure. Less is better in every case."""

from __future__ import annotations

import math
from collections.abc import Callable
from itertools import combinations
from typing import NamedTuple

from judging.starter_ring.tours import Grid, Point, Tour, legs


class Measure(NamedTuple):
    name: str
    of: Callable[[Grid, Tour], float]
    unit: str = ""


def _longest_leg(grid: Grid, tour: Tour) -> float:
    return max(grid.distance[a][b] for a, b in legs(tour))


def _largest_detour(grid: Grid, tour: Tour) -> float:
    return max(grid.detour(tour[n - 2], tour[n - 1], tour[n]) for n in range(len(tour)))


def _turning(grid: Grid, tour: Tour) -> float:
    ends = [(grid.points[a], grid.points[b]) for a, b in legs(tour)]
    # A leg between two stops in one place has no heading.
    headings = [math.atan2(q[1] - p[1], q[0] - p[0]) for p, q in ends if p != q]
    turns = (math.remainder(to - headings[n - 1], math.tau) for n, to in enumerate(headings))
    return round(math.degrees(math.fsum(map(abs, turns))))


def _crossings(grid: Grid, tour: Tour) -> float:
    ends = [(grid.points[a], grid.points[b]) for a, b in legs(tour)]
    return sum(
        _side(p, q, r) * _side(p, q, s) < 0 and _side(r, s, p) * _side(r, s, q) < 0
        for (p, q), (r, s) in combinations(ends, 2)
    )


def _side(p: Point, q: Point, r: Point) -> float:
    return (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0])


LONGEST_LEG = Measure("longest leg", _longest_leg)
LARGEST_DETOUR = Measure("largest detour for one stop", _largest_detour)
TURNING = Measure("total turning", _turning, "°")
CROSSINGS = Measure("number of crossings", _crossings)


def figures(*values: float) -> list[str]:
    """Three significant digits and a decimal, or as many more as it takes to tell values apart."""
    largest = max(values)
    least = max(1, 2 - math.floor(math.log10(largest))) if largest else 1
    if all(isinstance(value, int) for value in values):
        least = 0
    differ = not math.isclose(min(values), largest)
    for decimals in range(least, least + 9):
        shown = [f"{value:.{decimals}f}" for value in values]
        if not differ or len(set(shown)) > 1:
            break
    return shown


def figure(value: float) -> str:
    return figures(value)[0]
